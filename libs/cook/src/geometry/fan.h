#pragma once

#include <span>
#include <utility>
#include <vector>

#include "ludus/core/math.h"
#include "ludus/scene/reference.h"

namespace ludus {

/// One of the corners that meet at a vertex.
struct FanCorner {
    Index next;      ///< The vertex that follows it in its triangle.
    Index previous;  ///< The vertex that comes before it.
    int sign;        ///< 1, or −1 where the texture is mirrored, or 0 where the texture has no area.
    Vec3 tangent;
};

/// Gives corners MikkTSpace's frames. Those that reach each other across shared edges, without the texture changing
/// its handedness, form a group and share one. A corner whose texture has no area joins a neighbour.
class FanGrouper {
public:
    /// Uses up the corners of one vertex, and returns a frame for each, or only one if they all share it.
    /// A frame is all zero if no corner gives a direction.
    std::span<const Vec4> frames(std::span<FanCorner> fan);

private:
    Index root(Index corner);
    void join(std::span<FanCorner> fan, Index a, Index b);
    void join_neighbours(std::span<FanCorner> fan);

    std::vector<Index> parents_;
    std::vector<std::pair<Index, Index>> by_next_;
    std::vector<Vec4> frames_;
};

}  // namespace ludus
