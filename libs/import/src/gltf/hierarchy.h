#pragma once

#include "gltf/document.h"

namespace ludus::gltf {

struct Hierarchy {
    /// Where a node of the document is kept.
    struct Rows {
        Index in_scene = kNone;
        /// In `worlds`. A leaf of the scene has none, since most nodes of a large file are such, and its transform
        /// follows from its parent's.
        Index world = kNone;
    };

    const ir::Scene& scene;
    std::vector<Rows> rows;
    std::vector<Affine> worlds;
    std::vector<Index> shown;  ///< For each of the scene's nodes, the document's.

    /// Of any of the document's nodes: a joint may lie outside the scene.
    [[nodiscard]] Affine to_world(Index node) const;
};

/// Adds the nodes of `chosen`, or without one all nodes, to the scene, depth first. Refuses nodes that form no forest.
[[nodiscard]] Hierarchy read_hierarchy(const Document& document, const OptionalJson& chosen);

/// Scales, rotates by a quaternion (x, y, z, w) of any length, and translates. A zero quaternion does not rotate.
[[nodiscard]] Affine compose(const DVec3& translation, const glm::dvec4& rotation, const DVec3& scale);

/// `outer` after `inner`.
[[nodiscard]] inline Affine chain(const Affine& outer, const Affine& inner) { return outer * DMat4(inner); }

[[nodiscard]] bool is_finite(const Affine& transform);

}  // namespace ludus::gltf
