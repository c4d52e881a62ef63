#pragma once

// pbrt's procedural textures, as image files in memory or as their mean values.

#include <array>

#include "pbrt/statement.h"

namespace ludus::pbrt {

/// A PFM of two pixels by two, from the bottom left.
[[nodiscard]] Bytes bake_corners(const std::array<Vec3, 4>& corners);

struct DotMask {
    Bytes tga;  ///< 1 within a dot.
    UvTransform uv_transform;
};

/// The dots that `mapping` lays on the unit square of a mesh's texture coordinates.
[[nodiscard]] DotMask bake_dots(const UvTransform& mapping);

/// For "fbm", "wrinkled", "windy" and "marble".
[[nodiscard]] std::optional<Vec3> mean_of_noise(const Statement& texture);

}  // namespace ludus::pbrt
