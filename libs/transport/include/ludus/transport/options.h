#pragma once

#include <cstdint>

namespace ludus::transport {

enum class PixelFilter : std::uint8_t {
    Box,
    Gaussian,  ///< σ is half a pixel, and the radius 1.5.
};

/// How direct light is estimated. All give the same picture in the limit.
enum class Estimator : std::uint8_t {
    Bsdf,       ///< Rays from the BSDF alone. Lights that no ray can hit are still sampled.
    Light,      ///< Light sampling alone. Specular lobes still follow their rays.
    Mis,        ///< Both, combined after Veach and Guibas (1995).
    Projected,  ///< Mis, with triangles sampled by projected solid angle (Peters 2021).
    Resampled,  ///< Projected, with the emitter resampled from several by its exact irradiance.
};

}  // namespace ludus::transport
