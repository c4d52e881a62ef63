#pragma once

// Picks one of many emitters in proportion to an estimate of what it gives a receiver, after Conty Estevez and Kulla,
// "Importance Sampling of Many Lights with Adaptive Tree Splitting", 2018. The tree is eight wide, and its bounds on
// the cosines are linear, so that a level costs one square root and a few dozen vector operations.

#include "ludus/transport/scene_view.h"

namespace ludus::transport {

/// Running sums of the importances of a node's clusters. A cluster has none only if it cannot light the receiver.
LUDUS_HD inline LightTreeNode::Lanes<float> cumulative_importance(const LightTreeNode& node, const Receiver& receiver) {
    constexpr float kBlur = 0.1F;  // Anything from 0.03 to 0.3 gives the same noise.
    const Vec3& p = receiver.position;
    const Vec3& n = receiver.normal;
    const Vec3& m = receiver.mirror;
    const float any_side = n == Vec3(0) ? 1 : 0;
    LightTreeNode::Lanes<float> sums{};
#ifndef __CUDACC__
#pragma GCC unroll 1  // Unrolled, it would no longer become one vector.
#endif
    for (std::uint32_t i = 0; i < kLightTreeWidth; ++i) {
#ifdef __CUDA_ARCH__
        if (i >= node.count) break;
#endif
        const float x = p.x - node.centre[0][i];
        const float y = p.y - node.centre[1][i];
        const float z = p.z - node.centre[2][i];
        const float radius = node.radius[i];
        const float inverse = 1 / std::sqrt(x * x + y * y + z * z + 0.25F * radius * radius + 1e-30F);
        const float ahead = x * node.axis[0][i] + y * node.axis[1][i] + z * node.axis[2][i];
        const float reach = std::max(ahead, ahead * node.back[i]) + node.depth[i] + node.spread[i] * radius;
        const float emitted = saturate(reach * inverse + node.spread[i]);
        const float received = saturate((radius - x * n.x - y * n.y - z * n.z) * inverse + any_side);
        const float size = square(radius * inverse);
        const float gap = 1 - 0.125F * size + (x * m.x + y * m.y + z * m.z) * inverse;
        sums[i] = node.intensity[i] * emitted * receiver.response(received, gap, kBlur * size) * inverse * inverse;
    }
    for (std::uint32_t i = 1; i < kLightTreeWidth; ++i) sums[i] += sums[i - 1];
    return sums;
}

/// The sums before and up to a lane. Selecting, where indexing would do, keeps the sums in a GPU's registers.
LUDUS_HD inline Vec2 lane_interval(const LightTreeNode::Lanes<float>& sums, std::uint32_t lane) {
    Vec2 interval(0, sums[0]);
    for (std::uint32_t i = 1; i < kLightTreeWidth; ++i) interval = i == lane ? Vec2(sums[i - 1], sums[i]) : interval;
    return interval;
}

struct EmitterChoice {
    Index emitter = kNone;
    float probability = 1;
};

/// Leaves `u` stretched to [0, 1) again.
LUDUS_HD inline EmitterChoice choose_emitter(const SceneView& scene, const Receiver& receiver, float& u) {
    float probability = 1;
    for (Index index = 0;;) {
        const LightTreeNode& node = scene.light_tree[index];
        const LightTreeNode::Lanes<float> sums = cumulative_importance(node, receiver);
        const float mark = u * sums.back();
        if (!(mark < sums.back())) return {};
        std::uint32_t lane = 0;
        for (const float sum : sums) lane += sum <= mark ? 1 : 0;
        const Vec2 interval = lane_interval(sums, lane);
        probability *= (interval.y - interval.x) / sums.back();
        u = below_one((mark - interval.x) / (interval.y - interval.x));
        index = node.child[lane];
        if ((index & LightTreeNode::kLeaf) != 0) return {index & ~LightTreeNode::kLeaf, probability};
    }
}

/// With which choose_emitter() gives this one.
LUDUS_HD inline float emitter_probability(const SceneView& scene, const Receiver& receiver, const Emitter& emitter) {
    float probability = emitter.tree_slot == kNone ? 0 : 1;
    for (Index slot = emitter.tree_slot; slot != kNone;) {
        const LightTreeNode& node = scene.light_tree[slot / kLightTreeWidth];
        const LightTreeNode::Lanes<float> sums = cumulative_importance(node, receiver);
        if (!is_positive_finite(sums.back())) return 0;
        const Vec2 interval = lane_interval(sums, slot % kLightTreeWidth);
        probability *= (interval.y - interval.x) / sums.back();
        slot = node.parent_slot;
    }
    return probability;
}

}  // namespace ludus::transport
