#pragma once

#include "ludus/core/math.h"

namespace ludus {

/// An RGB colour space, by the CIE xy coordinates of its primaries and its white. The default is Rec. 709.
struct Primaries {
    Vec2 red{0.64F, 0.33F};
    Vec2 green{0.30F, 0.60F};
    Vec2 blue{0.15F, 0.06F};
    Vec2 white{0.3127F, 0.3290F};

    /// Takes white to a luminance of 1.
    [[nodiscard]] Mat3 to_xyz() const {
        const auto xyz = [](Vec2 xy) { return Vec3(xy, 1 - xy.x - xy.y); };
        const Mat3 unscaled(xyz(red), xyz(green), xyz(blue));
        const Vec3 scale = inverse(unscaled) * (xyz(white) / white.y);
        return {unscaled[0] * scale.r, unscaled[1] * scale.g, unscaled[2] * scale.b};
    }
};

[[nodiscard]] inline Mat3 xyz_to_rec709() { return inverse(Primaries().to_xyz()); }

}  // namespace ludus
