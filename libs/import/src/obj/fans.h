#pragma once

#include "ludus/import/scene_ir.h"
#include "obj/welder.h"

namespace ludus::obj {

/// Gives a mesh, which has its positions, the triangles of its runs, with `base` taken from each index.
/// The welder made a fan of each polygon before its shape was known; concave ones are split anew here.
void triangulate_runs(std::span<const Run> runs, const Welder& welder, Index base, ir::Mesh& mesh);

}  // namespace ludus::obj
