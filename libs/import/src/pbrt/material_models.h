#pragma once

#include "pbrt/textures.h"

namespace ludus::pbrt {

/// The model and parameters of a material of pbrt-v4 or pbrt-v3, without its names. Of a mix, only the amount is read.
[[nodiscard]] Material read_material(const ImportJob& job, Textures& textures, ConductorFits& conductors,
                                     const Statement& statement);

}  // namespace ludus::pbrt
