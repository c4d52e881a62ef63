#pragma once

// Maps from the unit square to other domains.

#include "ludus/transport/numeric.h"

namespace ludus::transport {

LUDUS_HD inline Vec2 sample_disk(const Vec2& u) { return unit_circle(u.y) * std::sqrt(u.x); }

/// The direction at this cosine from +z, `turns` of the way around it.
LUDUS_HD inline Vec3 direction_at(float cosine, float turns) {
    return {unit_circle(turns) * safe_sqrt(1 - cosine * cosine), cosine};
}

/// Its density is z / π.
LUDUS_HD inline Vec3 sample_cosine(const Vec2& u) { return {sample_disk(u), std::sqrt(1 - u.x)}; }

/// The weights of a triangle's second and third corners, uniform by area.
/// Heitz, "A Low-Distortion Map Between Triangle and Square", 2019.
LUDUS_HD inline Vec2 sample_barycentric(const Vec2& u) {
    const float shift = 0.5F * std::min(u.x, u.y);
    return {u.x - shift, u.y - shift};
}

/// Whether `u` falls below `probability`. Either way it is stretched to [0, 1) again, for the next choice.
LUDUS_HD inline bool choose(float probability, float& u) {
    const bool below = u < probability;
    u = below_one(below ? u / probability : (u - probability) / (1 - probability));
    return below;
}

/// Henyey and Greenstein's phase function. `cosine` is between the directions of travel before and after.
LUDUS_HD inline float phase_density(float cosine, float asymmetry) {
    const float base = 1 + asymmetry * (asymmetry - 2 * cosine);
    return 0.25F * kInvPi * (1 - square(asymmetry)) / (base * safe_sqrt(base));
}

LUDUS_HD inline Vec3 sample_phase(const Vec3& travel, float asymmetry, const Vec2& u) {
    constexpr float kIsotropic = 1e-3F;
    const float g = asymmetry;
    const float cosine =
        std::abs(g) < kIsotropic ? 2 * u.x - 1 : (1 + g * g - square((1 - g * g) / (1 - g + 2 * g * u.x))) / (2 * g);
    return Frame::around(travel).to_world(direction_at(cosine, u.y));
}

}  // namespace ludus::transport
