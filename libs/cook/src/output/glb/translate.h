#pragma once

#include "ludus/import/scene_ir.h"
#include "output/glb/asset.h"

namespace ludus::glb {

/// The bundle's materials, each as the nearest that glTF has, with the textures that they need. What differs is
/// reported. A DiffuseTransmission one is MetallicRoughness with that extension, whose factor is in `mix.amount`.
[[nodiscard]] ir::Scene translate_materials(Asset& asset);

}  // namespace ludus::glb
