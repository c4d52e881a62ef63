#pragma once

#include "ludus/scene/reference.h"
#include "obj/block.h"
#include "obj/growing_array.h"

namespace ludus::obj {

struct Vertex {
    Corner corner;
    Index previous;  ///< The last vertex before it that has its position.
};

/// Set in the first index of a triangle that continues the fan of the one before.
inline constexpr std::uint32_t kContinuesFan = 1U << 31U;

/// The vertices and triangles of faces that follow one another in the file and go into one mesh.
struct Run {
    Index first_vertex = 0;
    Index vertex_count = 0;
    std::size_t first_triangle = 0;
    std::size_t triangle_count = 0;
    bool may_repeat_vertices = false;
};

/// Turns faces into fans of triangles, and gives the equal corners of a run one vertex.
/// It needs no hashing: a table by position index holds each position's latest vertex, which nearly always matches.
class Welder {
public:
    /// An empty run at the end.
    [[nodiscard]] Run begin_run() const;
    /// Adds to the latest run. No corner's position index may be above `highest_position`.
    void add(std::span<const Face> faces, std::span<const Corner> corners, Index highest_position, Run& run);
    /// Frees what only add() needs.
    void finish() { latest_.release(); }

    GrowingArray<Vertex> vertices;  ///< From 1, so that zeroed memory means no vertex.
    GrowingArray<Triangle> triangles;

private:
    struct Latest {
        Index vertex;
        std::uint32_t uv;
        std::uint32_t normal;
    };

    GrowingArray<Latest> latest_;
};

}  // namespace ludus::obj
