#include "ludus/viewport/navigation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

#include "ludus/core/direction.h"

namespace ludus {
namespace {

constexpr double kOrbitRadiansPerHeight = 4;
constexpr double kLookRadiansPerHeight = 2;
constexpr double kNearestToPole = 0.01;
constexpr double kDollyStep = 0.85;
constexpr double kNearestPivot = 1e-4;
constexpr double kFarthestPivot = 1e9;

/// The scene's vertical: the camera's own `up` if that is an axis, and else +Y.
DVec3 vertical(const Camera& camera) {
    const DVec3 up = unit_or_zero(camera.up);
    return std::max({std::abs(up.x), std::abs(up.y), std::abs(up.z)}) == 1 ? up : DVec3(0, 1, 0);
}

/// The line from the eye to the target, turned to the right and down.
DVec3 turned_sight(const Camera& camera, Vec2 drag, double radians_per_height) {
    const DVec3 up = vertical(camera);
    const ViewAxes axes = view_axes(camera);
    DVec3 level = unit_or_zero(axes.ahead - up * dot(axes.ahead, up));
    if (level == DVec3(0)) level = cross(up, axes.right);
    const double yaw = drag.x * radians_per_height;
    level = level * std::cos(yaw) + cross(level, up) * std::sin(yaw);
    const double polar = std::clamp(std::acos(std::clamp(dot(axes.ahead, up), -1.0, 1.0)) + drag.y * radians_per_height,
                                    kNearestToPole, std::numbers::pi - kNearestToPole);
    return (up * std::cos(polar) + level * std::sin(polar)) * distance(camera.eye, camera.target);
}

void translate(Camera& camera, const DVec3& offset) {
    camera.eye += offset;
    camera.target += offset;
}

}  // namespace

ViewAxes view_axes(const Camera& camera) {
    const DVec3 ahead = unit_or_zero(camera.target - camera.eye);
    const DVec3 right = unit_or_zero(cross(ahead, camera.up));
    return {right, cross(right, ahead), ahead};
}

double view_height(const Camera& camera, double depth) {
    if (camera.projection == Projection::Orthographic) return camera.orthographic_height;
    return 2 * depth * std::tan(glm::radians(camera.vertical_fov_degrees / 2));
}

std::optional<Vec2> project_point(const Camera& camera, const DVec3& point) {
    const ViewAxes axes = view_axes(camera);
    const DVec3 offset = point - camera.eye;
    const double depth = dot(offset, axes.ahead);
    if (depth <= 0) return std::nullopt;
    const double height = view_height(camera, depth);
    const Vec2 place = Vec2(dot(offset, axes.right) / height, dot(offset, axes.up) / height) - camera.shift / 2.0F;
    return Vec2(place.x, -place.y);
}

void orbit(Camera& camera, Vec2 drag) {
    camera.eye = camera.target - turned_sight(camera, drag, kOrbitRadiansPerHeight);
    camera.up = vertical(camera);
}

void look_around(Camera& camera, Vec2 drag) {
    camera.target = camera.eye + turned_sight(camera, drag, kLookRadiansPerHeight);
    camera.up = vertical(camera);
}

void pan(Camera& camera, Vec2 drag) {
    const double height = view_height(camera, distance(camera.eye, camera.target));
    fly(camera, DVec3(-drag.x, drag.y, 0) * height);
}

void dolly(Camera& camera, float steps) {
    const double before = distance(camera.eye, camera.target);
    const double after = std::clamp(before * std::pow(kDollyStep, steps), kNearestPivot, kFarthestPivot);
    if (camera.projection == Projection::Orthographic) {
        camera.orthographic_height *= static_cast<float>(after / before);
    } else {
        camera.eye = camera.target - view_axes(camera).ahead * after;
    }
}

void fly(Camera& camera, const DVec3& movement) {
    const ViewAxes axes = view_axes(camera);
    translate(camera, DMat3(axes.right, axes.up, axes.ahead) * movement);
}

void pivot_at(Camera& camera, const DVec3& point) {
    const DVec3 ahead = view_axes(camera).ahead;
    const double depth = dot(point - camera.eye, ahead);
    if (depth > kNearestPivot) camera.target = camera.eye + ahead * depth;
}

void frame(Camera& camera, const DBounds& bounds, double aspect) {
    if (bounds.empty()) return;
    const double diagonal = length(bounds.size());
    const double radius = diagonal > 0 ? diagonal / 2 : 1;
    const double narrowing = std::min(aspect, 1.0);
    const double half_angle = std::atan(std::tan(glm::radians(camera.vertical_fov_degrees / 2)) * narrowing);
    const DVec3 ahead = view_axes(camera).ahead;
    camera.target = bounds.centre();
    camera.eye = camera.target - ahead * (radius / std::sin(half_angle));
    camera.orthographic_height = static_cast<float>(2 * radius / narrowing);
}

}  // namespace ludus
