#pragma once

// Spectra, and their colours in linear Rec. 709 for the CIE 1931 standard observer.

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "ludus/core/math.h"

namespace ludus::spectra {

/// In nanometres.
inline constexpr int kFirstWavelength = 380;
inline constexpr int kWavelengthStep = 5;
inline constexpr std::size_t kSampleCount = 81;

using Spectrum = std::array<float, kSampleCount>;

/// From pairs of a wavelength and a value, by rising wavelength. It is linear between them, and 0 outside.
[[nodiscard]] Spectrum from_samples(std::span<const Vec2> samples);
/// Planck's law, scaled to a peak of 1.
[[nodiscard]] Spectrum blackbody(float kelvin);
/// A smooth spectrum whose reflected_color() is `color`, which may exceed 1: the one that pbrt-v4 would choose.
[[nodiscard]] Spectrum from_color(const Vec3& color);

/// The colour of a light of this spectrum, at a luminance of 1; black if none of it is visible.
[[nodiscard]] Vec3 emitted_color(const Spectrum& spectrum);
/// The colour of a surface under D65. A constant spectrum gives a grey of its value.
[[nodiscard]] Vec3 reflected_color(const Spectrum& spectrum);

/// The index of refraction or extinction of a glass or metal, by pbrt's name: "glass-BK7", "metal-Au-k".
[[nodiscard]] std::optional<Spectrum> named_spectrum(std::string_view name);
/// The emitted_color() of a standard illuminant, by pbrt's name: "stdillum-F2".
[[nodiscard]] std::optional<Vec3> named_illuminant(std::string_view name);

struct Conductor {
    Vec3 eta;
    Vec3 k;
    Vec3 reflectance;  ///< At normal incidence.
};

/// The RGB indices with which Fresnel's equations give the colour that the spectra reflect under D65: exactly at normal
/// incidence, and as nearly as can be at the other angles. The conductor lies under a medium of index `outside`, and
/// all indices are relative to air.
[[nodiscard]] Conductor fit_conductor(const Spectrum& eta, const Spectrum& k, float outside);

}  // namespace ludus::spectra
