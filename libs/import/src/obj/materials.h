#pragma once

#include "obj/mtl.h"
#include "reader.h"

namespace ludus::obj {

/// What a material's conversion needs to know of the meshes that have it.
struct MaterialUse {
    bool has_vertex_colors = false;
    std::function<float()> uv_length;  ///< The mean world length of one unit of texture coordinates.
};

/// Adds a material and its textures to the scene. docs/formats/obj.md gives the rules.
void add_material(const ImportJob& job, std::string_view name, const MtlMaterial& mtl, const MaterialUse& use);

}  // namespace ludus::obj
