#pragma once

#include "ludus/import/scene_ir.h"

namespace ludus {

/// Reads a PLY file, gzip-compressed or not, without its colours, and with texture coordinates from the top left.
/// Throws a Failure. Several threads may each read a file at once.
[[nodiscard]] ir::Mesh read_ply_mesh(SourcePtr source, Diagnostics& log);

}  // namespace ludus
