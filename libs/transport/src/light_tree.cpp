// Builds the light tree from the top. A node's emitters start as one cluster, and the cluster whose bounds say least
// about it is halved until there are eight.

#include <algorithm>

#include "ludus/transport/light/emitter.h"
#include "stages.h"

namespace ludus::transport {
namespace {

struct Item {
    Bounds bounds;
    Vec3 normal;
    float spread;
    float intensity;  ///< Where it is greatest.
    Index emitter;
    bool two_sided;
};

// Too little is safe, since the BSDF's rays find whatever light sampling neglects.
float mean_pattern(const SceneView& scene, const Emitter& emitter) {
    constexpr std::uint32_t kSamples = 16;
    constexpr float kLeast = 1e-3F;
    float sum = 0;
    for (std::uint32_t i = 0; i < kSamples; ++i) {
        const auto u = Sampler(0, i).next<2>();
        sum += mean_of(emission_pattern(scene, emitter.where, sample_barycentric({u[0], u[1]})));
    }
    return std::max(kLeast, sum / kSamples);
}

Item describe(const SceneView& scene, const Emitter& emitter, Index index) {
    constexpr float kAllDirections = 2;
    Item item{{}, emitter.normal, 0, mean_of(emitter.radiance) * emitter.area, index, emitter.two_sided};
    const auto reach = [&](const Vec3& extent) {
        item.bounds = {emitter.position - extent, emitter.position + extent};
    };
    switch (emitter.kind) {
        case EmitterKind::Triangle:
            for (const Vec3& offset : {Vec3(0), emitter.edge1, emitter.edge2})
                item.bounds.grow(emitter.position + offset);
            if (emitter.varies) item.intensity *= mean_pattern(scene, emitter);
            break;
        case EmitterKind::Disk: {
            const Vec3 sines = 1.0F - emitter.normal * emitter.normal;
            reach(Vec3(safe_sqrt(sines.x), safe_sqrt(sines.y), safe_sqrt(sines.z)) * emitter.radius);
            break;
        }
        case EmitterKind::Sphere:
            reach(Vec3(emitter.radius));
            item.spread = kAllDirections;
            break;
        case EmitterKind::Punctual: {
            const Light& light = scene.punctual_lights[emitter.where.triangle];
            reach(Vec3(0));
            item.intensity = mean_of(emitter.radiance);
            item.spread = light.kind == LightKind::Spot ? std::max(0.0F, -std::cos(light.outer_angle)) : kAllDirections;
        }
    }
    return item;
}

struct Cluster {
    std::span<Item> items;
    Bounds bounds;
    Bounds centres;
    Bounds normals;
    Vec3 axis{0};
    float intensity = 0;

    explicit Cluster(std::span<Item> members) : items(members) {
        for (const Item& item : items) {
            bounds.grow(item.bounds);
            centres.grow(item.bounds.centre());
            normals.grow(item.normal);
            axis += item.normal;
            intensity += item.intensity;
        }
        axis = normalize_or(axis, items.front().normal);
    }

    [[nodiscard]] float vagueness() const { return items.size() > 1 ? intensity * length(bounds.size()) : -1; }

    /// Cuts in the middle of the widest extent, of the centres or of the normals.
    [[nodiscard]] std::size_t partition() const {
        constexpr float kNormalWeight = 0.3F;
        const bool by_normal = kNormalWeight * max_of(normals.size()) * max_of(bounds.size()) > max_of(centres.size());
        const Bounds& range = by_normal ? normals : centres;
        int widest = 0;
        for (int i = 1; i < 3; ++i) widest = range.size()[i] > range.size()[widest] ? i : widest;
        const auto upper = std::ranges::partition(items, [&](const Item& item) {
            return (by_normal ? item.normal : item.bounds.centre())[widest] < range.centre()[widest];
        });
        return upper.empty() || upper.size() == items.size() ? items.size() / 2 : items.size() - upper.size();
    }
};

std::vector<Cluster> divide(std::span<Item> items) {
    std::vector<Cluster> clusters{Cluster(items)};
    while (clusters.size() < std::min<std::size_t>(kLightTreeWidth, items.size())) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::vagueness);
        const std::size_t cut = worst.partition();
        const Cluster upper(worst.items.subspan(cut));
        worst = Cluster(worst.items.first(cut));
        clusters.push_back(upper);
    }
    return clusters;
}

void set_lane(LightTreeNode& node, std::size_t lane, const Cluster& cluster, std::span<const Emitter> emitters) {
    const Vec3 centre = cluster.bounds.centre();
    for (int i = 0; i < 3; ++i) {
        node.centre[static_cast<std::size_t>(i)][lane] = centre[i];
        node.axis[static_cast<std::size_t>(i)][lane] = cluster.axis[i];
    }
    node.radius[lane] = 0.5F * length(cluster.bounds.size());
    node.intensity[lane] = cluster.intensity;
    node.back[lane] = 1;
    for (const Item& item : cluster.items) {
        const Emitter& emitter = emitters[item.emitter];
        const float slack = length(item.normal - cluster.axis);
        // The emitter's plane, and so the side that it lights, is known exactly. Only its tilt from the axis adds
        // doubt.
        const float depth = std::abs(dot(emitter.position - centre, cluster.axis));
        node.depth[lane] = std::max(node.depth[lane], depth);
        node.spread[lane] = std::max(node.spread[lane], item.spread + slack);
        if (item.two_sided) node.back[lane] = -1;
    }
}

}  // namespace

std::vector<LightTreeNode> build_light_tree(const SceneView& scene, std::span<Emitter> emitters) {
    std::vector<Item> items;
    for (Index i = 0; i < emitters.size(); ++i) {
        const Item item = describe(scene, emitters[i], i);
        if (is_positive_finite(item.intensity)) items.push_back(item);
    }
    if (items.empty()) return {};

    std::vector<LightTreeNode> nodes(1);
    std::vector<std::span<Item>> members{items};
    for (Index index = 0; index < nodes.size(); ++index) {
        for (const Cluster& cluster : divide(members[index])) {
            const std::uint32_t lane = nodes[index].count++;
            const Index slot = index * kLightTreeWidth + lane;
            set_lane(nodes[index], lane, cluster, emitters);
            if (cluster.items.size() == 1) {
                nodes[index].child[lane] = cluster.items.front().emitter | LightTreeNode::kLeaf;
                emitters[cluster.items.front().emitter].tree_slot = slot;
            } else {
                nodes[index].child[lane] = static_cast<Index>(nodes.size());
                nodes.push_back({.parent_slot = slot});
                members.push_back(cluster.items);
            }
        }
    }
    return nodes;
}

}  // namespace ludus::transport
