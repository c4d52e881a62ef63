#pragma once

#include <span>

#include "ludus/core/math.h"

namespace ludus::transport {

/// What the camera sees first, apart from its lighting. All zero where it sees the sky.
struct Features {
    Vec3 albedo{0};
    Vec3 normal{0};   ///< The shading normal in world space, on the camera's side.
    float depth = 0;  ///< Along the camera's axis.
};

struct FeatureSums {
    DVec3 albedo{0};
    DVec3 normal{0};
    double depth = 0;

    LUDUS_HD void add(const Features& features) {
        albedo += features.albedo;
        normal += features.normal;
        depth += features.depth;
    }
};

/// For each pixel, the sums over its samples. The tables that nobody asked for are empty.
struct Film {
    std::span<DVec3> color;
    std::span<DVec3> squares;
    std::span<FeatureSums> features;

    LUDUS_HD void add(std::uint32_t pixel, const DVec3& sample) const {
        color[pixel] += sample;
        if (!squares.empty()) squares[pixel] += sample * sample;
    }
};

}  // namespace ludus::transport
