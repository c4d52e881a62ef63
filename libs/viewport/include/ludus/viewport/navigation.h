#pragma once

// Moving a camera as Blender and Godot do. Its target is the pivot. A `drag` runs to the right and down, in heights of
// the picture.

#include <optional>

#include "ludus/scene/camera.h"

namespace ludus {

/// The directions of a picture.
struct ViewAxes {
    DVec3 right;
    DVec3 up;
    DVec3 ahead;
};

[[nodiscard]] ViewAxes view_axes(const Camera& camera);
/// The height that the picture covers at `depth` ahead of the eye.
[[nodiscard]] double view_height(const Camera& camera, double depth);
/// Where `point` appears, from the picture's centre as a drag counts; nothing if it is behind the eye.
[[nodiscard]] std::optional<Vec2> project_point(const Camera& camera, const DVec3& point);

/// Turns around the target like a turntable, stopping short of the poles.
void orbit(Camera& camera, Vec2 drag);
/// Turns around the eye.
void look_around(Camera& camera, Vec2 drag);
/// What lies at the target's depth follows the pointer.
void pan(Camera& camera, Vec2 drag);
/// Each step takes a share of the way to the target. Negative steps go back.
void dolly(Camera& camera, float steps);
/// Moves to the right, up and ahead, in world units.
void fly(Camera& camera, const DVec3& movement);
/// Moves the target along the line of sight to the depth of `point`, which leaves the picture as it is.
void pivot_at(Camera& camera, const DVec3& point);
/// Keeps the direction, and shows all of `bounds` in a picture of this width over height.
void frame(Camera& camera, const DBounds& bounds, double aspect);

}  // namespace ludus
