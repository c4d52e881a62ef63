#pragma once

// Small numerical tools. Like every header of this library, it is built by both the host compiler and nvcc.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ludus/core/math.h"

namespace ludus::transport {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kInvPi = std::numbers::inv_pi_v<float>;

LUDUS_HD inline float square(float x) { return x * x; }
LUDUS_HD inline float saturate(float x) { return std::min(1.0F, std::max(0.0F, x)); }
LUDUS_HD inline float below_one(float x) { return std::min(0x1.fffffep-1F, x); }
/// False for a NaN too.
LUDUS_HD inline bool is_between(float x, float lower, float upper) { return x > lower && x < upper; }
LUDUS_HD inline bool is_positive_finite(float x) { return is_between(x, 0, kInfinity); }
LUDUS_HD inline float safe_sqrt(float x) { return std::sqrt(std::max(0.0F, x)); }
LUDUS_HD inline float max_of(const Vec3& v) { return std::max({v.x, v.y, v.z}); }
LUDUS_HD inline float mean_of(const Vec3& v) { return (v.x + v.y + v.z) * (1.0F / 3); }
LUDUS_HD inline float length_squared(const Vec3& v) { return dot(v, v); }
LUDUS_HD inline Vec3 saturate(const Vec3& v) { return {saturate(v.x), saturate(v.y), saturate(v.z)}; }

template <class Value>
LUDUS_HD inline Value blend(const Value& a, const Value& b, float t) {
    return a + (b - a) * t;
}

/// `v` at unit length, or `fallback` if it has no direction.
LUDUS_HD inline Vec3 normalize_or(const Vec3& v, const Vec3& fallback) {
    constexpr float kShortest = 1e-36F;
    const float squared = length_squared(v);
    return squared > kShortest ? v * (1 / std::sqrt(squared)) : fallback;
}

/// A vector as its direction and length. Lengths from 1e-36 to 1e36 survive, whose squares would not.
struct Polar {
    Vec3 direction{0, 0, 1};
    float length = 0;
};

LUDUS_HD inline Polar to_polar(const Vec3& v) {
    const float squared = length_squared(v);
    if (squared > 1e-30F && squared < 1e30F) return {v * (1 / std::sqrt(squared)), std::sqrt(squared)};
    const float largest = max_of(abs(v));
    if (!(largest > 1e-36F)) return {};
    const Vec3 scaled = v * (1 / largest);
    const float norm = std::sqrt(length_squared(scaled));
    return {scaled * (1 / norm), norm * largest};
}

/// (cos, sin) of 2π · turns, within 1e-6, without a branch or a call.
LUDUS_HD inline Vec2 unit_circle(float turns) {
    // Taylor series of the half angle, which lies within ±π/2; doubling it needs no quadrant logic.
    const float x = kPi * (turns - std::floor(turns + 0.5F));
    const float x2 = x * x;
    const float sine =
        x * (1 + x2 * (-1.0F / 6 + x2 * (1.0F / 120 + x2 * (-1.0F / 5040 + x2 * (1.0F / 362880 - x2 * 2.5052e-8F)))));
    const float cosine =
        1 + x2 * (-0.5F + x2 * (1.0F / 24 + x2 * (-1.0F / 720 + x2 * (1.0F / 40320 + x2 * -2.705e-7F))));
    return {1 - 2 * sine * sine, 2 * sine * cosine};
}

/// An orthonormal basis. BSDFs work in one whose z is the shading normal.
struct Frame {
    Vec3 x;
    Vec3 y;
    Vec3 z;

    /// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
    LUDUS_HD static Frame around(const Vec3& z) {
        const float sign = std::copysign(1.0F, z.z);
        const float a = -1 / (sign + z.z);
        const float b = z.x * z.y * a;
        return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
    }
    /// With x as near to `tangent` as it can be.
    LUDUS_HD static Frame around(const Vec3& z, const Vec3& tangent) {
        const Vec3 y = cross(z, tangent);
        if (!(length_squared(y) > 1e-8F)) return around(z);
        const Vec3 unit_y = normalize(y);
        return {cross(unit_y, z), unit_y, z};
    }

    [[nodiscard]] LUDUS_HD Vec3 to_local(const Vec3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    [[nodiscard]] LUDUS_HD Vec3 to_world(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
};

}  // namespace ludus::transport
