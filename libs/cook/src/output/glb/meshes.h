#pragma once

#include "output/glb/textures.h"

namespace ludus::glb {

/// Adds a mesh for each object that is placed, with its materials. Returns the mesh of each object, or kNone.
[[nodiscard]] std::vector<Index> add_meshes(Asset& asset, Textures& textures, Progress& progress);

}  // namespace ludus::glb
