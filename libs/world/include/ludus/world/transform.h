#pragma once

#include "ludus/core/math.h"

namespace ludus::world {

/// Scales, then turns about X, Y and Z in that order, then moves.
struct Transform {
    DVec3 translation{0};
    DVec3 rotation{0};  ///< Degrees.
    DVec3 scale{1};
    bool operator==(const Transform&) const = default;
};

/// Exact for right angles.
[[nodiscard]] Affine to_affine(const Transform& transform);

}  // namespace ludus::world
