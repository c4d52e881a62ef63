#pragma once

// A spectrum parameter in any of its spellings: RGB, XYZ, a blackbody, pairs, a name or a file.

#include "pbrt/description.h"
#include "spectra/spectrum.h"

namespace ludus::pbrt {

enum class ColorUse : std::uint8_t {
    Reflectance,  ///< At most 1.
    Coefficient,  ///< Of any size.
    Light,        ///< As in pbrt, RGB keeps its size and a spectrum is scaled to one nit.
};

/// In linear Rec. 709. `fallback` stands for a parameter that is absent or, with a warning, cannot be read.
[[nodiscard]] Vec3 read_color(const ImportJob& job, const Statement& statement, std::string_view name, ColorUse use,
                              const Vec3& fallback);

/// Nothing for a parameter that is absent or, with a warning, cannot be read.
[[nodiscard]] std::optional<spectra::Spectrum> read_spectrum(const ImportJob& job, const Statement& statement,
                                                             std::string_view name);

/// One index of refraction for all wavelengths.
[[nodiscard]] float read_ior(const ImportJob& job, const Statement& statement, std::string_view name);

/// A fit takes several times as long as all the rest of a material, and a scene's many materials share a few metals.
/// The key is the parameters as they are written.
using ConductorFits = std::unordered_map<std::string, spectra::Conductor>;

}  // namespace ludus::pbrt
