#pragma once

#include "ludus/world/assembly.h"

namespace ludus::world {

inline constexpr double kNoSurface = std::numeric_limits<double>::infinity();

/// How far a ray of unit direction goes before it meets a triangle, or kNoSurface. It builds no tree, and tries each
/// triangle of the meshes whose bounds the ray meets, so it is for a few rays only.
[[nodiscard]] double distance_to_surface(const Assembly& scene, const DVec3& origin, const DVec3& direction);

}  // namespace ludus::world
