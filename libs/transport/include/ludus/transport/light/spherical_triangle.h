#pragma once

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// A triangle as a point sees it. Its corners are of unit length.
struct SphericalTriangle {
    Vec3 a;
    Vec3 b;
    Vec3 c;

    /// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983.
    [[nodiscard]] LUDUS_HD float solid_angle() const {
        return 2 * std::atan2(std::abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }

    /// Uniform over the solid angle, as in Arvo, "Stratified Sampling of Spherical Triangles", 1995: u.x cuts the edge
    /// from a to c where the triangle with b has that share, and u.y goes from b towards the cut.
    [[nodiscard]] LUDUS_HD Vec3 sample(const Vec2& u, float whole) const {
        // With the cut at a·cos t + side·sin t, the formula for the solid angle gives tan(t / 2) directly.
        const Vec3 side = normalize_or(c - a * dot(a, c), Vec3(0));
        const Vec2 half_area = unit_circle(u.x * whole * 0.25F * kInvPi);
        const float rise = half_area.y * (1 + dot(a, b));
        const float run = half_area.x * std::abs(dot(a, cross(b, side))) - half_area.y * dot(b, side);
        const Vec3 cut = (a * (run * run - rise * rise) + side * (2 * run * rise)) / (run * run + rise * rise + 1e-30F);
        const float drop = u.y * 0.5F * length_squared(cut - b);
        return b * (1 - drop) + normalize_or(cut - b * dot(cut, b), Vec3(0)) * safe_sqrt(drop * (2 - drop));
    }
};

}  // namespace ludus::transport
