#include "output/glb/bake.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <glm/exponential.hpp>

#include "ludus/core/color.h"
#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"

namespace ludus::glb {
namespace {

// The least side of an image that stands for several mappings at once.
constexpr std::uint32_t kUnitSquareSide = 1024;
constexpr std::size_t kRowsPerTask = 16;

/// The recipe's nodes that read texture coordinates.
std::vector<TextureNode> mapped_nodes(const Recipe& recipe) {
    std::vector<TextureNode> nodes = recipe.color;
    for (const Expression& scalar : recipe.scalars) nodes.insert(nodes.end(), scalar.begin(), scalar.end());
    std::erase_if(nodes,
                  [](const TextureNode& n) { return n.op != TextureOp::Image && n.op != TextureOp::Checkerboard; });
    return nodes;
}

/// KHR_texture_transform scales and then rotates, so its axes stay perpendicular.
bool is_expressible(const UvTransform& transform) {
    constexpr float kTolerance = 1e-5F;
    return std::abs(dot(transform[0], transform[1])) < kTolerance * length(transform[0]) * length(transform[1]);
}

bool same_mapping(const TextureNode& a, const TextureNode& b) {
    return a.op == b.op && a.uv_set == b.uv_set && a.uv_transform == b.uv_transform && a.wrap_u == b.wrap_u &&
           a.wrap_v == b.wrap_v;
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

/// Runs an expression. `leaf` gives the value of an image, or for a checkerboard 0 or 1.
template <class Leaf>
Vec3 evaluate(const Expression& expression, const Leaf& leaf) {
    std::array<Vec3, kMaxTextureStack> stack;
    Vec3* next = stack.data();
    for (const TextureNode& node : expression) {
        next -= operand_count(node.op);
        switch (node.op) {
            case TextureOp::Constant: next[0] = node.value; break;
            case TextureOp::Image: next[0] = leaf(node) * node.scale + node.bias; break;
            case TextureOp::Multiply: next[0] *= next[1]; break;
            case TextureOp::Mix: next[0] = mix(next[0], next[1], next[2]); break;
            case TextureOp::Checkerboard: next[0] = mix(next[0], next[1], leaf(node)); break;
            case TextureOp::Power: next[0] = pow(max(next[0], 0.0F), Vec3(node.exponent)); break;
        }
        ++next;
    }
    return stack[0];
}

std::size_t texel_index(float coordinate, std::uint32_t size, Wrap wrap) {
    if (wrap == Wrap::Repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::Mirror) coordinate = std::abs(coordinate - (2 * std::round(coordinate / 2)));
    const auto extent = static_cast<float>(size);
    return static_cast<std::size_t>(std::min(extent - 1, std::max(0.0F, coordinate * extent)));
}

/// The nearest texel, since a bake is at least as fine as its images.
Vec3 look_up(const TextureNode& node, const Vec2& uv, const ImageView& floats, bool is_encoded) {
    const auto [width, height, format] = floats.shape;
    const std::size_t texel = (texel_index(uv.y, height, node.wrap_v) * width) + texel_index(uv.x, width, node.wrap_u);
    const auto sample = [&, first = texel * format.channels](unsigned channel) {
        const float value = floats.samples<float>()[first + channel];
        if (!is_encoded || node.encoding == Encoding::Linear) return value;
        return node.encoding == Encoding::Srgb ? srgb_to_linear(value) : std::pow(value, node.exponent);
    };
    if (node.channel == Channel::Alpha) return Vec3(format.has_alpha() ? sample(format.channels - 1U) : 1);
    if (format.channels < 3) return Vec3(sample(0));
    if (node.channel == Channel::Rgb) return {sample(0), sample(1), sample(2)};
    if (node.channel == Channel::Mean) return Vec3((sample(0) + sample(1) + sample(2)) / 3);
    return Vec3(sample(std::to_underlying(node.channel) - std::to_underlying(Channel::Red)));
}

Image floats_of(const ImageView& image) { return to_float(image, Transfer::Linear, image.shape.format.channels); }

}  // namespace

ImageView image_of(const Bundle& bundle, Index image) {
    const ImageInfo& info = bundle.tables().images[image];
    const ImageLevel& level = bundle.tables().image_levels[info.first_level];
    return {{level.width, level.height, info.format}, bundle.pixels(level)};
}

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
    if (nodes.empty()) return {};
    Layout layout{.mapping = nodes[0], .exact = is_expressible(nodes[0].uv_transform)};
    for (const TextureNode& node : nodes) {
        layout.exact = layout.exact && same_mapping(node, nodes[0]);
        if (node.op != TextureOp::Image) continue;
        const ImageShape shape = image_of(bundle, node.image).shape;
        layout.width = std::max(layout.width, shape.width);
        layout.height = std::max(layout.height, shape.height);
    }
    if (!layout.exact) {
        return {{.uv_set = nodes[0].uv_set},
                std::max(layout.width, kUnitSquareSide),
                std::max(layout.height, kUnitSquareSide),
                false};
    }
    if (nodes[0].op == TextureOp::Image) return layout;
    // One period of a checkerboard is two cells each way.
    return {{.uv_set = nodes[0].uv_set, .filter = Filter::Nearest, .uv_transform = nodes[0].uv_transform / 2.0F}, 2, 2};
}

Image bake(const Bundle& bundle, const Recipe& recipe, const Layout& layout) {
    std::map<Index, Image> sources;
    for (const TextureNode& node : mapped_nodes(recipe)) {
        if (node.op == TextureOp::Image && !sources.contains(node.image))
            sources[node.image] = floats_of(image_of(bundle, node.image));
    }
    const auto pixel_at = [&](const Vec2& place) {
        const auto leaf = [&](const TextureNode& node) {
            const Vec2 own = node.op == TextureOp::Image ? place : 2.0F * place;
            const Vec2 uv = layout.exact ? own : node.uv_transform * Vec3(place, 1);
            if (node.op == TextureOp::Checkerboard) return Vec3(glm::mod(std::floor(uv.x) + std::floor(uv.y), 2.0F));
            return look_up(node, uv, sources.at(node.image).view(),
                           !bundle.tables().images[node.image].format.is_float());
        };
        Vec4 pixel(recipe.color.empty() ? Vec3(1) : evaluate(recipe.color, leaf), 1);
        for (glm::length_t c = 0; c < 4; ++c) {
            const Expression& scalar = recipe.scalars[static_cast<std::size_t>(c)];
            if (!scalar.empty()) pixel[c] = evaluate(scalar, leaf).x;
        }
        return pixel;
    };
    const std::uint16_t channels = recipe.scalars.back().empty() ? 3 : 4;
    Image linear({layout.width, layout.height, {SampleType::F32, channels}});
    parallel_ranges(layout.height, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin * layout.width; i < end * layout.width; ++i) {
            const Vec4 pixel =
                pixel_at((Vec2(i % layout.width, i / layout.width) + 0.5F) / Vec2(layout.width, layout.height));
            for (std::uint16_t c = 0; c < channels; ++c) linear.samples<float>()[(i * channels) + c] = pixel[c];
        }
    });
    return quantize(linear.view(), recipe.encoding == Encoding::Srgb ? Transfer::Srgb : Transfer::Linear,
                    SampleType::U8);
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
        stack.push_back(std::max({bound.r, bound.g, bound.b, 0.0F}));
    }
    return stack.back();
}

}  // namespace ludus::glb
