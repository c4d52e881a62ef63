#include "obj/meshes.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "ludus/core/parallel.h"
#include "ludus/import/local_origin.h"
#include "obj/fans.h"
#include "obj/smoothing.h"

namespace ludus::obj {
namespace {

constexpr std::size_t kVerticesPerTask = std::size_t{1} << 16U;

// The vertices that a mesh will have. Its triangles' indices are `base` too high.
struct VertexList {
    std::span<const Vertex> vertices;
    Index base = 0;
    Array<Vertex> storage;
};

std::size_t hash_of(const Corner& corner) {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15U;
    const std::uint64_t mixed = ((std::uint64_t{corner.uv} << 32U | corner.normal) * kGoldenRatio + corner.position);
    return (mixed ^ mixed >> 32U) * kGoldenRatio >> 32U;
}

// Welds a mesh that the file returns to. Each old vertex's `previous` becomes its new index.
Array<Vertex> weld_runs(const std::vector<Run>& runs, const Welder& welder) {
    std::size_t most = 0;
    for (const Run& run : runs) most += run.vertex_count;
    Array<Index> table(std::bit_ceil(most + most / 2 + 1), kNone);
    const std::size_t mask = table.size() - 1;

    Array<Vertex> welded;
    for (const Run& run : runs) {
        for (Vertex& vertex : welder.vertices.span().subspan(run.first_vertex, run.vertex_count)) {
            std::size_t slot = hash_of(vertex.corner) & mask;
            while (table[slot] != kNone && welded[table[slot]].corner != vertex.corner) slot = (slot + 1) & mask;
            if (table[slot] == kNone) {
                table[slot] = static_cast<Index>(welded.size());
                welded.push_back(vertex);
            }
            vertex.previous = table[slot];
        }
        const auto renumbered = [&](Index old) {
            return welder.vertices[old & ~kContinuesFan].previous | (old & kContinuesFan);
        };
        for (Triangle& triangle : welder.triangles.span().subspan(run.first_triangle, run.triangle_count)) {
            triangle = {renumbered(triangle.x), renumbered(triangle.y), renumbered(triangle.z)};
        }
    }
    return welded;
}

void list_vertices(const MeshPlan& plan, const Welder& welder, VertexList& list) {
    if (const Run& run = plan.runs.front(); plan.runs.size() == 1 && !run.may_repeat_vertices) {
        list.vertices = welder.vertices.span().subspan(run.first_vertex, run.vertex_count);
        list.base = run.first_vertex;
    } else {
        list.storage = weld_runs(plan.runs, welder);
        list.vertices = list.storage;
    }
}

DVec3 exact_position(const Model& model, Index index) {
    return DVec3(model.positions[index]) + DVec3(model.residuals[index]);
}

// Groups that share an origin meet without cracks, so one gets its own only if it would otherwise lose ten bits.
std::vector<DVec3> choose_origins(const Model& model, const std::vector<VertexList>& lists) {
    constexpr double kRatioForGroup = 1024;
    std::vector<DVec3> origins(model.groups.size(), DVec3(0));
    if (model.residuals.size() == 0) return origins;

    std::vector<DBounds> of_meshes(lists.size());
    parallel_for(lists.size(), [&](std::size_t i) {
        DBounds bounds;
        for (const Vertex& vertex : lists[i].vertices) {
            const DVec3 position = exact_position(model, vertex.corner.position);
            if (std::isfinite(position.x + position.y + position.z)) bounds.grow(position);
        }
        of_meshes[i] = bounds;
    });
    DBounds of_scene;
    std::vector<DBounds> of_groups(origins.size());
    for (std::size_t i = 0; i < lists.size(); ++i) {
        of_scene.grow(of_meshes[i]);
        of_groups[model.meshes[i].group].grow(of_meshes[i]);
    }
    const DVec3 shared = local_origin(of_scene);
    std::ranges::transform(of_groups, origins.begin(), [&](const DBounds& bounds) {
        return shared + local_origin({bounds.lower - shared, bounds.upper - shared}, kRatioForGroup);
    });
    return origins;
}

template <class Value, class ValueOf>
void gather(std::span<const Vertex> vertices, Array<Value>& out, const ValueOf& value_of) {
    out.resize(vertices.size());
    parallel_ranges(vertices.size(), kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) out[i] = value_of(vertices[i].corner);
    });
}

// Leaves `out` empty if no vertex has the attribute. Returns whether only some have it.
template <class Value>
bool gather_optional(std::span<const Vertex> vertices, std::uint32_t Corner::* index, std::span<const Value> values,
                     const Value& missing, Array<Value>& out) {
    const auto has_value = [&](const Corner& corner) { return corner.*index != 0 && corner.*index < values.size(); };
    if (values.size() == 1 || std::ranges::none_of(vertices, has_value, &Vertex::corner)) return false;
    std::atomic<bool> is_partial = false;
    gather(vertices, out, [&](const Corner& corner) {
        if (has_value(corner)) [[likely]]
            return values[corner.*index];
        is_partial.store(true, std::memory_order_relaxed);
        return missing;
    });
    return is_partial;
}

void gather_positions(const Model& model, std::span<const Vertex> vertices, const DVec3& origin, ir::Mesh& mesh) {
    if (origin == DVec3(0)) {
        gather(vertices, mesh.positions, [&](const Corner& corner) { return model.positions[corner.position]; });
    } else {
        gather(vertices, mesh.positions,
               [&](const Corner& corner) { return Vec3(exact_position(model, corner.position) - origin); });
    }
    const auto is_coloured = [&](const Vertex& vertex) { return model.colors[vertex.corner.position] != Vec4(1); };
    if (model.colors.size() > 0 && std::ranges::any_of(vertices, is_coloured)) {
        gather(vertices, mesh.colors, [&](const Corner& corner) { return model.colors[corner.position]; });
    }
}

// Some scanners write bytes. White that stands for a missing colour stays as it is.
bool scale_byte_colors(std::span<Vec4> colors) {
    constexpr float kMostOfByte = 255;
    const auto is_bytes = [](const Vec4& color) { return color == clamp(round(color), 0.0F, kMostOfByte); };
    const auto is_bright = [](const Vec4& color) { return std::max({color.r, color.g, color.b}) > 1; };
    if (!std::ranges::all_of(colors, is_bytes) || std::ranges::none_of(colors, is_bright)) return false;
    for (Vec4& color : colors) {
        if (color != Vec4(1)) color = {Vec3(color) / kMostOfByte, color.a > 1 ? color.a / kMostOfByte : color.a};
    }
    return true;
}

}  // namespace

Geometry build_meshes(Model& model, const std::string& file, Diagnostics& log, Progress& progress) {
    constexpr int kSteps = 5;
    const std::size_t count = model.meshes.size();
    progress.begin("building meshes", kSteps);
    // A task takes a run of meshes: a small file then starts no thread, and threads seldom share a cache line.
    const std::size_t meshes_per_task = 1 + count * kVerticesPerTask / (1 + model.welder.vertices.size());
    // One attribute at a time for all meshes, so that at most one is in memory twice.
    const auto for_each_mesh = [&](const std::function<void(std::size_t)>& step) {
        parallel_ranges(count, meshes_per_task, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) step(i);
        });
        progress.advance(1);
    };

    std::vector<VertexList> lists(count);
    for_each_mesh([&](std::size_t i) { list_vertices(model.meshes[i], model.welder, lists[i]); });
    Geometry geometry{std::vector<ir::Mesh>(count), choose_origins(model, lists)};
    std::vector<ir::Mesh>& meshes = geometry.meshes;

    if (scale_byte_colors(model.colors.span())) {
        log.info(code::kGeometryRepaired, {file}, "vertex colours from 0 to 255 were scaled to run from 0 to 1");
    }
    for_each_mesh([&](std::size_t i) {
        gather_positions(model, lists[i].vertices, geometry.origins[model.meshes[i].group], meshes[i]);
    });
    model.positions.release();
    model.residuals.release();
    model.colors.release();

    for_each_mesh([&](std::size_t i) {
        if (model.meshes[i].normals != Normals::Authored) return;
        gather_optional<Vec3>(lists[i].vertices, &Corner::normal, model.normals.span(), Vec3(0), meshes[i].normals);
    });
    model.normals.release();

    std::vector<std::uint8_t> lacks_some_uvs(count);
    for_each_mesh([&](std::size_t i) {
        // The file's 0, 0.
        constexpr Vec2 kLowerLeft(0, 1);
        lacks_some_uvs[i] =
            gather_optional<Vec2>(lists[i].vertices, &Corner::uv, model.uvs.span(), kLowerLeft, meshes[i].uv0);
    });
    model.uvs.release();

    std::vector<SmoothMesh> smooth;
    for (std::size_t i = 0; i < count; ++i) {
        if (model.meshes[i].normals != Normals::Smooth) continue;
        smooth.push_back({&meshes[i], lists[i].vertices});
        log.info(code::kNormalsGenerated, {file, model.meshes[i].line}, "normals were computed from smoothing groups",
                 lists[i].vertices.size());
    }
    if (smooth.empty()) model.welder.vertices.release();
    for_each_mesh(
        [&](std::size_t i) { triangulate_runs(model.meshes[i].runs, model.welder, lists[i].base, meshes[i]); });
    model.welder.triangles.release();
    smooth_normals(smooth);

    for (std::size_t i = 0; i < count; ++i) {
        meshes[i].origin = {file, model.meshes[i].line};
        meshes[i].shading = model.meshes[i].normals == Normals::Flat ? ir::Shading::Flat : ir::Shading::Smooth;
        if (lacks_some_uvs[i] == 0) continue;
        log.warn(code::kAttributeIgnored, meshes[i].origin,
                 "only some corners of a group have a vt; the rest get 0, 0");
    }
    return geometry;
}

}  // namespace ludus::obj
