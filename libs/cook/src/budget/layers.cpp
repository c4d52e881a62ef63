#include "budget/layers.h"

#include <algorithm>
#include <numbers>

namespace ludus::budget {

Layer layer_of(const Plan& plan, const Material& material, Index texture, bool holds_normals) {
    const std::span<const TextureNode> nodes = expression_of(plan.job.scene.textures, texture);
    if (nodes.empty()) return {};
    Expression mapped;
    std::ranges::copy_if(nodes, std::back_inserter(mapped), is_mapped);
    const TextureLayout layout = shared_layout(mapped, true, [&](Index image) { return plan.job.images[image].shape; });
    const TextureNode& mapping = layout.mapping;
    Layer layer{.baked = {nodes.begin(), nodes.end()},
                .reader = {.op = TextureOp::Image,
                           .uv_set = mapping.uv_set,
                           .filter = mapping.filter,
                           .wrap_u = mapping.wrap_u,
                           .wrap_v = mapping.wrap_v,
                           .uv_transform = mapping.uv_transform},
                .width = layout.width,
                .height = layout.height};
    if (!layout.exact) {
        plan.warn(code::kTextureApproximated, material,
                  "has a texture with several mappings, which is baked for coordinates from 0 to 1 and repeated");
        return layer;
    }
    layer.baked = in_own_space(std::move(layer.baked));
    if (nodes.size() == 1 && !holds_normals) {
        layer.reader.scale = std::exchange(layer.baked[0].scale, Vec3(1));
        layer.reader.bias = std::exchange(layer.baked[0].bias, Vec3(0));
    }
    return layer;
}

std::string content_key(const Layer& layer) {
    return static_cast<char>(layer.baked.size()) + std::string(as_text(bytes_of(layer.baked)));
}

std::vector<Index> images_of(std::initializer_list<const Layer*> layers) {
    std::vector<Index> images;
    for (const Layer* layer : layers) {
        for (const TextureNode& node : layer->baked) {
            if (node.op == TextureOp::Image && !std::ranges::contains(images, node.image)) images.push_back(node.image);
        }
    }
    return images;
}

Index read_layer(ir::Scene& scene, const Layer& layer, Index map, Channel channel, Encoding encoding) {
    if (layer.empty()) return kNone;
    TextureNode node = layer.reader;
    node.image = map;
    node.channel = channel;
    node.encoding = encoding;
    return scene.add_texture(node);
}

// Expressions have no sum, but a mix by a half is a mean: 1 − x² − y² is that of 1 − 2x² and 1 − 2y², and each of
// those is a product of two reads, (1 − √2 x)(1 + √2 x). The first node alone gives (x, y, 1), which is near enough
// for a reader that takes one image a parameter.
Index read_normals(ir::Scene& scene, const Layer& layer, Index map) {
    if (layer.empty()) return kNone;
    constexpr float kRoot2 = std::numbers::sqrt2_v<float>;
    const auto read = [&](Channel channel, const Vec3& scale, const Vec3& bias) {
        Layer scaled{layer.baked, layer.reader};
        scaled.reader.scale = scale;
        scaled.reader.bias = bias;
        return read_layer(scene, scaled, map, channel, Encoding::Linear);
    };
    const auto constant = [&](const Vec3& value) { return scene.add_texture({.value = value}); };
    const auto mix = [&](std::initializer_list<Index> abc) { return scene.add_texture({.op = TextureOp::Mix}, abc); };
    const auto one_less_twice_the_square = [&](Channel channel) {
        return scene.add_texture({.op = TextureOp::Multiply}, {read(channel, Vec3(-2 * kRoot2), Vec3(1 + kRoot2)),
                                                               read(channel, Vec3(2 * kRoot2), Vec3(1 - kRoot2))});
    };
    const Index z_squared =
        mix({one_less_twice_the_square(Channel::Red), one_less_twice_the_square(Channel::Green), constant(Vec3(0.5F))});
    const Index z = scene.add_texture({.op = TextureOp::Power, .exponent = 0.5F}, {z_squared});
    const Index encoded_z = mix({constant(Vec3(0.5F)), constant(Vec3(1)), z});
    return mix({read(Channel::Rgb, {1, 1, 0}, {0, 0, 1}), encoded_z, constant({0, 0, 1})});
}

}  // namespace ludus::budget
