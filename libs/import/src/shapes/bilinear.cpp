// Bilinear patches as grids. Their edges are straight, so neighbours meet whatever their resolutions.

#include <algorithm>
#include <array>
#include <cmath>

#include "shapes/shapes.h"
#include "shapes/surface.h"

namespace ludus::shapes {
namespace {

// How far a triangle may stray from its patch, as a part of the whole mesh's diagonal, and in texture coordinates.
constexpr double kTolerance = 2.5e-4;
constexpr double kMostSteps = 64;

template <class Value>
struct Bilinear {
    std::array<Value, 4> corners{};

    template <class Stored>
    Bilinear(const Array<Stored>& values, std::span<const std::uint32_t> patch) {
        for (std::size_t i = 0; i < 4 && !values.empty(); ++i) corners[i] = values[patch[i]];
    }

    [[nodiscard]] Value at(double u, double v) const {
        return mix(mix(corners[0], corners[1], u), mix(corners[2], corners[3], u), v);
    }
    // Two triangles miss the middle by a quarter of this.
    [[nodiscard]] double twist() const { return length(corners[0] - corners[1] - corners[2] + corners[3]); }
};

struct Patch {
    Bilinear<DVec3> position;
    Bilinear<DVec3> normal;
    Bilinear<glm::dvec2> uv;

    Patch(const ir::Mesh& vertices, std::span<const std::uint32_t> indices)
        : position(vertices.positions, indices), normal(vertices.normals, indices), uv(vertices.uv0, indices) {
        for (glm::dvec2& corner : uv.corners) corner.y = 1 - corner.y;
        if (vertices.uv0.empty()) uv.corners = {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    }

    [[nodiscard]] DVec3 geometric_normal(double u, double v) const {
        return cross(position.at(1, v) - position.at(0, v), position.at(u, 1) - position.at(u, 0));
    }

    [[nodiscard]] Index steps(double diagonal) const {
        const double needed = std::sqrt(std::max(position.twist() / diagonal, uv.twist()) / (4 * kTolerance));
        return needed > 1 ? static_cast<Index>(std::min(std::ceil(needed), kMostSteps)) : 1;
    }
};

void add_patch(const Patch& patch, Index steps, ir::Mesh& mesh) {
    const Index first = vertex_count(mesh);
    const Index stride = steps + 1;
    for (Index i = 0; i < stride * stride; ++i) {
        const Index row = i / stride;
        const double u = static_cast<double>(i % stride) / steps;
        const double v = static_cast<double>(row) / steps;
        DVec3 normal = patch.normal.at(u, v);
        if (normal == DVec3(0)) normal = patch.geometric_normal(u, v);
        // Where an edge has shrunk to a point.
        if (normal == DVec3(0)) normal = patch.geometric_normal(0.5, 0.5);
        add_vertex(mesh, patch.position.at(u, v), unit_or_zero(normal), patch.uv.at(u, v));
    }
    // pbrt puts the front on the side of the authored normals.
    const bool is_reversed = dot(patch.normal.at(0.5, 0.5), patch.geometric_normal(0.5, 0.5)) < 0;
    const Index along_u = is_reversed ? stride : 1;
    const Index along_v = is_reversed ? 1 : stride;
    for (Index cell = 0; cell < steps * steps; ++cell) {
        const Index corner = first + cell / steps * stride + cell % steps;
        add_cell(mesh, corner, corner + along_u, corner + along_v, corner + stride + 1);
    }
}

}  // namespace

ir::Mesh tessellate_bilinear(const ir::Mesh& vertices, std::span<const std::uint32_t> patches) {
    require(!patches.empty() && patches.size() % 4 == 0, "a bilinear mesh needs four indices for each patch");
    require(std::ranges::max(patches) < vertices.positions.size(),
            "an index of the bilinear mesh is past its last vertex");
    DBounds bounds;
    for (const std::uint32_t index : patches) bounds.grow(DVec3(vertices.positions[index]));
    const double diagonal = length(bounds.size());

    std::size_t triangles = 0;
    std::size_t points = 0;
    for (std::size_t i = 0; i < patches.size(); i += 4) {
        const std::size_t steps = Patch(vertices, patches.subspan(i, 4)).steps(diagonal);
        triangles += 2 * steps * steps;
        points += (steps + 1) * (steps + 1);
    }
    if (triangles > kMaxShapeTriangles) {
        fail(code::kLimitExceeded, {},
             "the bilinear patches need over 2^26 triangles; split the mesh or triangulate it");
    }

    ir::Mesh mesh;
    mesh.triangles.reserve(triangles);
    mesh.positions.reserve(points);
    mesh.normals.reserve(points);
    mesh.uv0.reserve(points);
    for (std::size_t i = 0; i < patches.size(); i += 4) {
        const Patch patch(vertices, patches.subspan(i, 4));
        add_patch(patch, patch.steps(diagonal), mesh);
    }
    return mesh;
}

}  // namespace ludus::shapes
