#pragma once

#include <expected>
#include <span>
#include <string>

#include "ludus/core/math.h"

namespace ludus::luscene {

/// The unit normal of a planar, strictly convex polygon with distinct corners, or what keeps it from being one.
[[nodiscard]] std::expected<DVec3, std::string> convex_polygon_normal(std::span<const DVec3> corners);

}  // namespace ludus::luscene
