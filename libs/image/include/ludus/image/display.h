#pragma once

// From radiance to a picture for a screen.

#include "ludus/image/image.h"

namespace ludus {

/// `authored` if that shows the picture well, and else the power of two times it that does.
[[nodiscard]] float readable_exposure(const Image& color, float authored);

/// 8-bit sRGB. Exposed values up to 0.8 are kept as they are, and brighter ones roll off towards white.
[[nodiscard]] Image to_display(const Image& color, float exposure);

}  // namespace ludus
