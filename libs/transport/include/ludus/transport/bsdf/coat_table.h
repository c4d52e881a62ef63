#pragma once

// pbrt evaluates a coated material by a random walk through the layer, for every query. Here the walk is run once for
// each coat, over a white base, and a query reads its outcome: light that has bounced k times on a base of colour c is
// the white base's times c^k. Over a Lambertian base that loses nothing, since each bounce forgets the direction.

#include <array>
#include <cstdint>

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// What becomes of light that meets a coat at one angle.
struct CoatResponse {
    float reflected = 0;  ///< The share that the coat's top reflects.
    float entered = 0;    ///< The share that it lets in.
    float diffused = 0;   ///< What comes out again diffusely, relative to the mean over all angles.
};

LUDUS_HD inline CoatResponse blend(const CoatResponse& a, const CoatResponse& b, float t) {
    return {blend(a.reflected, b.reflected, t), blend(a.entered, b.entered, t), blend(a.diffused, b.diffused, t)};
}

struct CoatTable {
    static constexpr std::uint32_t kCosineSteps = 16;
    static constexpr std::uint32_t kOrders = 16;

    std::array<CoatResponse, kCosineSteps + 1> by_cosine{};
    /// The mean share that comes out diffusely after 0, 1, 2... bounces on the base. The last holds all the later ones.
    std::array<Vec3, kOrders> by_order{};
    std::uint32_t order_count = 0;
    /// Over a conductor, the share of light turned back by the coat's underside that comes out glossy all the same.
    float echo = 0;

    [[nodiscard]] LUDUS_HD CoatResponse at(float cosine) const {
        const float place = below_one(cosine) * kCosineSteps;
        const auto step = static_cast<std::uint32_t>(place);
        return blend(by_cosine[step], by_cosine[step + 1], place - static_cast<float>(step));
    }

    [[nodiscard]] LUDUS_HD Vec3 diffuse_albedo(const Vec3& base) const {
        Vec3 sum(0);
        for (std::uint32_t order = order_count; order-- > 0;) sum = sum * base + by_order[order];
        return sum;
    }
};

/// Textured roughness has this many tables, evenly spaced from 0 to 1.
inline constexpr std::uint32_t kCoatRoughnessLevels = 9;

}  // namespace ludus::transport
