#pragma once

#include "pbrt/materials.h"
#include "pbrt/media.h"

namespace ludus::pbrt {

/// What shapes refer to.
struct Library {
    Textures& textures;
    Materials& materials;
    Media& media;
};

/// Builds the meshes, objects and placements, and uses up the description's geometry.
/// `world` takes pbrt's coordinates to ours.
void add_shapes(const ImportJob& job, Description& description, const Library& library, const Affine& world);

}  // namespace ludus::pbrt
