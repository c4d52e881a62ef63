#pragma once

#include <cmath>

#include "ludus/scene/animation/transform.h"
#include "ludus/scene/tables.h"
#include "ludus/world/transform.h"

namespace ludus::world {

using animation::chain;

[[nodiscard]] inline Affine about_pivot(const Transform& transform, const DVec3& pivot) {
    Affine affine = to_affine(transform);
    affine[3] += pivot - DMat3(affine) * pivot;
    return affine;
}

/// To the second significant digit of `size`, which leaves a number that a person can read and edit.
[[nodiscard]] inline double rounded_for(double value, double size) {
    const double exponent = std::floor(std::log10(size)) - 1;
    const double unit = std::pow(10, std::abs(exponent));
    return (exponent < 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit) + 0.0;
}

struct ObjectSize {
    Bounds bounds;
    std::uint64_t triangles = 0;
};

[[nodiscard]] inline ObjectSize size_of(std::span<const Part> parts, std::span<const MeshInfo> meshes) {
    ObjectSize size;
    for (const Part& part : parts) {
        size.bounds.grow(meshes[part.mesh].bounds);
        size.triangles += meshes[part.mesh].triangle_count;
    }
    return size;
}

}  // namespace ludus::world
