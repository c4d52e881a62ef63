#pragma once

// What the cook asks of decoded pixels.

#include "ludus/image/image.h"
#include "ludus/scene/light.h"

namespace ludus {

struct PixelRepairs {
    std::uint64_t non_finite = 0;
    std::uint64_t negative = 0;
};

/// Makes every sample of a floating-point image finite: +∞ becomes the largest finite sample, and NaN and −∞ become
/// 0. With `is_radiance`, so do negative samples. Returns how many samples changed.
PixelRepairs repair_pixels(Image& image, bool is_radiance);

/// The cosine-weighted integral of each channel over the northern half of a sky.
[[nodiscard]] Vec3 northern_irradiance(const ImageView& sky, SkyMapping mapping, Encoding encoding);

/// Whether the pixels are tangent-space normals, rather than heights or colours.
[[nodiscard]] bool holds_normals(const ImageView& image);

}  // namespace ludus
