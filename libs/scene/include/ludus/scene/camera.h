#pragma once

#include "ludus/core/math.h"
#include "ludus/scene/reference.h"

namespace ludus {

enum class Projection : std::uint32_t { Perspective, Orthographic };

/// The picture's right is (target − eye) × up. A picture of another shape keeps the vertical extent.
struct Camera {
    DVec3 eye{0, 0, 1};
    DVec3 target{0};
    DVec3 up{0, 1, 0};
    double vertical_fov_degrees = 40;
    StringRef name;
    Index node = kNone;
    Index medium = kNone;
    Projection projection = Projection::Perspective;
    float orthographic_height = 2;
    float aspect = 0;  ///< Width over height, or 0 if the source gives none.
    Vec2 shift{0};     ///< Of the picture's centre, to the right and up, in half heights of the picture.
    float near = 0;    ///< Clip distances, for rasterisers; 0 if the source gives none.
    float far = 0;
    float lens_radius = 0;
    float focus_distance = 1;
    float exposure = 1;  ///< Multiplies radiance for display only.
};

/// A view that shows all of `bounds`, for a scene that has no camera.
[[nodiscard]] Camera frame_bounds(const DBounds& bounds);

}  // namespace ludus
