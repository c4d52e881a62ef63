#pragma once

// What every BSDF has in common. Each is a small struct, made for one point of a surface, with
//
//     BsdfValue evaluate(const Vec3& out, const Vec3& in) const;
//     BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const;
//     Vec3 albedo() const;    // a rough colour, for the albedo layer
//
// Both directions point away from the surface, in the shading frame: `out` to the viewer and `in` to the light.
// A BSDF that treats both sides alike is only given an `out` above the surface.

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// Specular lobes take no part in it.
struct BsdfValue {
    Vec3 value{0};  ///< The BSDF times |cos| of `in`.
    float pdf = 0;  ///< With which sample() gives `in`, by solid angle.

    /// Adds a lobe that is scaled by `weight` and sampled with `probability`.
    LUDUS_HD void add(const BsdfValue& lobe, const Vec3& weight, float probability) {
        value += lobe.value * weight;
        pdf += lobe.pdf * probability;
    }
};

/// The pdf of a direction that no other technique can find.
inline constexpr float kSpecular = kInfinity;

struct BsdfSample {
    Vec3 in{0, 0, 1};
    Vec3 weight{0};  ///< The BSDF times |cos|, over the pdf. Zero if there is no sample.
    float pdf = 0;
    float eta = 1;  ///< The index on the side of `in` over that on the side of `out`.
};

LUDUS_HD inline BsdfSample make_sample(const Vec3& in, const BsdfValue& value, float eta = 1) {
    if (!(value.pdf > 0)) return {};
    return {in, value.value * (1 / value.pdf), value.pdf, eta};
}

LUDUS_HD inline Vec3 mirror(const Vec3& out) { return {-out.x, -out.y, out.z}; }
LUDUS_HD inline Vec3 flip_side(const Vec3& v) { return {v.x, v.y, -v.z}; }
LUDUS_HD inline Vec3 reflect_about(const Vec3& out, const Vec3& normal) {
    return normal * (2 * dot(out, normal)) - out;
}

}  // namespace ludus::transport
