#pragma once

#include "ludus/core/result.h"
#include "ludus/image/image.h"

namespace ludus {

/// Means over all pixels and the three channels, in linear light.
struct ImageError {
    double mse = 0;
    double relative_mse = 0;  ///< Of (image − reference)² / (reference² + 0.01).
    double nrmse = 0;         ///< The root of the MSE over the reference's root mean square.
    double mean_ratio = 1;    ///< The image's mean over the reference's.
};

/// Integer images count as sRGB. Refuses images of different sizes, and values that are not finite.
[[nodiscard]] Result<ImageError> compare_images(const ImageView& image, const ImageView& reference);

/// Each pixel's relative error as 8-bit false colour, from black for none to white for 100% and more.
[[nodiscard]] Result<Image> error_map(const ImageView& image, const ImageView& reference);

}  // namespace ludus
