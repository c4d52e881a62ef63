#pragma once

#include "ludus/image/image.h"

namespace ludus {

/// Whether integer colour samples are sRGB-encoded. Alpha and floating-point samples are always linear.
enum class Transfer : std::uint8_t { Linear, Srgb };

/// Converts to linear 32-bit floats with 1 to 4 channels: grey spreads to RGB, RGB falls to its mean, a missing
/// alpha is 1.
[[nodiscard]] Image to_float(const ImageView& image, Transfer transfer, std::uint16_t channels);

/// Converts linear 32-bit floats to 8 or 16 bits, clamped and rounded to nearest.
[[nodiscard]] Image quantize(const ImageView& image, Transfer transfer, SampleType type);

/// Whether the image has no alpha, or an alpha of 1 everywhere.
[[nodiscard]] bool is_opaque(const ImageView& image);

}  // namespace ludus
