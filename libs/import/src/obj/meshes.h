#pragma once

// The last stage: a model's plans become meshes.

#include "ludus/import/scene_ir.h"
#include "obj/model.h"

namespace ludus::obj {

struct Geometry {
    std::vector<ir::Mesh> meshes;  ///< One for each plan.
    std::vector<DVec3> origins;    ///< For each group, what was subtracted from its positions.
};

/// Frees each of the model's arrays as soon as it is used up.
[[nodiscard]] Geometry build_meshes(Model& model, const std::string& file, Diagnostics& log, Progress& progress);

}  // namespace ludus::obj
