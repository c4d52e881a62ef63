#include "texture_sampler.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <glm/exponential.hpp>

#include "ludus/core/color.h"

namespace ludus {
namespace {

// The least side of an image that stands for several mappings at once.
constexpr std::uint32_t kUnitSquareSide = 1024;
// One period of a checkerboard is two cells each way.
constexpr float kCheckerPeriod = 2;

bool same_mapping(const TextureNode& a, const TextureNode& b) {
    return a.op == b.op && a.uv_set == b.uv_set && a.uv_transform == b.uv_transform && a.wrap_u == b.wrap_u &&
           a.wrap_v == b.wrap_v;
}

std::vector<float> decoding_table(const TextureNode& node, PixelFormat format) {
    if (format.is_float()) return {};
    std::vector<float> table(std::size_t{1} << (8 * format.sample_bytes()));
    for (std::size_t code = 0; code < table.size(); ++code) {
        float& value = table[code] = static_cast<float>(code) / static_cast<float>(table.size() - 1);
        if (node.encoding == Encoding::Srgb) value = srgb_to_linear(value);
        if (node.encoding == Encoding::Gamma) value = std::pow(value, node.exponent);
    }
    return table;
}

bool is_on_border(float coordinate, Wrap wrap) { return wrap == Wrap::Black && (coordinate < 0 || coordinate > 1); }

std::size_t texel_index(float coordinate, std::uint32_t size, Wrap wrap) {
    if (wrap == Wrap::Repeat) coordinate -= std::floor(coordinate);
    if (wrap == Wrap::Mirror) coordinate = std::abs(coordinate - (2 * std::round(coordinate / 2)));
    const auto extent = static_cast<float>(size);
    return static_cast<std::uint32_t>(std::min(extent - 1, std::max(0.0F, coordinate * extent)));
}

}  // namespace

TextureLayout shared_layout(std::span<const TextureNode> nodes, bool allowed,
                            const std::function<ImageShape(Index)>& shape_of) {
    if (nodes.empty()) return {};
    TextureLayout layout{.mapping = nodes[0], .exact = allowed};
    for (const TextureNode& node : nodes) {
        layout.exact = layout.exact && same_mapping(node, nodes[0]);
        if (node.op != TextureOp::Image) continue;
        const ImageShape shape = shape_of(node.image);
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
    const UvTransform one_period = nodes[0].uv_transform / kCheckerPeriod;
    return {{.uv_set = nodes[0].uv_set, .filter = Filter::Nearest, .uv_transform = one_period}, 2, 2};
}

Expression in_own_space(Expression expression) {
    for (TextureNode& node : expression) {
        node.uv_set = 0;
        node.filter = Filter::Linear;
        node.wrap_u = node.wrap_v = Wrap::Clamp;
        node.uv_transform = UvTransform(node.op == TextureOp::Checkerboard ? kCheckerPeriod : 1);
    }
    return expression;
}

TextureSampler::TextureSampler(const Expression& expression,
                               const std::function<ImageView(const TextureNode&)>& image_of) {
    for (const TextureNode& node : expression) {
        Step& step = steps_.emplace_back(node);
        if (node.op != TextureOp::Image) continue;
        step.image = image_of(node);
        step.decoded = decoding_table(node, step.image.shape.format);
    }
}

inline float TextureSampler::Step::sample(std::size_t index) const {
    const SampleType type = image.shape.format.type;
    if (type == SampleType::U8) return decoded[image.samples<std::uint8_t>()[index]];
    if (type == SampleType::U16) return decoded[image.samples<std::uint16_t>()[index]];
    return type == SampleType::F16 ? static_cast<float>(image.samples<_Float16>()[index])
                                   : image.samples<float>()[index];
}

inline Vec3 TextureSampler::Step::texel(const Vec2& uv) const {
    const auto [width, height, format] = image.shape;
    if (is_on_border(uv.x, node.wrap_u) || is_on_border(uv.y, node.wrap_v)) return Vec3(0);
    const std::size_t first =
        (texel_index(uv.y, height, node.wrap_v) * width + texel_index(uv.x, width, node.wrap_u)) * format.channels;
    if (node.channel == Channel::Alpha) return Vec3(format.has_alpha() ? sample(first + format.channels - 1) : 1);
    if (format.channels < 3) return Vec3(sample(first));
    if (node.channel == Channel::Rgb) return {sample(first), sample(first + 1), sample(first + 2)};
    if (node.channel == Channel::Mean) return Vec3((sample(first) + sample(first + 1) + sample(first + 2)) / 3);
    return Vec3(sample(first + std::to_underlying(node.channel) - std::to_underlying(Channel::Red)));
}

Vec3 TextureSampler::operator()(const Vec2& place) const {
    std::array<Vec3, kMaxTextureStack> stack;
    stack[0] = Vec3(1);
    Vec3* next = stack.data();
    for (const Step& step : steps_) {
        const TextureNode& node = step.node;
        const Vec2 uv = node.uv_transform * Vec3(place, 1);
        next -= operand_count(node.op);
        switch (node.op) {
            case TextureOp::Constant: next[0] = node.value; break;
            case TextureOp::Image: next[0] = step.texel(uv) * node.scale + node.bias; break;
            case TextureOp::Multiply: next[0] *= next[1]; break;
            case TextureOp::Mix: next[0] = mix(next[0], next[1], next[2]); break;
            case TextureOp::Checkerboard:
                next[0] = mix(next[0], next[1], glm::mod(std::floor(uv.x) + std::floor(uv.y), 2.0F));
                break;
            case TextureOp::Power: next[0] = pow(max(next[0], 0.0F), Vec3(node.exponent)); break;
        }
        ++next;
    }
    return stack[0];
}

}  // namespace ludus
