#pragma once

#include <span>

#include "ludus/core/math.h"

namespace ludus {

/// Splits a polygon, convex or not, into `out`: two triangles fewer than it has corners, wound as it is.
/// The triangles index `corners`. A convex polygon becomes the fan from its first corner.
void triangulate_polygon(std::span<const Vec3> corners, std::span<Triangle> out);

}  // namespace ludus
