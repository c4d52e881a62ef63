#include "bvh/binary_tree.h"

#include <new>

#include "embree_device.h"
#include "ludus/core/parallel.h"

namespace ludus::bvh {
namespace {

// What testing a triangle costs, in tests of a wide node. Either takes a warp one step.
constexpr float kTriangleCost = 1;

float half_area(const Bounds& bounds) {
    const Vec3 size = bounds.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

float cost_of(const BinaryNode& node, std::uint32_t children) {
    if (node.primitive != kNone) return half_area(node.bounds) * kTriangleCost;
    return static_cast<const Branch&>(node).costs[children - 1];
}

std::span<const Primitive> primitives_of(void* user) { return *static_cast<std::span<const Primitive>*>(user); }

template <class Record>
Record* allocate(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(Record), alignof(Record))) Record;
}

void* create_branch(RTCThreadLocalAllocator allocator, unsigned /*children*/, void* /*user*/) {
    return allocate<Branch>(allocator);
}

void* create_leaf(RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* item, std::size_t /*count*/, void* user) {
    auto* leaf = allocate<BinaryNode>(allocator);
    const bool is_copy = (primitives_of(user)[item->primID].part_and_flags & Primitive::kCopy) != 0;
    *leaf = {{{item->lower_x, item->lower_y, item->lower_z}, {item->upper_x, item->upper_y, item->upper_z}},
             item->primID,
             is_copy ? kLeafSize + 1 : 1};
    return leaf;
}

/// Embree calls this once the children are whole, so the costs are found bottom-up and in parallel as the tree is
/// built.
void finish_branch(void* node, void** children, unsigned /*count*/, void* /*user*/) {
    auto& branch = *static_cast<Branch*>(node);
    const auto& left = *static_cast<const BinaryNode*>(children[0]);
    const auto& right = *static_cast<const BinaryNode*>(children[1]);
    branch.children = {&left, &right};
    branch.bounds = left.bounds;
    branch.bounds.grow(right.bounds);
    branch.weight = std::min(left.weight + right.weight, kLeafSize + 1);

    std::array<float, kWidth> spread{};
    for (std::uint32_t count = 2; count <= kWidth; ++count) {
        for (std::uint32_t share = 1; share < count; ++share) {
            const float cost = cost_of(left, share) + cost_of(right, count - share);
            if (share > 1 && cost >= spread[count - 1]) continue;
            spread[count - 1] = cost;
            branch.left_shares[count - 1] = static_cast<std::uint8_t>(share);
        }
    }
    const float as_node = half_area(branch.bounds) + spread.back();
    const float as_leaf = half_area(branch.bounds) * kTriangleCost * static_cast<float>(branch.weight);
    branch.is_leaf = branch.weight <= kLeafSize && as_leaf <= as_node;
    branch.costs[0] = branch.is_leaf ? as_leaf : as_node;
    for (std::size_t i = 1; i < branch.costs.size(); ++i) {
        branch.costs[i] = std::min(spread[i], branch.costs[0]);
        if (branch.costs[0] < spread[i]) branch.left_shares[i] = 0;
    }
}

/// The boxes of a primitive's two sides of a plane. A copy is cut as its box.
void split_primitive(const RTCBuildPrimitive* item, unsigned dimension, float position, RTCBounds* left,
                     RTCBounds* right, void* user) {
    const Primitive& primitive = primitives_of(user)[item->primID];
    const Bounds whole{{item->lower_x, item->lower_y, item->lower_z}, {item->upper_x, item->upper_y, item->upper_z}};
    const auto axis = static_cast<int>(dimension);
    const std::array<Vec3, 3> corners{primitive.a, primitive.b, primitive.c};
    std::array<Bounds, 2> sides;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3& from = corners[i];
        const Vec3& to = corners[(i + 1) % 3];
        if (from[axis] <= position) sides[0].grow(from);
        if (from[axis] >= position) sides[1].grow(from);
        if ((from[axis] < position) == (to[axis] < position)) continue;
        const Vec3 crossing = from + (to - from) * ((position - from[axis]) / (to[axis] - from[axis]));
        for (Bounds& side : sides) side.grow(crossing);
    }
    const Vec3 rounding = (abs(primitive.a) + abs(primitive.b) + abs(primitive.c)) * 0x1p-22F;
    for (Bounds& side : sides) {
        if (side.empty() || (primitive.part_and_flags & Primitive::kCopy) != 0) side = whole;
        side = {clamp(side.lower - rounding, whole.lower, whole.upper),
                clamp(side.upper + rounding, whole.lower, whole.upper)};
    }
    sides[0].upper[axis] = std::max(sides[0].lower[axis], std::min(sides[0].upper[axis], position));
    sides[1].lower[axis] = std::min(sides[1].upper[axis], std::max(sides[1].lower[axis], position));
    const auto to_embree = [](const Bounds& b) {
        return RTCBounds{b.lower.x, b.lower.y, b.lower.z, 0, b.upper.x, b.upper.y, b.upper.z, 0};
    };
    *left = to_embree(sides[0]);
    *right = to_embree(sides[1]);
}

}  // namespace

BinaryTree::BinaryTree(RTCDevice device, std::span<const Primitive> primitives, std::span<const Bounds> bounds,
                       bool split_triangles)
    : memory_(rtcNewBVH(device), rtcReleaseBVH) {
    constexpr std::size_t kGrain = 65536;
    std::vector<RTCBuildPrimitive> items(bounds.size() + (split_triangles ? bounds.size() / 3 : 0));
    parallel_ranges(bounds.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto& [lower, upper] = bounds[i];
            items[i] = {lower.x, lower.y, lower.z, 0, upper.x, upper.y, upper.z, static_cast<unsigned>(i)};
        }
    });
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = split_triangles ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxDepth = 128;
    arguments.maxLeafSize = 1;
    arguments.bvh = memory_.get();
    arguments.primitives = items.data();
    arguments.primitiveCount = bounds.size();
    arguments.primitiveArrayCapacity = items.size();
    arguments.createNode = create_branch;
    arguments.setNodeChildren = finish_branch;
    arguments.setNodeBounds = [](void*, const RTCBounds**, unsigned, void*) {};
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = split_primitive;
    arguments.userPtr = &primitives;
    root_ = static_cast<const BinaryNode*>(rtcBuildBVH(&arguments));
    check_embree(device);
}

}  // namespace ludus::bvh
