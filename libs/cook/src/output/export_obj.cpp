#include "ludus/cook/export_obj.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "expression.h"
#include "ludus/core/direction.h"
#include "ludus/scene/animation/rig.h"
#include "ordered_tasks.h"
#include "output/export_mtl.h"

namespace ludus {
namespace {

// A placed part is a run of rows: its vertices, then its triangles. A task formats this many, of one part or of many.
constexpr std::uint64_t kRowsPerTask = 1U << 13U;
// A vertex's three lines hold eleven numbers of up to 25 characters, and a face's line nine of up to 21.
constexpr std::uint64_t kRowBytes = 300;
constexpr std::uint64_t kTypicalRowBytes = 64;
constexpr std::uint64_t kTextMemory = std::uint64_t{256} << 20U;
// Tasks are planned this many at a time, so that memory does not grow with the number of placed triangles.
constexpr std::size_t kTasksPerRound = 4096;

/// A place in the file.
struct Cursor {
    std::size_t placement = 0;
    std::uint32_t part = 0;
    std::uint64_t row = 0;
    // The numbers of the part's first v, vt and vn.
    std::uint64_t position = 1;
    std::uint64_t uv = 1;
    std::uint64_t normal = 1;
};

struct PlacedPart {
    const Placement& placement;
    const Object& object;
    const Part& part;
    MeshView mesh;
    std::span<const Vec2> uvs;
    UvTransform uv_transform{1};

    [[nodiscard]] std::uint64_t rows() const { return mesh.positions.size() + mesh.triangles.size(); }
};

PlacedPart part_at(const Bundle& bundle, const Cursor& cursor) {
    const SceneTables& tables = bundle.tables();
    const Placement& placement = tables.placements[cursor.placement];
    const Object& object = tables.objects[placement.object];
    const Part& part = tables.parts_of(object)[cursor.part];
    const MeshView mesh = bundle.mesh(part.mesh);
    const TextureNode* map = first_image(tables.textures, tables.materials[part.material].base_color.texture);
    if (map == nullptr) return {placement, object, part, mesh, mesh.uv0};
    return {placement, object, part, mesh, map->uv_set == 0 ? mesh.uv0 : mesh.uv1, map->uv_transform};
}

/// Moves `cursor` on by up to `rows`, calling `visit` with each part and the end of its rows. Returns how many.
template <class Visit>
std::uint64_t walk(const Bundle& bundle, Cursor& cursor, std::uint64_t rows, const Visit& visit) {
    const SceneTables& tables = bundle.tables();
    std::uint64_t done = 0;
    while (done < rows && cursor.placement < tables.placements.size()) {
        if (cursor.part == tables.objects[tables.placements[cursor.placement].object].part_count) {
            cursor.part = 0;
            ++cursor.placement;
            continue;
        }
        const PlacedPart placed = part_at(bundle, cursor);
        const std::uint64_t end = std::min(placed.rows(), cursor.row + rows - done);
        visit(placed, end);
        done += end - std::exchange(cursor.row, end);
        if (end < placed.rows()) break;
        cursor = {cursor.placement,
                  cursor.part + 1,
                  0,
                  cursor.position + placed.mesh.positions.size(),
                  cursor.uv + placed.uvs.size(),
                  cursor.normal + placed.mesh.normals.size()};
    }
    return done;
}

/// Text with room made beforehand, so that a number costs one to_chars() and no check.
class Text {
public:
    void make_room(std::size_t bytes) {
        if (size_ + bytes > buffer_.size()) buffer_.resize(std::max(size_ + bytes, 2 * buffer_.size()));
    }
    void put(char letter) { buffer_[size_++] = letter; }
    void put(std::string_view text) { size_ += text.copy(&buffer_[size_], text.size()); }
    void put_number(auto number) {
        char* const start = buffer_.data();
        size_ = static_cast<std::size_t>(std::to_chars(start + size_, start + buffer_.size(), number).ptr - start);
    }
    template <class Vector>
    void put_vector(const Vector& vector) {
        for (glm::length_t i = 0; i < Vector::length(); ++i) {
            put(' ');
            put_number(vector[i]);
        }
    }
    [[nodiscard]] ByteSpan bytes() const { return bytes_of(buffer_).first(size_); }

private:
    Array<char> buffer_;
    std::size_t size_ = 0;
};

// Floats would round a part that lies far from the origin, for its size, more than its mesh was rounded.
bool needs_doubles(const Affine& to_world, const Bounds& bounds) {
    constexpr double kFar = 16;
    const DBounds placed = transform_bounds(to_world, bounds);
    return length(placed.centre()) > kFar * length(placed.size()) && to_world != Affine(1);
}

void put_vertices(Text& text, const PlacedPart& placed, bool doubles, std::size_t begin, std::size_t end) {
    const MeshView& mesh = placed.mesh;
    for (std::size_t i = begin; i < end; ++i) {
        const DVec3 position = transform_point(placed.placement.to_world, mesh.positions[i]);
        text.put('v');
        if (doubles) {
            text.put_vector(position);
        } else {
            text.put_vector(Vec3(position));
        }
        if (!mesh.colors.empty()) text.put_vector(Vec3(mesh.colors[i]));
        text.put('\n');
    }
    for (std::size_t i = begin; i < end && !placed.uvs.empty(); ++i) {
        const Vec2 uv = placed.uv_transform * Vec3(placed.uvs[i], 1);
        text.put("vt");
        text.put_vector(Vec2(uv.x, 1 - uv.y));
        text.put('\n');
    }
    const DMat3 for_normals = normal_matrix(placed.placement.to_world);
    for (std::size_t i = begin; i < end && !mesh.normals.empty(); ++i) {
        text.put("vn");
        text.put_vector(Vec3(unit_or_zero(for_normals * DVec3(mesh.normals[i]))));
        text.put('\n');
    }
}

void put_faces(Text& text, const PlacedPart& placed, const Cursor& cursor, std::span<const Triangle> triangles) {
    const bool has_uvs = !placed.uvs.empty();
    const bool has_normals = !placed.mesh.normals.empty();
    const bool mirrored = mirrors(placed.placement.to_world);
    for (const Triangle& triangle : triangles) {
        text.put('f');
        for (const Index corner :
             {triangle.x, mirrored ? triangle.z : triangle.y, mirrored ? triangle.y : triangle.z}) {
            text.put(' ');
            text.put_number(cursor.position + corner);
            if (has_uvs || has_normals) text.put('/');
            if (has_uvs) text.put_number(cursor.uv + corner);
            if (!has_normals) continue;
            text.put('/');
            text.put_number(cursor.normal + corner);
        }
        text.put('\n');
    }
}

std::string heading(const SceneTables& tables, const PlacedPart& placed, const Cursor& cursor,
                    std::span<const std::string> materials) {
    std::string use = fmt::format("usemtl {}\n", materials[placed.part.material]);
    if (cursor.part > 0) return use;
    const Index node = placed.placement.node;
    const StringRef name =
        node != kNone && tables.nodes[node].name.size > 0 ? tables.nodes[node].name : placed.object.name;
    if (name.size == 0) return fmt::format("o placement_{}\n{}", cursor.placement, use);
    return fmt::format("o {}\n{}", obj_word(tables.text(name)), use);
}

Text format_rows(const Bundle& bundle, Cursor cursor, std::span<const std::string> materials) {
    Text text;
    walk(bundle, cursor, kRowsPerTask, [&](const PlacedPart& placed, std::uint64_t end) {
        const std::string head = cursor.row == 0 ? heading(bundle.tables(), placed, cursor, materials) : "";
        text.make_room(head.size() + (end - cursor.row) * kRowBytes);
        text.put(head);
        const std::uint64_t vertices = placed.mesh.positions.size();
        const bool doubles = needs_doubles(placed.placement.to_world, bundle.tables().meshes[placed.part.mesh].bounds);
        put_vertices(text, placed, doubles, cursor.row, std::min(end, vertices));
        const std::uint64_t first = std::max(cursor.row, vertices);
        if (first < end) put_faces(text, placed, cursor, placed.mesh.triangles.subspan(first - vertices, end - first));
    });
    return text;
}

void write_geometry(const Bundle& bundle, const OutputFile& file, std::uint64_t offset, Progress& progress) {
    const std::vector<std::string> materials = mtl_names(bundle.tables());
    progress.begin("writing triangles", bundle.tables().info.placed_triangles);
    Cursor cursor;
    while (cursor.placement < bundle.tables().placements.size()) {
        std::vector<OrderedTask> tasks;
        while (tasks.size() < kTasksPerRound && cursor.placement < bundle.tables().placements.size()) {
            const Cursor start = cursor;
            std::uint64_t triangles = 0;
            const std::uint64_t rows =
                walk(bundle, cursor, kRowsPerTask, [&](const PlacedPart& placed, std::uint64_t end) {
                    triangles += end - std::clamp<std::uint64_t>(placed.mesh.positions.size(), cursor.row, end);
                });
            tasks.push_back({rows * kTypicalRowBytes, kRowsPerTask * kRowBytes, [&, start, triangles]() -> Finish {
                                 progress.advance(triangles);
                                 return [&file, &offset, text = format_rows(bundle, start, materials)] {
                                     file.write(std::exchange(offset, offset + text.bytes().size()), text.bytes());
                                 };
                             }});
        }
        run_in_order(tasks, kTextMemory);
    }
}

void report_losses(const Bundle& bundle, const Location& file, Diagnostics& log) {
    const SceneTables& tables = bundle.tables();
    const auto left_out = [&](Code code, std::string_view what, std::uint64_t count) {
        if (count > 0) log.warn(code, file, fmt::format("OBJ has no {}; export to .glb to keep more", what), count);
    };
    left_out(code::kAnimationIgnored, "clips", animation::rig_of(bundle).clips.size());
    left_out(code::kLightApproximated, "lights", tables.lights.size());
    left_out(code::kCameraApproximated, "cameras", tables.info.camera_is_framed != 0 ? 0 : tables.cameras.size());
    left_out(code::kMediumApproximated, "media", tables.media.size());
}

}  // namespace

Result<> export_obj(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log, Progress& progress) {
    return guarded([&] {
        OutputFile file(path);
        const std::string library = fmt::format("mtllib {}\n", mtl_path(path).filename().string());
        file.write(0, bytes_of(library));
        write_geometry(bundle, file, library.size(), progress);
        export_mtl(bundle, path, log, progress);
        report_losses(bundle, {path.filename().string()}, log);
        file.commit();
    });
}

}  // namespace ludus
