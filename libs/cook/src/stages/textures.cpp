#include <algorithm>

#include <fmt/format.h>

#include "stages/stages.h"

namespace ludus {
namespace {

template <class Visit>
void for_each_root(ir::Scene& scene, const Visit& visit) {
    for (Material& material : scene.materials) for_each_texture(material, visit);
    for (ir::DoubtfulBump& bump : scene.doubtful_bumps) visit(bump.as_normal_map.texture);
}

bool is_unreadable(const CookJob& job, const TextureNode& node) {
    return node.op == TextureOp::Image && (node.image == kNone || !job.images[node.image].is_readable());
}

Channel settled_channel(Channel channel, bool is_opaque) {
    if (channel == Channel::AlphaOrMean) return is_opaque ? Channel::Mean : Channel::Alpha;
    if (channel == Channel::AlphaOrRed) return is_opaque ? Channel::Red : Channel::Alpha;
    return channel;
}

}  // namespace

void drop_unused_textures(CookJob& job) {
    std::vector<TextureNode>& textures = job.scene.textures;
    std::vector<bool> used(textures.size());
    for_each_root(job.scene, [&](Index root) {
        if (root != kNone) std::fill_n(used.begin() + (root + 1 - textures[root].length), textures[root].length, true);
    });
    const std::vector<Index> moved = compact(textures, used);
    for_each_root(job.scene, [&](Index& root) { follow(root, moved); });
}

void drop_unused_images(CookJob& job) {
    ir::Scene& scene = job.scene;
    const auto for_each_reference = [&](const auto& visit) {
        for (TextureNode& node : scene.textures) visit(node.image);
        for (Light& light : scene.lights) visit(light.image);
    };
    std::vector<bool> used(scene.images.size());
    for_each_reference([&](Index image) {
        if (image != kNone) used[image] = true;
    });
    const std::vector<Index> moved = compact(scene.images, used);
    for_each_reference([&](Index& image) { follow(image, moved); });
}

void settle_bumps(CookJob& job) {
    ir::Scene& scene = job.scene;
    for (const ir::DoubtfulBump& bump : std::exchange(scene.doubtful_bumps, {})) {
        const Index image =
            bump.as_normal_map.texture == kNone ? kNone : scene.textures[bump.as_normal_map.texture].image;
        if (image == kNone || !job.images[image].holds_normals) continue;
        Material& material = scene.materials[bump.material];
        material.bump = Material{}.bump;
        if (material.normal_map.texture == kNone) material.normal_map = bump.as_normal_map;
        job.log.info(
            code::kNormalMapDetected, scene.images[image].origin,
            fmt::format("the bump map '{}' holds normals, and is used as a normal map", scene.images[image].name));
    }
}

void settle_textures(CookJob& job) {
    // A constant would tilt the whole surface.
    for (Material& material : job.scene.materials) {
        for (NormalMap* map : {&material.normal_map, &material.coat.normal_map}) {
            if (map->texture != kNone && is_unreadable(job, job.scene.textures[map->texture])) *map = {};
        }
    }
    for (TextureNode& node : job.scene.textures) {
        if (is_unreadable(job, node)) {
            node = {.value = node.value * node.scale + node.bias};
        } else if (node.op == TextureOp::Image) {
            node.channel = settled_channel(node.channel, job.images[node.image].is_opaque);
        }
    }
}

}  // namespace ludus
