#pragma once

#include "ludus/import/scene_ir.h"
#include "ply/body.h"

namespace ludus::ply {

/// What a PLY file says of its faces, before they are triangles. All but the corners may be empty.
struct Faces {
    std::size_t count = 0;
    Lists corners;
    Lists uvs{.holds_floats = true};  ///< Two for each corner.
    Array<Vec4> colors;
    Array<float> textures;  ///< Which of the header's texture files each face shows.
    Lists strips;
};

/// Gives `mesh`, which has its vertices, the triangles of the faces and strips. If faces have colours or texture
/// coordinates, each corner gets a vertex of its own. Returns each triangle's texture, or nothing if faces name none.
[[nodiscard]] Array<Index> add_faces(Faces faces, ir::Mesh& mesh, Diagnostics& log);

}  // namespace ludus::ply
