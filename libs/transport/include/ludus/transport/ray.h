#pragma once

// What transport asks of a back end. A tracer is any type with
//
//     Hit intersect(const Ray& ray) const;     // the nearest hit
//     bool occluded(const Ray& ray) const;     // whether there is one
//
// A ray passes a cut-out unless cutout_stops() it, and a ray from the camera passes the back of a culled part.

#include "ludus/scene/reference.h"
#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// 32 bytes, which a GPU moves as two words.
struct Ray {
    Vec3 origin{0};
    Vec3 direction{0, 0, 1};  ///< Of unit length.
    float length = kInfinity;
    std::uint32_t noise = 0;  ///< Decides which translucent cut-outs stop it. Only a camera's ray has kFromCamera set.

    static constexpr std::uint32_t kFromCamera = 1U << 31U;
    [[nodiscard]] LUDUS_HD bool from_camera() const { return (noise & kFromCamera) != 0; }
};

/// One triangle of one placement.
struct TriangleRef {
    Index instance = kNone;
    Index part = 0;
    Index triangle = 0;
};

struct Hit {
    TriangleRef where;
    Vec2 barycentric{0};  ///< The weights of the second and third corners.
    float distance = kInfinity;

    [[nodiscard]] LUDUS_HD bool found() const { return where.instance != kNone; }
};

}  // namespace ludus::transport
