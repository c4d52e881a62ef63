#include "projection.h"

#include <algorithm>
#include <cmath>

#include "ludus/viewport/navigation.h"

namespace ludus::viewport {
namespace {

using glm::dvec4;

/// A share of the distance to the target. Reversed float depth stays precise however near this is.
constexpr double kNearPlane = 1e-3;

DMat4 from_rows(const dvec4& x, const dvec4& y, const dvec4& z, const dvec4& w) { return transpose(DMat4(x, y, z, w)); }

/// A depth beyond all of `scene`, as seen from `origin`.
double reach(const DVec3& origin, const DBounds& scene) {
    return scene.empty() ? 1 : 1.01 * (distance(origin, scene.centre()) + length(scene.size()) / 2) + 1e-9;
}

}  // namespace

ViewProjection camera_projection(const Camera& camera, glm::uvec2 size, Vec2 jitter, const DBounds& scene) {
    const ViewAxes axes = view_axes(camera);
    const double aspect = static_cast<double>(size.x) / size.y;
    const double zoom = 2 / view_height(camera, 1);
    const glm::dvec2 shift =
        glm::dvec2(2.0F * jitter / Vec2(size)) - glm::dvec2(camera.shift.x / aspect, camera.shift.y);
    const bool parallel = camera.projection == Projection::Orthographic;
    const dvec4 w = parallel ? dvec4(0, 0, 0, 1) : dvec4(axes.ahead, 0);
    const dvec4 z = parallel ? dvec4(-axes.ahead / reach(camera.eye, scene), 1)
                             : dvec4(0, 0, 0, kNearPlane * distance(camera.eye, camera.target));
    return {camera.eye, from_rows(dvec4(axes.right * (zoom / aspect), 0) + w * shift.x,
                                  dvec4(axes.up * zoom, 0) + w * shift.y, z, w)};
}

ViewProjection parallel_projection(const DVec3& direction, const DVec3& centre, double radius, const DBounds& scene) {
    const DVec3 right = normalize(cross(direction, std::abs(direction.y) < 0.99 ? DVec3(0, 1, 0) : DVec3(1, 0, 0)));
    return {centre, from_rows(dvec4(right / radius, 0), dvec4(cross(right, direction) / radius, 0),
                              dvec4(-direction / (2 * reach(centre, scene)), 0.5), dvec4(0, 0, 0, 1))};
}

Frustum::Frustum(const ViewProjection& view) : origin_(view.origin) {
    // Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001.
    const DMat4 rows = transpose(view.to_clip);
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[3] - rows[2]};
    for (dvec4& plane : planes_) plane /= length(DVec3(plane));
}

bool Frustum::touches(const DVec3& centre, double radius) const {
    const dvec4 offset(centre - origin_, 1);
    return std::ranges::all_of(planes_, [&](const dvec4& plane) { return dot(plane, offset) >= -radius; });
}

SplitPoint::SplitPoint(const DVec3& point) : high(point), low(point - DVec3(high)) {}

}  // namespace ludus::viewport
