#pragma once

// Homogeneous media.

#include "ludus/transport/scene_view.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

LUDUS_HD inline Vec3 transmittance(const Medium& medium, float distance) {
    // The distance is kept finite, so that a coefficient of zero gives a depth of zero.
    const Vec3 depth = (medium.absorption + medium.scattering) * std::min(distance, 1e30F);
    return {std::exp(-depth.r), std::exp(-depth.g), std::exp(-depth.b)};
}

/// What a stretch of the medium emits towards its start.
LUDUS_HD inline Vec3 glow(const Medium& medium, float distance) {
    const Vec3 extinction = max(medium.absorption + medium.scattering, Vec3(1e-30F));
    return medium.emission * medium.absorption / extinction * (1.0F - transmittance(medium, distance));
}

struct Flight {
    float distance;  ///< Below the limit if the ray scatters.
    Vec3 weight;
};

/// Samples how far a ray flies. One channel's coefficient gives the distance, chosen by its share of the throughput,
/// and the density is the mixture of the three. Absorption only weighs, so a medium that does not scatter adds no
/// noise.
LUDUS_HD inline Flight sample_flight(const Medium& medium, const Vec3& throughput, float limit, Vec2 u) {
    const Vec3 shares = throughput / (throughput.r + throughput.g + throughput.b);
    const Vec3& rates = medium.scattering;
    const float later = u.y < shares.r + shares.g ? rates.g : rates.b;
    const float rate = u.y < shares.r ? rates.r : later;
    const float distance = rate > 0 ? std::min(limit, -std::log(1 - u.x) / rate) : limit;
    const Vec3 events = distance < limit ? rates : Vec3(1);
    const float density = dot(shares, transmittance({.scattering = rates}, distance) * events);
    return {distance, density > 0 ? transmittance(medium, distance) * events / density : Vec3(0)};
}

/// The medium of a ray that leaves a surface along `direction`.
LUDUS_HD inline Index medium_beyond(const PartData& part, const Vec3& front, const Vec3& direction, Index current) {
    if (part.inside == part.outside) return current;
    return dot(front, direction) > 0 ? part.outside : part.inside;
}

}  // namespace ludus::transport
