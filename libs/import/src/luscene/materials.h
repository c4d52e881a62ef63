#pragma once

#include "ludus/core/json_reader.h"
#include "ludus/import/scene_ir.h"

namespace ludus::luscene {

/// Adds an element of "materials" to the scene, after the two lobes that a mix needs, and returns its index.
Index add_material(JsonValue source, ir::Scene& scene);

}  // namespace ludus::luscene
