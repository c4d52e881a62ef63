#pragma once

// A path from a receiver over two facing rough patches to a point emitter. Each of its three segments rises by one
// unit, so a segment's slope is the difference of its ends. A lobe is a Gaussian of the sum of two warped slopes; that
// sum is the reflection's seed. After Steinberg, "Slice Sampling: Importance sampling with an auxiliary map".

#include "ludus/transport/numeric.h"

namespace ludus::bench::research_suite::pair {

/// Something at the patch that the receiver sees, and at the one that the emitter lights.
struct AtPatches {
    Vec2 first;
    Vec2 second;
};
using Path = AtPatches;
using Seeds = AtPatches;

struct Root {
    Path path;
    bool resolved;
};

struct Fixture {
    float sigma = 0.17F;
    float bend = 0.85F;  ///< k in the warp t · (1 + k|t|).
    float half_extent = 0.68F;
    Vec2 emitter = Vec2(0.26F, -0.18F);
    std::uint32_t width = 8;  ///< Of the square grid of receivers.
    int most_newton_steps = 3;

    [[nodiscard]] LUDUS_HD std::uint32_t receivers() const { return width * width; }
    /// They run from −0.9 to 0.9, in rows.
    [[nodiscard]] LUDUS_HD Vec2 receiver(std::uint32_t index) const {
        return Vec2(glm::uvec2(index % width, index / width)) * (1.8F / static_cast<float>(width - 1)) - 0.9F;
    }

    template <class Slope>
    [[nodiscard]] LUDUS_HD Slope warp(const Slope& t) const {
        return t * (1.0F + bend * glm::abs(t));
    }
    /// The warp's derivative.
    template <class Slope>
    [[nodiscard]] LUDUS_HD Slope stretch(const Slope& t) const {
        return 1.0F + 2 * bend * glm::abs(t);
    }
    [[nodiscard]] LUDUS_HD float unwarp(float y) const {
        return std::copysign((std::sqrt(1 + 4 * bend * std::abs(y)) - 1) * (0.5F / bend), y);
    }
    [[nodiscard]] LUDUS_HD Vec2 unwarp(const Vec2& y) const { return {unwarp(y.x), unwarp(y.y)}; }

    [[nodiscard]] LUDUS_HD bool holds(const Path& path) const {
        const Vec2 farthest = max(abs(path.first), abs(path.second));
        return std::max(farthest.x, farthest.y) <= half_extent;
    }

    [[nodiscard]] LUDUS_HD Seeds seeds_of(const Vec2& receiver, const Path& path) const {
        const Vec2 middle = warp(path.first - path.second);
        return {warp(path.first - receiver) + middle, warp(path.second - emitter) - middle};
    }

    /// Both the BSDF and the density of its seed.
    [[nodiscard]] LUDUS_HD float lobe(const Vec2& seed) const {
        const float precision = 0.5F / (sigma * sigma);
        return std::exp(-precision * dot(seed, seed)) * precision * transport::kInvPi;
    }
    [[nodiscard]] LUDUS_HD float lobes(const Seeds& seeds) const { return lobe(seeds.first) * lobe(seeds.second); }

    /// A segment's cos · cos / distance² is one over the square of this.
    [[nodiscard]] LUDUS_HD static float length_squared(const Vec2& slope) { return 1 + dot(slope, slope); }
    [[nodiscard]] LUDUS_HD static float geometry(const Vec2& slope) {
        return 1 / transport::square(length_squared(slope));
    }
    /// What the three segments divide the light by.
    [[nodiscard]] LUDUS_HD float falloff(const Vec2& receiver, const Path& path) const {
        return transport::square(length_squared(path.first - receiver) * length_squared(path.first - path.second) *
                                 length_squared(path.second - emitter));
    }

    /// Of the map from paths to seeds.
    [[nodiscard]] LUDUS_HD float determinant(const Vec2& receiver, const Path& path) const {
        const Vec2 near = stretch(path.first - receiver);
        const Vec2 far = stretch(path.second - emitter);
        const Vec2 by_axis = near * far + stretch(path.first - path.second) * (near + far);
        return by_axis.x * by_axis.y;
    }

    /// Of a fresh slice, in the product of the patches' areas.
    [[nodiscard]] LUDUS_HD float density(const Vec2& receiver, const Path& path) const {
        return lobes(seeds_of(receiver, path)) * determinant(receiver, path);
    }
    [[nodiscard]] LUDUS_HD float integrand(const Vec2& receiver, const Path& path) const {
        return lobes(seeds_of(receiver, path)) * (1 / falloff(receiver, path));
    }

    /// The one path over the whole planes that has these seeds: Newton's method on the two outer slopes. The warp is
    /// a polynomial, so a step takes no square root, and two steps are nearly always enough. Three are for any seed
    /// that can be drawn. Without a loop here, nvcc takes all that depends on the receiver out of the loop of draws.
    [[nodiscard]] LUDUS_HD Root solve(const Vec2& receiver, const Seeds& seeds) const {
        constexpr float kLastSquare = 2e-6F;  // A step leaves an error of about its square.
        const Vec2 offset = emitter - receiver;
        // With seeds of zero, each segment spans a third of the offset. Others move the slopes by about sigma, so
        // the warp is linearised no nearer to zero than that.
        const Vec2 third = offset * (1.0F / 3);
        const Vec2 yield = 1.0F / (3.0F * stretch(max(abs(third), sigma)));
        const Vec2 both = seeds.first + seeds.second;
        AtPatches slopes{third + (both + seeds.first) * yield, (both + seeds.second) * yield - third};
        improve(slopes, offset, seeds);
        const auto settles = [&](int step) {
            return step <= most_newton_steps && improve(slopes, offset, seeds) < kLastSquare;
        };
        const bool resolved = settles(2) || settles(3);
        return {{receiver + slopes.first, emitter + slopes.second}, resolved};
    }

    /// The same path's seeds at another receiver.
    [[nodiscard]] LUDUS_HD Root shift(const Vec2& from, const Path& path, const Vec2& to) const {
        return solve(to, seeds_of(from, path));
    }

    /// Whether these seeds' root lies on the patches, mostly without finding it: the four edges bound the warped
    /// middle slope, and the gap rises with it.
    [[nodiscard]] LUDUS_HD bool covers(const Vec2& receiver, const Seeds& seeds) const {
        constexpr float kTooClose = 1e-4F;
        const auto gap = [&](const Vec2& middle) {
            return unwarp(middle) + emitter - receiver - unwarp(seeds.first - middle) + unwarp(seeds.second + middle);
        };
        const Vec2 least = max(seeds.first - warp(half_extent - receiver), warp(-half_extent - emitter) - seeds.second);
        const Vec2 most = min(seeds.first - warp(-half_extent - receiver), warp(half_extent - emitter) - seeds.second);
        const Vec2 margins = min(-gap(least), gap(most));
        const float margin = std::min(margins.x, margins.y);
        return std::abs(margin) < kTooClose ? holds(solve(receiver, seeds).path) : margin > 0;
    }

private:
    /// Takes a step of Newton's on each axis, and gives its squared length. The Jacobian is positive definite
    /// everywhere.
    LUDUS_HD float improve(AtPatches& slopes, const Vec2& offset, const Seeds& seeds) const {
        const Vec2 middle = slopes.first - slopes.second - offset;
        const Seeds excess{warp(slopes.first) - seeds.first + warp(middle),
                           warp(slopes.second) - seeds.second - warp(middle)};
        const Vec2 near = stretch(slopes.first);
        const Vec2 far = stretch(slopes.second);
        const Vec2 inverse = 1.0F / (near * far + stretch(middle) * (near + far));
        const Vec2 coupled = stretch(middle) * (excess.first + excess.second);
        const AtPatches step{(far * excess.first + coupled) * inverse, (near * excess.second + coupled) * inverse};
        slopes = {slopes.first - step.first, slopes.second - step.second};
        return dot(step.first, step.first) + dot(step.second, step.second);
    }
};

}  // namespace ludus::bench::research_suite::pair
