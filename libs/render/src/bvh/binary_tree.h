#pragma once

// The binary tree that a wide one is collapsed from. Embree's builder makes it.

#include <memory>

#include <embree4/rtcore.h>

#include "bvh/wide_bvh.h"
#include "ludus/core/array.h"

namespace ludus::bvh {

struct BinaryNode {
    Bounds bounds;
    Index primitive = kNone;  ///< kNone for a Branch.
    /// How many triangles lie below. A copy counts as more than fit in a leaf, so that it never shares one.
    std::uint32_t weight = 0;
};

/// Holds the cheapest ways to collapse its subtree, by the surface area heuristic (Ylitie et al., section 3).
struct Branch : BinaryNode {
    std::array<const BinaryNode*, 2> children{};
    std::array<float, kWidth - 1> costs{};  ///< Of the subtree as at most 1, 2... children of a wide node.
    /// For at most 1, 2... children: how many of them go to the left, or 0 if it is best as one.
    std::array<std::uint8_t, kWidth> left_shares{};
    bool is_leaf = false;  ///< Whether, as one child, it is best as a leaf.
};

class BinaryTree {
public:
    /// `bounds` has a box for each primitive, and must not be empty.
    BinaryTree(RTCDevice device, std::span<const Primitive> primitives, std::span<const Bounds> bounds,
               bool split_triangles);

    [[nodiscard]] const BinaryNode& root() const { return *root_; }

private:
    std::unique_ptr<RTCBVHTy, decltype(&rtcReleaseBVH)> memory_;
    const BinaryNode* root_ = nullptr;
};

struct Tree;

/// Appends the wide tree for a binary one. Returns its depth; its root is the first node that it appended.
std::uint32_t append_collapsed(const BinaryNode& root, std::span<const Primitive> primitives, Tree& tree);

}  // namespace ludus::bvh
