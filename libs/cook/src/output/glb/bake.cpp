#include "output/glb/bake.h"

#include <algorithm>
#include <cmath>

#include "fill_image.h"
#include "output/image_of.h"

namespace ludus::glb {
namespace {

/// The recipe's nodes that read texture coordinates.
std::vector<TextureNode> mapped_nodes(const Recipe& recipe) {
    std::vector<TextureNode> nodes = recipe.color;
    for (const Expression& scalar : recipe.scalars) nodes.insert(nodes.end(), scalar.begin(), scalar.end());
    std::erase_if(nodes, std::not_fn(is_mapped));
    return nodes;
}

/// KHR_texture_transform scales and then rotates, so its axes stay perpendicular.
bool is_expressible(const UvTransform& transform) {
    constexpr float kTolerance = 1e-5F;
    return std::abs(dot(transform[0], transform[1])) < kTolerance * length(transform[0]) * length(transform[1]);
}

/// Whether `channel` of the image, as it is stored, gives the expression's values.
bool holds(const Expression& expression, Channel channel, Encoding encoding, const TextureNode& lead,
           PixelFormat format) {
    if (expression.empty()) return true;
    const TextureNode& node = expression.back();
    if (node.op == TextureOp::Constant) return channel == Channel::Alpha && !format.has_alpha() && node.value.x == 1;
    const bool any_channel = format.channels < 3 && channel != Channel::Alpha && node.channel != Channel::Alpha;
    return node.op == TextureOp::Image && node.image == lead.image && (any_channel || node.channel == channel) &&
           node.encoding == encoding && node.scale == Vec3(1) && node.bias == Vec3(0);
}

Image floats_of(const ImageView& image) { return to_float(image, Transfer::Linear, image.shape.format.channels); }

}  // namespace

Index ready_image(const Bundle& bundle, const Recipe& recipe) {
    const std::vector<TextureNode> nodes = mapped_nodes(recipe);
    if (nodes.empty() || nodes[0].op != TextureOp::Image || !layout_of(bundle, recipe).exact) return kNone;
    const TextureNode& lead = nodes[0];
    const PixelFormat format = bundle.tables().images[lead.image].format;
    constexpr std::array kChannels{Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha};
    bool ready = !format.is_float() && holds(recipe.color, Channel::Rgb, recipe.encoding, lead, format);
    for (std::size_t i = 0; i < kChannels.size(); ++i) {
        ready = ready && holds(recipe.scalars[i], kChannels[i], Encoding::Linear, lead, format);
    }
    return ready ? lead.image : kNone;
}

Layout layout_of(const Bundle& bundle, const Recipe& recipe) {
    const std::vector<TextureNode> nodes = mapped_nodes(recipe);
    return shared_layout(nodes, nodes.empty() || is_expressible(nodes[0].uv_transform),
                         [&](Index image) { return image_of(bundle, image).shape; });
}

Image bake(const Bundle& bundle, const Recipe& recipe, const Layout& layout) {
    const auto sampler = [&](const Expression& expression) {
        return TextureSampler(layout.exact ? in_own_space(expression) : expression,
                              [&](const TextureNode& node) { return image_of(bundle, node.image); });
    };
    const TextureSampler color = sampler(recipe.color);
    const auto& [red, green, blue, alpha] = recipe.scalars;
    const std::array scalars{sampler(red), sampler(green), sampler(blue), sampler(alpha)};
    const auto pixel_at = [&](const Vec2& place) {
        Vec4 pixel(color(place), 1);
        for (std::size_t c = 0; c < scalars.size(); ++c) {
            if (!recipe.scalars[c].empty()) pixel[static_cast<glm::length_t>(c)] = scalars[c](place).x;
        }
        return pixel;
    };
    const Transfer transfer = recipe.encoding == Encoding::Srgb ? Transfer::Srgb : Transfer::Linear;
    if (!alpha.empty()) return fill_image(layout.width, layout.height, transfer, pixel_at);
    return fill_image(layout.width, layout.height, transfer, [&](const Vec2& place) { return Vec3(pixel_at(place)); });
}

float upper_bound(const Bundle& bundle, const Expression& expression) {
    std::vector<float> stack;
    for (const TextureNode& node : expression) {
        const auto operands = stack.end() - operand_count(node.op);
        Vec3 bound = node.value;
        if (node.op == TextureOp::Image) {
            const ImageView image = image_of(bundle, node.image);
            const float peak = image.shape.format.is_float() ? std::ranges::max(floats_of(image).samples<float>()) : 1;
            bound = max(node.scale * peak, 0.0F) + node.bias;
        } else if (node.op == TextureOp::Power) {
            bound = Vec3(std::pow(operands[0], node.exponent));
        } else if (node.op != TextureOp::Constant) {
            bound =
                Vec3(node.op == TextureOp::Multiply ? operands[0] * operands[1] : std::max(operands[0], operands[1]));
        }
        stack.erase(operands, stack.end());
        stack.push_back(std::max(largest(bound), 0.0F));
    }
    return stack.back();
}

}  // namespace ludus::glb
