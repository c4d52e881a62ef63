#pragma once

#include "ludus/render/picture.h"

namespace ludus {

/// Loads Open Image Denoise, which is large, and so is loaded only here and by denoise().
[[nodiscard]] Result<> load_denoiser();

/// Replaces the colour with Open Image Denoise's guess, guided by the albedo and normal layers if the picture has them.
/// The result is biased, and can no longer be merged.
[[nodiscard]] Result<> denoise(Picture& picture);

}  // namespace ludus
