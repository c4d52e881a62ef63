// Everything here works on each source mesh once, however often it is placed: a scene that would be too large when
// flattened is refused without being flattened.

#include <algorithm>

#include "budget/stages.h"
#include "geometry/stages.h"
#include "ludus/core/parallel.h"
#include "stages/stages.h"

namespace ludus::budget {
namespace {

// Enough that a task's log costs little beside them, and few enough that large meshes spread over the threads.
constexpr std::size_t kMeshesPerTask = 4;

/// A mesh's area, and how that is shared among the three axes that its faces look along.
struct MeshArea {
    double area = 0;
    DVec3 facing{0};
};

MeshArea area_of(const ir::Mesh& mesh) {
    MeshArea sum;
    for (const Triangle& corners : mesh.triangles) {
        const DVec3 first(mesh.positions[corners.x]);
        const DVec3 normal = cross(DVec3(mesh.positions[corners.y]) - first, DVec3(mesh.positions[corners.z]) - first);
        sum = {sum.area + length(normal) / 2, sum.facing + abs(normal)};
    }
    return {sum.area, sum.area > 0 ? normalize(sum.facing) : DVec3(0)};
}

/// How much a transform grows a face that looks along each axis.
DVec3 area_scales(const Affine& transform) {
    const DMat3 cofactors = normal_matrix(transform);
    return {length(cofactors[0]), length(cofactors[1]), length(cofactors[2])};
}

void count_copies(Plan& plan) {
    plan.copies.assign(plan.job.scene.objects.size(), 0);
    for (const Placement& placement : plan.job.scene.placements) ++plan.copies[placement.object];
}

void unite_attributes(Plan& plan) {
    const ir::Scene& scene = plan.job.scene;
    plan.attributes.assign(scene.materials.size(), {});
    for (const Part& part : scene.parts) {
        bool* has = plan.attributes[part.material].data();
        for_each_attribute(scene.meshes[part.mesh], [&](const auto& values) { *has++ |= !values.empty(); });
    }
}

// A mesh without normals is shaded flat, and must stay so among meshes that have them. Returns whether there was one.
bool add_face_normals(Plan& plan) {
    CookJob& job = plan.job;
    bool added = false;
    for (const Part& part : job.scene.parts) {
        ir::Mesh& mesh = job.scene.meshes[part.mesh];
        if (!mesh.normals.empty() || !plan.attributes[part.material][kNormals]) continue;
        Diagnostics ignored;
        generate_normals(mesh, 0, /*has_tangents=*/true, ignored);
        compact_vertices(mesh, ignored);
        job.log.info(code::kNormalsGenerated, mesh.origin,
                     "corners were given their faces' normals, since other meshes of their slot have normals",
                     mesh.normals.size());
        job.progress.advance(0);
        added = true;
    }
    return added;
}

std::uint64_t vertex_bytes(const Attributes& attributes) {
    std::uint64_t bytes = 0;
    const bool* has = attributes.data();
    const ir::Mesh any;
    for_each_attribute(any, [&]<class Value>(const Array<Value>& /*values*/) { bytes += *has++ ? sizeof(Value) : 0; });
    return bytes;
}

}  // namespace

void drop_unplaced(Plan& plan) {
    ir::Scene& scene = plan.job.scene;
    count_copies(plan);
    // Each object gets parts of its own, so that a part stands for as many placed meshes as its object has copies.
    std::vector<Part> parts;
    std::vector<bool> placed(scene.meshes.size());
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        Object& object = scene.objects[i];
        if (plan.copies[i] == 0) object.part_count = 0;
        const auto own = std::span(scene.parts).subspan(object.first_part, object.part_count);
        object.first_part = static_cast<Index>(parts.size());
        parts.insert(parts.end(), own.begin(), own.end());
    }
    for (const Part& part : parts) placed[part.mesh] = true;
    const std::vector<Index> moved = compact(scene.meshes, placed);
    for (Part& part : parts) follow(part.mesh, moved);
    scene.parts = std::move(parts);
}

void prepare_meshes(Plan& plan) {
    CookJob& job = plan.job;
    std::vector<ir::Mesh>& meshes = job.scene.meshes;
    const std::vector<MeshNeeds> needs = mesh_needs(job.scene);
    std::vector<Diagnostics> logs(meshes.size() / kMeshesPerTask + 1);
    job.meshes.resize(meshes.size());
    job.progress.begin("preparing meshes", meshes.size());
    parallel_ranges(meshes.size(), kMeshesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            prepare_mesh(meshes[i], needs[i], logs[begin / kMeshesPerTask]);
            // Compaction leaves the arrays their room, and these meshes stay until all are flattened.
            for_each_attribute(meshes[i], [](auto& values) { values.shrink_to_fit(); });
            job.meshes[i].triangle_count = static_cast<std::uint32_t>(meshes[i].triangles.size());
            job.meshes[i].bounds = bounds_of(meshes[i].positions);
        }
        job.progress.advance(end - begin);
    });
    for (const Diagnostics& log : logs) job.log.append(log);
    std::erase_if(meshes, [](const ir::Mesh& mesh) { return mesh.triangles.empty(); });
    drop_empty_geometry(job);
    require_geometry(job);
    measure_scene(job);
    count_copies(plan);
}

// It is exact for placements that keep angles, and for faces that look along an axis.
std::vector<double> material_areas(const Plan& plan) {
    const ir::Scene& scene = plan.job.scene;
    std::vector<MeshArea> of_mesh(scene.meshes.size());
    parallel_for(of_mesh.size(), [&](std::size_t i) { of_mesh[i] = area_of(scene.meshes[i]); });
    std::vector<DVec3> scales(scene.objects.size(), DVec3(0));
    for (const Placement& placement : scene.placements) scales[placement.object] += area_scales(placement.to_world);
    std::vector<double> areas(scene.materials.size());
    for_each_part(scene, [&](std::size_t object, const Part& part) {
        const MeshArea& mesh = of_mesh[part.mesh];
        areas[part.material] += mesh.area * length(scales[object] * mesh.facing);
    });
    return areas;
}

void measure_slots(Plan& plan) {
    const ir::Scene& scene = plan.job.scene;
    // A mesh that gains normals for one slot brings them to its others.
    do unite_attributes(plan);
    while (add_face_normals(plan));

    for_each_part(scene, [&](std::size_t object, const Part& part) {
        BudgetSlot& slot = plan.report.slots[part.material];
        const ir::Mesh& mesh = scene.meshes[part.mesh];
        slot.placements += plan.copies[object];
        slot.triangles += plan.copies[object] * mesh.triangles.size();
        slot.vertices += plan.copies[object] * mesh.positions.size();
        if (slot.kind == SlotKind::RequiredEmitter) slot.shapes.push_back(mesh.origin);
    });
    for (std::size_t i = 0; i < plan.report.slots.size(); ++i) {
        BudgetSlot& slot = plan.report.slots[i];
        slot.bytes = slot.triangles * sizeof(Triangle) + slot.vertices * vertex_bytes(plan.attributes[i]);
        plan.report.geometry_bytes += slot.bytes;
        const auto same = [](const Location& a, const Location& b) { return a.line == b.line && a.file == b.file; };
        slot.shapes.erase(std::ranges::unique(slot.shapes, same).begin(), slot.shapes.end());
    }
}

}  // namespace ludus::budget
