// From a binary tree to a wide one, a level at a time and each level in parallel.

#include <bit>

#include "bvh/binary_tree.h"
#include "bvh/tree.h"
#include "ludus/core/parallel.h"

namespace ludus::bvh {
namespace {

using Children = std::array<const BinaryNode*, kWidth>;

const Branch& as_branch(const BinaryNode& node) { return static_cast<const Branch&>(node); }

bool is_leaf(const BinaryNode& node) { return node.primitive != kNone || as_branch(node).is_leaf; }

std::uint32_t leaf_size(const BinaryNode& node) { return node.primitive != kNone ? 1 : node.weight; }

// NOLINTNEXTLINE(misc-no-recursion): `most` shrinks with every level.
void gather(const BinaryNode& node, std::uint32_t most, Children& children, std::size_t& count) {
    const std::uint32_t left = node.primitive != kNone ? 0 : as_branch(node).left_shares[most - 1];
    if (left == 0) {
        children[count++] = &node;
        return;
    }
    gather(*as_branch(node).children[0], left, children, count);
    gather(*as_branch(node).children[1], most - left, children, count);
}

/// Greedily gives each child the free place that lies most its way.
Children arrange(const BinaryNode& parent) {
    Children loose{};
    std::size_t count = 0;
    gather(parent, kWidth, loose, count);
    std::array<float, std::size_t{kWidth} * kWidth> fits{};
    const std::span<float> used = std::span(fits).first(count * kWidth);
    for (std::size_t i = 0; i < used.size(); ++i) {
        const Vec3 offset = loose[i / kWidth]->bounds.centre() - parent.bounds.centre();
        used[i] = dot(offset, Bounds{Vec3(-1), Vec3(1)}.corner(i % kWidth));
    }
    Children placed{};
    for (std::size_t done = 0; done < count; ++done) {
        const auto best = static_cast<std::size_t>(std::ranges::max_element(used) - used.begin());
        placed[best % kWidth] = loose[best / kWidth];
        for (std::size_t i = 0; i < kWidth; ++i)
            fits[best / kWidth * kWidth + i] = fits[i * kWidth + best % kWidth] = -kInfinity;
    }
    return placed;
}

void set_byte(ChildBytes& bytes, std::uint32_t place, std::uint32_t value) {
    bytes[place / 4] |= value << (8 * (place % 4));
}

void quantize(Node& node, const Bounds& bounds, const Children& children) {
    // Boxes grow by this part of a step, which covers the rounding that kByteBias brings.
    constexpr float kMargin = 1.0F / 64;
    for (int axis = 0; axis < 3; ++axis) {
        int exponent = 0;
        std::frexp(std::max(bounds.size()[axis], 1e-30F) / 254, &exponent);
        const float step = std::ldexp(1.0F, exponent);
        node.scales_and_inner |= (std::bit_cast<std::uint32_t>(step) >> 23U) << (8 * axis);
        node.origin[axis] = bounds.lower[axis] - 2 * kMargin * step;
        const auto to_byte = [](float steps) { return static_cast<std::uint32_t>(std::clamp(steps, 0.0F, 255.0F)); };
        for (std::uint32_t place = 0; place < kWidth; ++place) {
            if (children[place] == nullptr) continue;
            const Bounds& box = children[place]->bounds;
            const auto side = static_cast<std::size_t>(axis);
            set_byte(node.lower[side], place,
                     to_byte(std::floor((box.lower[axis] - node.origin[axis]) / step - kMargin)));
            set_byte(node.upper[side], place,
                     to_byte(std::ceil((box.upper[axis] - node.origin[axis]) / step + kMargin)));
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): a leaf has at most three primitives.
void copy_leaf(const BinaryNode& node, std::span<const Primitive> primitives, Primitive*& out) {
    if (node.primitive != kNone) {
        *out++ = primitives[node.primitive];
        return;
    }
    for (const BinaryNode* child : as_branch(node).children) copy_leaf(*child, primitives, out);
}

/// Fills a node whose first child and primitive are set, and lists its inner children in `next`.
void fill(Node& node, const Children& children, std::span<const Primitive> primitives, Primitive* out,
          const BinaryNode** next) {
    const Primitive* first = out;
    for (std::uint32_t place = 0; place < kWidth; ++place) {
        const BinaryNode* child = children[place];
        if (child == nullptr) continue;
        if (is_leaf(*child)) {
            set_byte(node.hit_bits, place,
                     (((1U << leaf_size(*child)) - 1) << 5U) | static_cast<std::uint32_t>(out - first));
            copy_leaf(*child, primitives, out);
        } else {
            set_byte(node.hit_bits, place, (1U << 5U) | (kFirstNodeBit + place));
            node.scales_and_inner |= 1U << (24 + place);
            *next++ = child;
        }
    }
}

}  // namespace

std::uint32_t append_collapsed(const BinaryNode& root, std::span<const Primitive> primitives, Tree& tree) {
    constexpr std::size_t kGrain = 512;
    std::uint32_t depth = 0;
    for (std::vector<const BinaryNode*> level{&root}; !level.empty(); ++depth) {
        std::vector<Children> children(level.size());
        std::vector<glm::uvec2> starts(level.size() + 1, glm::uvec2(0));  // Of inner children and of primitives.
        parallel_ranges(level.size(), kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                children[i] = arrange(*level[i]);
                for (const BinaryNode* child : children[i]) {
                    if (child != nullptr)
                        starts[i + 1] += is_leaf(*child) ? glm::uvec2(0, leaf_size(*child)) : glm::uvec2(1, 0);
                }
            }
        });
        for (std::size_t i = 0; i < level.size(); ++i) starts[i + 1] += starts[i];

        const std::size_t first_node = tree.nodes.size();
        const auto first_primitive = static_cast<Index>(tree.primitives.size());
        tree.nodes.resize(first_node + level.size());
        tree.primitives.resize(first_primitive + starts.back().y);
        std::vector<const BinaryNode*> next(starts.back().x);
        parallel_ranges(level.size(), kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                Node& node = tree.nodes[first_node + i];
                node.first_child = static_cast<Index>(tree.nodes.size()) + starts[i].x;
                node.first_primitive = first_primitive + starts[i].y;
                quantize(node, level[i]->bounds, children[i]);
                fill(node, children[i], primitives, tree.primitives.data() + node.first_primitive,
                     next.data() + starts[i].x);
            }
        });
        level = std::move(next);
    }
    return depth;
}

}  // namespace ludus::bvh
