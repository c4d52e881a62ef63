#pragma once

// The tree that GPUs trace: Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed
// Wide BVHs", 2017. A node holds eight children in 80 bytes, their boxes rounded outwards to a grid of its own.

#include <array>
#include <span>

#include "ludus/transport/scene_view.h"

namespace ludus::bvh {

inline constexpr std::uint32_t kWidth = 8;
inline constexpr std::uint32_t kLeafSize = 3;
/// Entries on a traversal's stack: one for each level of the two trees, and two for entering a copy.
inline constexpr std::uint32_t kStackSize = 48;
/// In a mask of hits, the bits below this are primitives and the rest are nodes.
inline constexpr std::uint32_t kFirstNodeBit = kWidth * kLeafSize;

/// A byte for each child, the first in the lowest bits.
using ChildBytes = std::array<std::uint32_t, 2>;

/// A child's place says where it lies in its parent: bits 0 to 2 are set towards +x, +y and +z. A ray then finds the
/// order of the children from the signs of its direction alone.
struct alignas(16) Node {
    Vec3 origin{0};
    std::uint32_t scales_and_inner =
        0;  ///< The float exponents of the grid's three steps, then a bit for each inner child.
    Index first_child = 0;
    Index first_primitive = 0;
    /// The bits that a hit on the child sets: three bits of pattern above five of position. 0 for no child.
    ChildBytes hit_bits{};
    std::array<ChildBytes, 3> lower{};
    std::array<ChildBytes, 3> upper{};
};

/// A triangle, or a copy of a prototype.
struct alignas(16) Primitive {
    static constexpr std::uint32_t kCutout = 1U << 31U;
    static constexpr std::uint32_t kCulled = 1U << 30U;
    static constexpr std::uint32_t kMirrored = 1U << 29U;  ///< Its front is the clockwise side.
    static constexpr std::uint32_t kCopy = 1U << 28U;
    static constexpr std::uint32_t kPartMask = kCopy - 1;

    Vec3 a{0};
    Index index = 0;  ///< Of the triangle in its mesh, or of the copy.
    Vec3 b{0};
    std::uint32_t part_and_flags = 0;  ///< In a prototype, the part counts from the object's first.
    Vec3 c{0};
    Index instance = kNone;
};

struct alignas(16) Copy {
    transport::Transform to_object{1};
    Index root = 0;
    Index instance = 0;
    Index first_part = 0;
};

struct TreeView {
    std::span<const Node> nodes;
    std::span<const Primitive> primitives;
    std::span<const Copy> copies;
    Index root = 0;
};

static_assert(sizeof(Node) == 80 && sizeof(Primitive) == 48);

}  // namespace ludus::bvh
