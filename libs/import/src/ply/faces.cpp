#include "ply/faces.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "ludus/core/result.h"
#include "shapes/polygon.h"

namespace ludus::ply {
namespace {

constexpr std::size_t kFacesPerTask = std::size_t{1} << 15U;

[[noreturn]] void refuse_index(const ir::Mesh& mesh, std::uint32_t index) {
    const std::string vertex =
        index >= kRestart - 1 ? "a negative or fractional index" : fmt::format("vertex {}", index);
    fail(code::kMalformedInput, mesh.origin,
         fmt::format("a PLY face uses {}, but there are {} vertices, counted from 0", vertex, mesh.positions.size()));
}

void check_indices(std::span<const std::uint32_t> indices, const ir::Mesh& mesh) {
    parallel_ranges(indices.size(), 16 * kFacesPerTask, [&](std::size_t begin, std::size_t end) {
        std::uint32_t largest = 0;
        for (const std::uint32_t index : indices.subspan(begin, end - begin)) largest = std::max(largest, index);
        if (largest >= mesh.positions.size()) refuse_index(mesh, largest);
    });
}

/// How much of each array comes before a face.
struct Offsets {
    std::size_t corner = 0;
    std::size_t uv = 0;
    std::size_t triangle = 0;

    void pass(const Faces& faces, std::size_t face) {
        const std::uint32_t corners = faces.corners.length(face);
        corner += corners;
        uv += faces.uvs.length(face);
        triangle += std::max(corners, 2U) - 2;
    }
};

/// The faces as triangles. The arrays of the corners have three values for each.
struct Triangulation {
    Array<Triangle> triangles;
    Array<Vec2> corner_uvs;
    Array<Vec4> corner_colors;
    Array<Index> textures;
};

/// Copies a face's attributes to its triangles, which still index the face's own corners.
void copy_attributes(Faces& faces, std::size_t face, const Offsets& at, std::span<const Triangle> triangles,
                     Triangulation& out) {
    const std::size_t corners = 3 * triangles.size();
    if (!out.textures.empty())
        std::fill_n(&out.textures[at.triangle], triangles.size(), to_whole(faces.textures[face]));
    if (!out.corner_colors.empty()) std::fill_n(&out.corner_colors[3 * at.triangle], corners, faces.colors[face]);
    if (out.corner_uvs.empty()) return;
    const bool has_uvs = faces.uvs.length(face) == 2 * (triangles.size() + 2);
    const auto uv = [&](std::size_t item) {
        return has_uvs ? std::bit_cast<float>(faces.uvs.items()[at.uv + item]) : 0;
    };
    for (std::size_t i = 0; i < corners; ++i) {
        const std::size_t corner = triangles[i / 3][static_cast<int>(i % 3)];
        out.corner_uvs[3 * at.triangle + i] = {uv(2 * corner), uv(2 * corner + 1)};
    }
}

void triangulate_range(Faces& faces, std::size_t begin, std::size_t end, Offsets at, std::span<const Vec3> positions,
                       Triangulation& out) {
    Array<Vec3> polygon;
    for (std::size_t face = begin; face < end; at.pass(faces, face++)) {
        const auto corners = faces.corners.items().subspan(at.corner, faces.corners.length(face));
        if (corners.size() < 3) continue;
        const auto triangles = std::span(out.triangles).subspan(at.triangle, corners.size() - 2);
        if (corners.size() == 3) {
            triangles[0] = {0, 1, 2};
        } else {
            polygon.resize(corners.size());
            std::ranges::transform(corners, polygon.begin(), [&](std::uint32_t index) { return positions[index]; });
            triangulate_polygon(polygon, triangles);
        }
        copy_attributes(faces, face, at, triangles, out);
        for (Triangle& t : triangles) t = {corners[t.x], corners[t.y], corners[t.z]};
    }
}

Triangulation triangulate(Faces& faces, const ir::Mesh& mesh, Diagnostics& log) {
    const bool has_attributes = faces.uvs.item_count != 0 || !faces.colors.empty() || !faces.textures.empty();
    const auto is_three = [](std::uint32_t length) { return length == 3; };
    if (!has_attributes && faces.corners.item_count == 3 * faces.count &&
        std::ranges::all_of(faces.corners.lengths, is_three)) {
        return {std::move(faces.corners.storage)};
    }
    std::vector<Offsets> starts;
    Offsets total;
    std::uint64_t too_small = 0;
    std::uint64_t wrong_uvs = 0;
    for (std::size_t face = 0; face < faces.count; total.pass(faces, face++)) {
        if (face % kFacesPerTask == 0) starts.push_back(total);
        too_small += faces.corners.length(face) < 3 ? 1 : 0;
        wrong_uvs += faces.uvs.length(face) != 0 && faces.uvs.length(face) != 2 * faces.corners.length(face) ? 1 : 0;
    }
    if (too_small != 0)
        log.warn(code::kPrimitiveSkipped, mesh.origin, "a face of fewer than three corners is left out", too_small);
    if (wrong_uvs != 0) {
        log.warn(code::kAttributeIgnored, mesh.origin, "a face's 'texcoord' list does not have two values a corner",
                 wrong_uvs);
    }

    Triangulation out{Array<Triangle>(total.triangle), Array<Vec2>(total.uv == 0 ? 0 : 3 * total.triangle),
                      Array<Vec4>(faces.colors.empty() ? 0 : 3 * total.triangle),
                      Array<Index>(faces.textures.empty() ? 0 : total.triangle)};
    parallel_ranges(faces.count, kFacesPerTask, [&](std::size_t begin, std::size_t end) {
        triangulate_range(faces, begin, end, starts[begin / kFacesPerTask], mesh.positions, out);
    });
    return out;
}

/// Every second triangle of a strip is turned, so that all face one way. A repeated index only stitches two strips.
void add_strips(std::span<const std::uint32_t> indices, ir::Mesh& mesh) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] != kRestart && indices[i] >= mesh.positions.size()) refuse_index(mesh, indices[i]);
        length = indices[i] == kRestart ? 0 : length + 1;
        if (length < 3) continue;
        Triangle t(indices[i - 2], indices[i - 1], indices[i]);
        if (length % 2 == 0) std::swap(t.x, t.y);
        if (t.x != t.y && t.y != t.z && t.z != t.x) mesh.triangles.push_back(t);
    }
}

/// Strips come after the faces, and have none of their attributes.
template <class Value>
void set_corner_values(Array<Value>& attribute, Array<Value> values, std::size_t corners, Value padding) {
    if (values.empty()) return;
    values.resize(corners, padding);
    attribute = std::move(values);
}

}  // namespace

Array<Index> add_faces(Faces faces, ir::Mesh& mesh, Diagnostics& log) {
    check_indices(faces.corners.items(), mesh);
    Triangulation result = triangulate(faces, mesh, log);
    mesh.triangles = std::move(result.triangles);
    auto strips = faces.strips.items();
    for (std::size_t record = 0; !strips.empty(); strips = strips.subspan(faces.strips.length(record++))) {
        add_strips(strips.first(faces.strips.length(record)), mesh);
    }
    if (!result.corner_uvs.empty() || !result.corner_colors.empty()) ir::split_corners(mesh);
    set_corner_values(mesh.uv0, std::move(result.corner_uvs), mesh.positions.size(), Vec2(0));
    set_corner_values(mesh.colors, std::move(result.corner_colors), mesh.positions.size(), Vec4(1));
    if (!result.textures.empty()) result.textures.resize(mesh.triangles.size(), 0);
    return std::move(result.textures);
}

}  // namespace ludus::ply
