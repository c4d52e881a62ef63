#include "ludus/scene/camera.h"

#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

namespace ludus {

Camera frame_bounds(const DBounds& bounds) {
    Camera camera;
    if (bounds.empty()) return camera;
    // From the front and a little aside and above: that shows three faces of a box, and the inside of an open room.
    // A scene that is flat along that view is seen from its broad side instead.
    constexpr double kFlat = 0.05;
    constexpr double kMargin = 1.08;
    const DVec3 size = bounds.size();
    DVec3 back(0.2, 0.18, 1);
    if (size.y < kFlat * std::min(size.x, size.z)) back = {0, 1.5, 1};
    if (size.x < kFlat * std::min(size.y, size.z)) back = {1, 0.18, 0.2};
    back = normalize(back);

    // The nearest distance at which every corner is within a square picture.
    const DVec3 right = normalize(cross(camera.up, back));
    const DVec3 up = cross(back, right);
    const double slope = std::tan(glm::radians(camera.vertical_fov_degrees / 2)) / kMargin;
    double distance = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const DVec3 corner = bounds.corner(i) - bounds.centre();
        const double aside = std::max(std::abs(dot(corner, right)), std::abs(dot(corner, up)));
        distance = std::max(distance, dot(corner, back) + aside / slope);
    }
    camera.target = bounds.centre();
    camera.eye = camera.target + back * (distance > 0 ? distance : 1);
    return camera;
}

}  // namespace ludus
