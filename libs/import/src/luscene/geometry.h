#pragma once

#include "ludus/core/json_reader.h"
#include "ludus/import/scene_ir.h"

namespace ludus::luscene {

/// How much geometry the objects so far have listed. The limits are the whole document's.
struct Totals {
    std::size_t positions = 0;
    std::size_t corners = 0;
};

struct ObjectGeometry {
    ir::Mesh mesh;
    DVec3 origin{0};  ///< Where the mesh's own origin is in the world.
};

/// Makes each of an object's polygons a fan with vertices of its own and a flat normal.
[[nodiscard]] ObjectGeometry read_geometry(JsonValue object, Totals& totals);

}  // namespace ludus::luscene
