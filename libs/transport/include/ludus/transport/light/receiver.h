#pragma once

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// A rough sketch of a material's highlight, which is enough to choose among lights.
struct Gloss {
    float share = 0;  ///< Of all that it reflects. Below 1, so that no light is left out.
    float width = 0;  ///< 1 − cos of the angle at which the highlight has fallen to a quarter.
};

/// A point that gathers light.
struct Receiver {
    Vec3 position{0};
    Vec3 normal{0};  ///< Zero if light from every side counts.
    Gloss gloss{};
    Vec3 mirror{0};  ///< The direction of the highlight, if there is one.

    /// Roughly what it makes of a light at this `cosine`, which is all that a Lambertian surface makes of it. `gap` is
    /// 1 − cos of the angle from the highlight to the light, and `blur` that of the light's own size. The lobe is
    /// GGX's, for small angles.
    [[nodiscard]] LUDUS_HD float response(float cosine, float gap, float blur) const {
        if (gloss.share == 0) return cosine;
        const float width = gloss.width + blur;
        return blend(cosine, cosine > 0 ? 0.5F * width / square(width + std::max(0.0F, gap)) : 0, gloss.share);
    }
};

}  // namespace ludus::transport
