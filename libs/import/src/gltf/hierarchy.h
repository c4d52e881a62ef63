#pragma once

#include "gltf/document.h"
#include "ludus/scene/animation/transform.h"

namespace ludus::gltf {

using animation::chain;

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

/// Each node's, or kNone. Refuses a node that has two.
[[nodiscard]] std::vector<Index> find_parents(const Table& nodes);

/// A node's transform, in the form that the document gives.
struct StatedTransform {
    std::optional<Affine> matrix;
    animation::Trs trs;          ///< The identity if there is a matrix.
    bool is_projective = false;  ///< The matrix had a last row other than 0 0 0 1.

    [[nodiscard]] Affine to_parent() const { return matrix ? *matrix : to_affine(trs); }
};

[[nodiscard]] StatedTransform stated_transform(JsonValue node);

[[nodiscard]] bool is_finite(const Affine& transform);

}  // namespace ludus::gltf
