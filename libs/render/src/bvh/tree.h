#pragma once

#include <vector>

#include "bvh/wide_bvh.h"
#include "ludus/core/array.h"
#include "ludus/transport/prepared_scene.h"

namespace ludus::bvh {

/// The trees of a scene's prototypes and of its top level, in one set of tables.
struct Tree {
    Array<Node> nodes;
    Array<Primitive> primitives;
    std::vector<Copy> copies;
    Index root = 0;

    [[nodiscard]] TreeView view() const { return {nodes, primitives, copies, root}; }
};

/// With `split_triangles`, a long triangle may lie in several leaves: a slower build and faster rays.
[[nodiscard]] Tree build_tree(const transport::PreparedScene& scene, bool split_triangles);

}  // namespace ludus::bvh
