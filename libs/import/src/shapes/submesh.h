#pragma once

#include "ludus/import/scene_ir.h"

namespace ludus {

/// A mesh of these triangles of another, in which each corner has a vertex of its own.
[[nodiscard]] inline ir::Mesh extract_triangles(const ir::Mesh& mesh, std::span<const Index> triangles) {
    const auto corners = [&]<class Value>(const Array<Value>& values) {
        Array<Value> gathered(values.empty() ? 0 : 3 * triangles.size());
        for (std::size_t i = 0; i < gathered.size(); ++i) {
            gathered[i] = values[mesh.triangles[triangles[i / 3]][static_cast<int>(i % 3)]];
        }
        return gathered;
    };
    Array<Triangle> in_order(triangles.size());
    for (Index i = 0; i < in_order.size(); ++i) in_order[i] = {3 * i, 3 * i + 1, 3 * i + 2};
    return {.name = mesh.name,
            .origin = mesh.origin,
            .triangles = std::move(in_order),
            .positions = corners(mesh.positions),
            .normals = corners(mesh.normals),
            .tangents = corners(mesh.tangents),
            .uv0 = corners(mesh.uv0),
            .uv1 = corners(mesh.uv1),
            .colors = corners(mesh.colors)};
}

}  // namespace ludus
