#pragma once

// The terrain that generated scenes are made of, and its text and bytes in the formats that several of them use.

#include <string>

#include "ludus/core/array.h"
#include "ludus/core/math.h"

namespace ludus::bench {

struct Vertex {
    Vec3 position;
    Vec3 normal;
    Vec2 uv;
};

/// Spans the unit square of the xz plane.
struct Grid {
    Array<Vertex> vertices;
    Array<Triangle> triangles;  ///< Two for each cell: (a, b, c) and (a, c, d).
};

[[nodiscard]] Grid make_grid(unsigned side);
/// A pbrt statement.
[[nodiscard]] std::string inline_shape(const Grid& grid);
[[nodiscard]] std::string binary_ply(const Grid& grid);

}  // namespace ludus::bench
