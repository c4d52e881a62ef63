#pragma once

#include <vector>

#include "ludus/viewport/scene_source.h"

namespace ludus::viewport {

inline constexpr std::size_t kMostAreaLights = 48;
inline constexpr std::size_t kMostLights = 128;

/// shaders/lighting.glsl has the same numbers.
enum class LampKind : std::uint8_t { Sun, Point, SquaredSpot, SmoothSpot, Disk, Luminaire };

/// A light that the shader sums: a punctual one, a luminaire, or a disk that stands for emitting triangles.
struct Lamp {
    LampKind kind = LampKind::Point;
    DVec3 position{0};
    Vec3 direction{0};  ///< Where its rays go.
    Vec3 intensity{0};  ///< Lux for a sun or a luminaire, and else candela along `direction`.
    float area = 0;
    float range = 0;
    /// The cosines of a spot's outer and inner angles. A luminaire's tangent, and −1 if it is mirrored or else 1.
    Vec4 shape{0};
};

/// At most kMostLights: the suns first, and the stronger before the weaker. `sky_suns` are added to the scene's.
[[nodiscard]] std::vector<Lamp> gather_lamps(const SceneSource& source, std::span<const Lamp> sky_suns);

/// The mean radiance of the scene's surfaces: the ambient term of Cohen et al., "A Progressive Refinement Approach to
/// Fast Radiosity Image Generation", 1988, for grey surfaces on the sides of `bounds`.
[[nodiscard]] Vec3 bounced_radiance(std::span<const Lamp> lamps, const Vec3& mean_sky, const DBounds& bounds);

}  // namespace ludus::viewport
