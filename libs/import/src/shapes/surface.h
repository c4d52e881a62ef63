#pragma once

// What the tessellators share.

#include <string>
#include <string_view>

#include "ludus/core/direction.h"
#include "ludus/core/result.h"
#include "ludus/import/scene_ir.h"

namespace ludus::shapes {

/// The most triangles that subdivision or bilinear patches may make of one shape: about 2 GiB of mesh.
inline constexpr std::size_t kMaxShapeTriangles = std::size_t{1} << 26U;

inline void require(bool condition, std::string_view message) {
    if (!condition) fail(code::kMalformedInput, {}, std::string(message));
}

[[nodiscard]] inline Index vertex_count(const ir::Mesh& mesh) { return static_cast<Index>(mesh.positions.size()); }

/// `uv` is pbrt's, with its origin at the bottom left.
inline void add_vertex(ir::Mesh& mesh, const DVec3& position, const DVec3& normal, const glm::dvec2& uv) {
    mesh.positions.emplace_back(position);
    mesh.normals.emplace_back(normal);
    mesh.uv0.emplace_back(uv.x, 1 - uv.y);
}

/// Adds the cell with these corners in (u, v), facing along ∂p/∂u × ∂p/∂v. An edge that is a point, as at a pole,
/// gets no triangle.
inline void add_cell(ir::Mesh& mesh, Index at00, Index at10, Index at01, Index at11) {
    const auto add = [&](Index a, Index b, Index c) {
        const Array<Vec3>& points = mesh.positions;
        if (points[a] != points[b] && points[b] != points[c] && points[c] != points[a])
            mesh.triangles.emplace_back(a, b, c);
    };
    add(at00, at10, at11);
    add(at00, at11, at01);
}

}  // namespace ludus::shapes
