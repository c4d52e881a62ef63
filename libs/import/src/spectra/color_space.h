#pragma once

#include <optional>
#include <string_view>

#include "ludus/core/math.h"

namespace ludus::spectra {

/// Linear RGB spaces. All have the white of D65 but ACES 2065-1, whose white is near D60.
enum class ColorSpace : std::uint8_t { Rec709, DisplayP3, Rec2020, Aces };

/// By pbrt's names.
[[nodiscard]] std::optional<ColorSpace> color_space_named(std::string_view name);

/// The same CIE XYZ in linear Rec. 709. A colour outside its gamut has a negative channel.
[[nodiscard]] Vec3 to_rec709(const Vec3& color, ColorSpace space);
[[nodiscard]] Vec3 xyz_to_rec709(const DVec3& xyz);
/// The colour of chromaticity (x, y) and luminance 1.
[[nodiscard]] Vec3 chromaticity_to_rec709(const Vec2& xy);

}  // namespace ludus::spectra
