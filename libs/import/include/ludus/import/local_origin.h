#pragma once

#include "ludus/core/math.h"

namespace ludus {

/// Beyond this, a float's step is over a tenth of a millimetre, and what it rounds off is worth keeping.
inline constexpr double kFarCoordinate = 1024;

/// What to subtract from positions so that floats keep their precision: a round point near the middle of bounds
/// that are `ratio` times as far away as they are large, and else zero.
[[nodiscard]] inline DVec3 local_origin(const DBounds& bounds, double ratio = 4) {
    const double distance = length(bounds.centre());
    const bool is_far = !bounds.empty() && distance >= kFarCoordinate && distance > ratio * length(bounds.size());
    return is_far ? round(bounds.centre()) : DVec3(0);
}

}  // namespace ludus
