#pragma once

// Builds for the host too, where tests hold it against Embree.

#include <bit>

#include "bvh/wide_bvh.h"
#include "ludus/transport/surface.h"

namespace ludus::bvh {

LUDUS_HD inline std::uint32_t highest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(mask);
#else
    return 31 - static_cast<std::uint32_t>(std::countl_zero(mask));
#endif
}

LUDUS_HD inline std::uint32_t count_bits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return static_cast<std::uint32_t>(std::popcount(mask));
#endif
}

/// Byte `i` of a word plus kByteBias. Placing it in a float's mantissa is one instruction at full rate, where a
/// conversion runs at an eighth of that.
inline constexpr float kByteBias = 32768;
LUDUS_HD inline float biased_byte(std::uint32_t word, std::uint32_t i) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(__byte_perm(word, 0x47000000U, 0x7404U | (i << 4U)));
#else
    return kByteBias + static_cast<float>((word >> (8 * i)) & 0xFFU);
#endif
}

/// A copy of a record through the read-only cache, sixteen bytes at a time.
template <class Record>
LUDUS_HD Record load(const Record& record) {
#ifdef __CUDA_ARCH__
    std::array<uint4, sizeof(Record) / sizeof(uint4)> words;
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = __ldg(reinterpret_cast<const uint4*>(&record) + i);
    Record copy;
    memcpy(&copy, &words, sizeof(Record));
    return copy;
#else
    return record;
#endif
}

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
#ifdef EXP_ALL_PRIMS
        while (primitives_.mask != 0) {
            visit_primitive();
        }
#else
        if (primitives_.mask != 0) visit_primitive();
#endif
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
        for (std::size_t half = 0; half < 2; ++half) {
            // Inner children have the two highest bits of their position set. Their lowest three go into ray order.
            const std::uint32_t bits = node.hit_bits[half];
            const std::uint32_t inner = ((bits & (bits << 1U)) >> 4U) & 0x01010101U;
            const std::uint32_t positions = bits ^ (inner * octant_);
            const std::uint32_t patterns = (bits >> 5U) & 0x07070707U;
            for (std::uint32_t i = 0; i < 4; ++i) {
                float near = 0;
                float far = hit_.distance;
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    const int c = static_cast<int>(axis);
                    const bool forward = inverse_[c] > 0;
                    const std::uint32_t lower = node.lower[axis][half];
                    const std::uint32_t upper = node.upper[axis][half];
                    near = fmaxf(near, biased_byte(forward ? lower : upper, i) * step[c] + base[c]);
                    far = fminf(far, biased_byte(forward ? upper : lower, i) * step[c] + base[c]);
                }
                // The slack covers the rounding of the distances, which could otherwise lose a flat box.
                constexpr float kSlack = 1 + 0x1p-21F;
                if (near <= far * kSlack) hits |= ((patterns >> (8 * i)) & 0xFFU) << ((positions >> (8 * i)) & 31U);
            }
        }
        return hits;
    }

    /// Möller and Trumbore's test, arranged so that the distance comes from the triangle's own normal.
    LUDUS_HD void visit_primitive() {
        const std::uint32_t bit = highest_bit(primitives_.mask);
        primitives_.mask ^= 1U << bit;
        const Primitive primitive = load(tree_.primitives[primitives_.first + bit]);
        if (kNeeds == Needs::Everything && (primitive.part_and_flags & Primitive::kCopy) != 0) {
            enter_copy(primitive.index);
            return;
        }
        const Vec3 normal = cross(primitive.edge1, primitive.edge2);
        const Vec3 offset = primitive.corner - origin_;
        const Vec3 swept = cross(offset, direction_);
        const float inverse = 1 / dot(normal, direction_);
        const Vec2 weights(dot(swept, primitive.edge2) * inverse, -dot(swept, primitive.edge1) * inverse);
        const float distance = dot(normal, offset) * inverse;
        if (!(weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1 && distance > 0 &&
              distance < hit_.distance))
            return;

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
        const bool culled = ray_.from_camera && (primitive.part_and_flags & Primitive::kCulled) != 0;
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
