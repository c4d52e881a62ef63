#pragma once

#include <array>

#include "ludus/scene/camera.h"

namespace ludus::viewport {

/// From the world to clip space, by way of an origin near the viewer, so that floats suffice far from the world's.
/// Depth runs from 1 at the near plane to 0 at the far one, where floats are densest.
struct ViewProjection {
    DVec3 origin{0};
    DMat4 to_clip{1};  ///< Takes offsets from `origin`.

    bool operator==(const ViewProjection&) const = default;
};

/// `jitter` shifts the picture, in pixels.
[[nodiscard]] ViewProjection camera_projection(const Camera& camera, glm::uvec2 size, Vec2 jitter,
                                               const DBounds& scene);

/// Looks along `direction` at a square of half side `radius` around `centre`, through the whole of `scene`.
[[nodiscard]] ViewProjection parallel_projection(const DVec3& direction, const DVec3& centre, double radius,
                                                 const DBounds& scene);

class Frustum {
public:
    explicit Frustum(const ViewProjection& view);
    [[nodiscard]] bool touches(const DVec3& centre, double radius) const;

private:
    DVec3 origin_;
    std::array<glm::dvec4, 5> planes_{};
};

/// A double as the sum of two floats.
struct SplitPoint {
    Vec3 high;
    Vec3 low;

    explicit SplitPoint(const DVec3& point);
};

}  // namespace ludus::viewport
