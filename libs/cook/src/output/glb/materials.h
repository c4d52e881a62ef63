#pragma once

#include "ludus/import/scene_ir.h"
#include "output/glb/textures.h"

namespace ludus::glb {

/// A material of the asset, and the attributes that glTF asks of the primitives that have it.
struct WrittenMaterial {
    Index index = kNone;
    unsigned uv_sets = 0;
    bool needs_tangents = false;
};

/// Adds one of the `translated` materials, with the medium inside it, if any, as its volume.
[[nodiscard]] WrittenMaterial add_material(const ir::Scene& translated, const Material& material, Index medium,
                                           Asset& asset, Textures& textures);

}  // namespace ludus::glb
