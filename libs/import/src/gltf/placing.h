#pragma once

#include "gltf/meshes.h"

namespace ludus::gltf {

/// Adds what the scene's nodes hold: placements of meshes, lights and cameras.
void place_nodes(Document& document, Buffers& buffers, const Hierarchy& hierarchy, Meshes& meshes);

}  // namespace ludus::gltf
