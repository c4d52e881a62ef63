#pragma once

#include "ludus/core/progress.h"
#include "ludus/import/scene_ir.h"
#include "ply/header.h"

namespace ludus::ply {

/// All that we take from a PLY file.
struct Model {
    ir::Mesh mesh;    ///< Empty if the file has no faces.
    DVec3 origin{0};  ///< What the positions are relative to.
    std::vector<TextureFile> textures;
    Array<Index> triangle_textures;  ///< Indexes `textures`, unchecked. Empty if all triangles show the first.
};

enum class Use : std::uint8_t {
    Shape,  ///< A mesh of another file's scene, which places it and gives it its material.
    Scene,  ///< A scene of its own, with its own origin and textures.
};

[[nodiscard]] Model read_model(SourcePtr source, Use use, Diagnostics& log, Progress& progress);

}  // namespace ludus::ply
