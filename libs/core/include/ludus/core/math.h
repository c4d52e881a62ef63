#pragma once

// The vector vocabulary. nvcc reads this header, so it stays within C++20.

#include <cstdint>
#include <limits>

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/matrix_float3x2.hpp>
#include <glm/ext/matrix_float3x3.hpp>
#include <glm/ext/matrix_float4x3.hpp>
#include <glm/ext/vector_uint3.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#ifdef __CUDACC__
#define LUDUS_HD __host__ __device__ __attribute__((always_inline))  // A call would move its arguments to memory.
#else
#define LUDUS_HD
#endif

namespace ludus {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec3 = glm::dvec3;
using Mat3 = glm::mat3;
using DMat3 = glm::dmat3;
using DMat4 = glm::dmat4;
/// Three basis columns and a translation. Converts to and from DMat4, through which transforms compose.
using Affine = glm::dmat4x3;
/// Two basis columns and a translation, for texture coordinates.
using UvTransform = glm::mat3x2;
/// Three vertex indices, counterclockwise as seen from the front.
using Triangle = glm::uvec3;

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

[[nodiscard]] LUDUS_HD inline DVec3 transform_point(const Affine& transform, const DVec3& point) {
    return transform[0] * point.x + transform[1] * point.y + transform[2] * point.z + transform[3];
}

[[nodiscard]] LUDUS_HD inline bool mirrors(const Affine& transform) { return determinant(DMat3(transform)) < 0; }

/// Whether a sphere stays a sphere.
[[nodiscard]] inline bool keeps_angles(const Affine& transform) {
    constexpr double kTolerance = 1e-5;
    const DMat3 gram = transpose(DMat3(transform)) * DMat3(transform);
    const DMat3 excess = gram - DMat3(gram[0][0]);
    return length(excess[0]) + length(excess[1]) + length(excess[2]) < kTolerance * gram[0][0];
}

/// Takes normals where `transform` takes points, up to their length. Unlike an inverse, it exists for a flat scale.
[[nodiscard]] LUDUS_HD inline DMat3 normal_matrix(const Affine& transform) {
    const DMat3 cofactors(cross(transform[1], transform[2]), cross(transform[2], transform[0]),
                          cross(transform[0], transform[1]));
    return mirrors(transform) ? -cofactors : cofactors;
}

/// An axis-aligned box, empty until it grows.
template <class Point>
struct Box {
    Point lower{kInfinity};
    Point upper{-kInfinity};

    LUDUS_HD void grow(const Point& point) {
        lower = min(lower, point);
        upper = max(upper, point);
    }
    LUDUS_HD void grow(const Box& box) {
        lower = min(lower, box.lower);
        upper = max(upper, box.upper);
    }
    [[nodiscard]] LUDUS_HD bool empty() const { return lower.x > upper.x; }
    [[nodiscard]] LUDUS_HD Point size() const { return upper - lower; }
    [[nodiscard]] LUDUS_HD Point centre() const { return (lower + upper) / Point(2); }
    /// Bits 0 to 2 of `index` choose the upper x, y and z.
    [[nodiscard]] LUDUS_HD Point corner(unsigned index) const {
        return {(index & 1U ? upper : lower).x, (index & 2U ? upper : lower).y, (index & 4U ? upper : lower).z};
    }
};

using Bounds = Box<Vec3>;
using DBounds = Box<DVec3>;

[[nodiscard]] inline DBounds transform_bounds(const Affine& transform, const Bounds& bounds) {
    DBounds result;
    for (unsigned i = 0; i < 8 && !bounds.empty(); ++i) result.grow(transform_point(transform, bounds.corner(i)));
    return result;
}

}  // namespace ludus
