#pragma once

#include "ludus/import/scene_ir.h"

namespace ludus {

/// Reads a PLY file, gzip-compressed or not, with texture coordinates turned to a top-left origin.
/// Throws a Failure. Several threads may each read a file at once.
[[nodiscard]] ir::Mesh read_ply_mesh(SourcePtr source, Diagnostics& log);

}  // namespace ludus
