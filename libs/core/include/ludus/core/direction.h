#pragma once

#include <cmath>

#include "ludus/core/math.h"

namespace ludus {

/// Zero for a vector that is zero or not finite. No vector of floats is too long or too short for it.
[[nodiscard]] inline DVec3 unit_or_zero(const DVec3& vector) {
    const double size = length(vector);
    return size > 0 && std::isfinite(size) ? vector * (1 / size) : DVec3(0);
}

}  // namespace ludus
