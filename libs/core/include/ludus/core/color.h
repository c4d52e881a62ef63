#pragma once

// Linear Rec. 709 colour, and the sRGB transfer curve of IEC 61966-2-1.

#include <cmath>

#include "ludus/core/math.h"

namespace ludus {

[[nodiscard]] LUDUS_HD inline float luminance(const Vec3& color) {
    return 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b;
}

[[nodiscard]] LUDUS_HD inline float srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

[[nodiscard]] LUDUS_HD inline float linear_to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

}  // namespace ludus
