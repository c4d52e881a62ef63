#pragma once

#include "ludus/import/scene_ir.h"
#include "obj/welder.h"

namespace ludus::obj {

/// A mesh whose corners carry smoothing groups, and the vertices that it was made from.
struct SmoothMesh {
    ir::Mesh* mesh;
    std::span<const Vertex> vertices;
};

/// Gives each vertex the area-weighted normal of the faces that share its v index and its smoothing group.
/// The cook could not: a group reaches across materials and so across meshes, and two groups may meet in one mesh.
void smooth_normals(std::span<const SmoothMesh> meshes);

}  // namespace ludus::obj
