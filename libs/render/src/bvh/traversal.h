#pragma once

// Builds for the host too, where tests hold it against Embree.

#include <bit>

#include "bvh/instructions.h"
#include "bvh/wide_bvh.h"
#include "ludus/transport/surface.h"

namespace ludus::bvh {

/// Siblings that are still to be visited: nodes if a bit from kFirstNodeBit up is set, and else primitives.
struct alignas(8) Group {
    Index first;
    std::uint32_t mask;  ///< For nodes, the lowest byte says which places hold inner children.

    [[nodiscard]] LUDUS_HD bool has_nodes() const { return mask >= 1U << kFirstNodeBit; }
};

/// Apart from the Traversal, so that a GPU keeps the rest in registers.
using Stack = std::array<Group, kStackSize>;

/// What a scene asks of traversal. Leaving out what it does not ask saves registers.
enum class Needs : std::uint8_t { Triangles, Everything };

/// One ray's way through the tree, a step at a time, so that a GPU thread can take up a new ray as soon as it is done.
template <Needs kNeeds>
class Traversal {
public:
    LUDUS_HD Traversal(const transport::SceneView& scene, const TreeView& tree, Stack& stack)
        : scene_(scene), tree_(tree), stack_(stack) {}

    /// With `any_hit`, the first hit ends it.
    LUDUS_HD void start(const transport::Ray& ray, bool any_hit) {
        ray_ = ray;
        any_hit_ = any_hit;
        hit_ = {.distance = ray.length};
        depth_ = 0;
        copy_depth_ = kNone;
        enter(tree_.root, ray.origin, ray.direction);
    }

    /// Returns false when it is done.
    LUDUS_HD bool step() {
        if (primitives_.mask == 0 && !nodes_.has_nodes()) {
            if (kNeeds == Needs::Everything && depth_ == copy_depth_) leave_copy();
            if (depth_ == 0) return false;
            const Group group = stack_[--depth_];
            if (kNeeds == Needs::Everything && !group.has_nodes()) {
                primitives_ = group;
            } else {
                nodes_ = group;
            }
        }
        if (primitives_.mask == 0) visit_node();
        if (primitives_.mask != 0) visit_primitive();
        return !(any_hit_ && hit_.found());
    }

    [[nodiscard]] LUDUS_HD transport::Hit hit() const { return hit_.found() ? hit_ : transport::Hit{}; }

private:
    LUDUS_HD void aim(const Vec3& origin, const Vec3& direction) {
        const auto inverse = [](float x) { return 1 / std::copysign(std::max(std::abs(x), 1e-20F), x); };
        origin_ = origin;
        direction_ = direction;
        inverse_ = {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
        octant_ = (inverse_.x > 0 ? 1U : 0U) | (inverse_.y > 0 ? 2U : 0U) | (inverse_.z > 0 ? 4U : 0U);
    }

    LUDUS_HD void enter(Index root, const Vec3& origin, const Vec3& direction) {
        aim(origin, direction);
        nodes_ = {root, 1U << 31U};
        primitives_ = {0, 0};
    }

    LUDUS_HD void enter_copy(Index index) {
        if (nodes_.has_nodes()) stack_[depth_++] = nodes_;
        if (primitives_.mask != 0) stack_[depth_++] = primitives_;
        copy_depth_ = depth_;
        copy_ = index;
        const Copy copy = load(tree_.copies[index]);
        enter(copy.root, transport::apply(copy.to_object, ray_.origin), Mat3(copy.to_object) * ray_.direction);
    }

    LUDUS_HD void leave_copy() {
        copy_depth_ = kNone;
        aim(ray_.origin, ray_.direction);
    }

    LUDUS_HD void visit_node() {
        const std::uint32_t bit = highest_bit(nodes_.mask);
        const std::uint32_t place = (bit - kFirstNodeBit) ^ octant_;
        const Node node = load(tree_.nodes[nodes_.first + count_bits(nodes_.mask & ((1U << place) - 1))]);
        nodes_.mask ^= 1U << bit;
        if (nodes_.has_nodes()) stack_[depth_++] = nodes_;
        const std::uint32_t hits = test_children(node);
        constexpr std::uint32_t kPrimitiveBits = (1U << kFirstNodeBit) - 1;
        nodes_ = {node.first_child, (hits & ~kPrimitiveBits) | (node.scales_and_inner >> 24U)};
        primitives_ = {node.first_primitive, hits & kPrimitiveBits};
    }

    /// The slab test in the node's own grid: one multiply-add for each plane.
    [[nodiscard]] LUDUS_HD std::uint32_t test_children(const Node& node) const {
        const auto scale = [&](std::uint32_t axis) {
            return std::bit_cast<float>(((node.scales_and_inner >> (8 * axis)) & 0xFFU) << 23U);
        };
        const Vec3 step = Vec3(scale(0), scale(1), scale(2)) * inverse_;
        const Vec3 base = (node.origin - origin_) * inverse_ - step * kByteBias;
        std::uint32_t hits = 0;
#ifdef __CUDA_ARCH__
#pragma unroll  // Else the node would be indexed, and so kept in memory.
#endif
        for (std::size_t half = 0; half < 2; ++half) {
            // Inner children have the two highest bits of their position set. Their lowest three go into ray order.
            const std::uint32_t bits = node.hit_bits[half];
            const std::uint32_t inner = ((bits & (bits << 1U)) >> 4U) & 0x01010101U;
            const std::uint32_t positions = bits ^ (inner * octant_);
            const std::uint32_t patterns = (bits >> 5U) & 0x07070707U;
            for (std::uint32_t i = 0; i < 4; ++i) {
                Vec3 near;
                Vec3 far;
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    const int c = static_cast<int>(axis);
                    const bool forward = inverse_[c] > 0;
                    const std::uint32_t lower = node.lower[axis][half];
                    const std::uint32_t upper = node.upper[axis][half];
                    near[c] = biased_byte(forward ? lower : upper, i) * step[c] + base[c];
                    far[c] = biased_byte(forward ? upper : lower, i) * step[c] + base[c];
                }
                if (overlap(near, far, hit_.distance)) hits |= byte_of(patterns, i) << (byte_of(positions, i) & 31U);
            }
        }
        return hits;
    }

    /// The arithmetic is spelled out, so that swapping the ends changes only the sign.
    [[nodiscard]] LUDUS_HD float side(const Vec3& from, const Vec3& to) const {
        const Vec3 along = to - from;
        const Vec3 middle = to + from;
        const auto minor = [&](int i, int j) { return std::fma(middle[i], along[j], -(middle[j] * along[i])); };
        return std::fma(minor(1, 2), direction_.x, std::fma(minor(2, 0), direction_.y, minor(0, 1) * direction_.z));
    }

    /// Tests the ray's side of each edge by its Plücker product. The two triangles of an edge get exactly opposite
    /// values, so no ray slips between them.
    LUDUS_HD void visit_primitive() {
        const std::uint32_t bit = highest_bit(primitives_.mask);
        primitives_.mask ^= 1U << bit;
        const Primitive primitive = load(tree_.primitives[primitives_.first + bit]);
        if (kNeeds == Needs::Everything && (primitive.part_and_flags & Primitive::kCopy) != 0) {
            enter_copy(primitive.index);
            return;
        }
        const Vec3 a = primitive.a - origin_;
        const Vec3 b = primitive.b - origin_;
        const Vec3 c = primitive.c - origin_;
        const Vec3 sides(side(b, c), side(c, a), side(a, b));
        if (fminf(sides.x, fminf(sides.y, sides.z)) < 0 && fmaxf(sides.x, fmaxf(sides.y, sides.z)) > 0) return;
        const Vec3 normal = cross(primitive.b - primitive.a, primitive.c - primitive.a);
        const float inverse = 1 / dot(normal, direction_);
        const float distance = dot(normal, a) * inverse;
        const float sum = sides.x + sides.y + sides.z;
        if (!transport::is_between(distance, 0, hit_.distance) || sum == 0) return;
        const Vec2 weights = Vec2(sides.y, sides.z) / sum;

        transport::TriangleRef where{primitive.instance, primitive.part_and_flags & Primitive::kPartMask,
                                     primitive.index};
        if (kNeeds == Needs::Everything) {
            if (copy_depth_ != kNone) {
                where.instance = tree_.copies[copy_].instance;
                where.part += tree_.copies[copy_].first_part;
            }
            if ((primitive.part_and_flags & Primitive::kCutout) != 0 &&
                !cutout_stops(scene_, ray_.noise, where, weights))
                return;
        }
        const bool culled = ray_.from_camera() && (primitive.part_and_flags & Primitive::kCulled) != 0;
        const bool from_behind = (inverse > 0) != ((primitive.part_and_flags & Primitive::kMirrored) != 0);
        if (!(culled && from_behind)) hit_ = {where, weights, distance};
    }

    const transport::SceneView& scene_;
    const TreeView& tree_;
    Stack& stack_;
    transport::Ray ray_;
    transport::Hit hit_;
    Vec3 origin_{0};  ///< This and the next three are in the space of the tree that is being walked.
    Vec3 direction_{0};
    Vec3 inverse_{0};
    std::uint32_t octant_ = 0;
    Group nodes_{};
    Group primitives_{};
    std::uint32_t depth_ = 0;
    std::uint32_t copy_depth_ = kNone;  ///< The stack's depth on entering the copy that the ray is in.
    Index copy_ = 0;
    bool any_hit_ = false;
};

/// A tracer, as transport/ray.h describes.
template <Needs kNeeds>
struct Tracer {
    const transport::SceneView& scene;
    const TreeView& tree;

    [[nodiscard]] LUDUS_HD transport::Hit trace(const transport::Ray& ray, bool any_hit) const {
        Stack stack;
        Traversal<kNeeds> traversal(scene, tree, stack);
        for (traversal.start(ray, any_hit); traversal.step();) {
        }
        return traversal.hit();
    }
    [[nodiscard]] LUDUS_HD transport::Hit intersect(const transport::Ray& ray) const { return trace(ray, false); }
    [[nodiscard]] LUDUS_HD bool occluded(const transport::Ray& ray) const { return trace(ray, true).found(); }
};

}  // namespace ludus::bvh
