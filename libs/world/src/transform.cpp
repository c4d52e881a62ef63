#include "ludus/world/transform.h"

#include <cmath>
#include <numbers>

namespace ludus::world {
namespace {

struct Turn {
    double cos = 1;
    double sin = 0;
};

Turn turn_by(double degrees) {
    if (degrees == 0) return {};
    const double radians = std::fmod(degrees, 360) * (std::numbers::pi / 180);
    const Turn turn{std::cos(radians), std::sin(radians)};
    return std::fmod(degrees, 90) == 0 ? Turn{std::round(turn.cos), std::round(turn.sin)} : turn;
}

}  // namespace

Affine to_affine(const Transform& transform) {
    const Turn x = turn_by(transform.rotation.x);
    const Turn y = turn_by(transform.rotation.y);
    const Turn z = turn_by(transform.rotation.z);
    // The columns of Rz · Ry · Rx.
    const DVec3 right(z.cos * y.cos, z.sin * y.cos, -y.sin);
    const DVec3 up(z.cos * y.sin * x.sin - z.sin * x.cos, z.sin * y.sin * x.sin + z.cos * x.cos, y.cos * x.sin);
    const DVec3 back(z.cos * y.sin * x.cos + z.sin * x.sin, z.sin * y.sin * x.cos - z.cos * x.sin, y.cos * x.cos);
    return {right * transform.scale.x, up * transform.scale.y, back * transform.scale.z, transform.translation};
}

}  // namespace ludus::world
