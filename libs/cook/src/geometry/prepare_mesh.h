#pragma once

#include "ludus/import/scene_ir.h"

namespace ludus {

/// What the materials that a mesh is drawn with ask of it.
struct MeshNeeds {
    bool tangents = false;
    std::uint8_t tangent_uv_set = 0;
    bool bump = false;
};

/// Makes a mesh fit for the bundle: repairs it, generates the normals and tangents that it lacks, and compacts it.
/// It may be left with no triangle. Several threads may each prepare a mesh at once.
void prepare_mesh(ir::Mesh& mesh, const MeshNeeds& needs, Diagnostics& log);

}  // namespace ludus
