#pragma once

// Images are read bilinearly at full resolution. A pixel's many samples do the filtering, and add no blur of their own.

#include <array>
#include <bit>

#include "ludus/core/color.h"
#include "ludus/transport/scene_view.h"

namespace ludus::transport {

struct TexCoords {
    Vec2 uv0{0};
    Vec2 uv1{0};
};

LUDUS_HD inline float half_to_float(std::uint16_t half) {
    // Moving the fields into place and rescaling the exponent also handles subnormals. Infinities come out as 2^16.
    const float magnitude = std::bit_cast<float>(static_cast<std::uint32_t>(half & 0x7FFFU) << 13U) * 0x1p112F;
    return (half & 0x8000U) != 0 ? -magnitude : magnitude;
}

/// Reads linear values from an image.
class Texels {
public:
    LUDUS_HD Texels(const SceneView& scene, Index image, Channel channel, Encoding encoding, float gamma = 1)
        : image_(scene.images[image]),
          pixels_(scene.array<std::uint8_t>(image_.pixels)),
          srgb_(scene.srgb_to_linear.data()),
          channel_(channel),
          encoding_(encoding),
          gamma_(gamma) {}

    [[nodiscard]] LUDUS_HD Vec3 at(int x, int y) const {
        const std::size_t channels = image_.format.channels;
        const std::size_t first =
            (static_cast<std::size_t>(y) * static_cast<std::size_t>(image_.width) + static_cast<std::size_t>(x)) *
            channels;
        if (channel_ == Channel::Alpha) return Vec3(image_.format.has_alpha() ? sample(first + channels - 1) : 1);
        if (channels < 3) return Vec3(sample(first));
        if (channel_ != Channel::Rgb && channel_ != Channel::Mean) {
            return Vec3(sample(first + static_cast<std::size_t>(channel_) - static_cast<std::size_t>(Channel::Red)));
        }
        const Vec3 color(sample(first), sample(first + 1), sample(first + 2));
        return channel_ == Channel::Mean ? Vec3(mean_of(color)) : color;
    }

    [[nodiscard]] LUDUS_HD Vec3 filtered(const Vec2& uv, Filter filter, Wrap wrap_u, Wrap wrap_v) const {
        const Span across = span(uv.x, image_.width, filter, wrap_u);
        const Span down = span(uv.y, image_.height, filter, wrap_v);
        return (at(across.first, down.first) * across.weights.x + at(across.second, down.first) * across.weights.y) *
                   down.weights.x +
               (at(across.first, down.second) * across.weights.x + at(across.second, down.second) * across.weights.y) *
                   down.weights.y;
    }

private:
    /// The two texels that a coordinate lies between.
    struct Span {
        int first;
        int second;
        Vec2 weights;
    };

    LUDUS_HD static Span span(float coordinate, int size, Filter filter, Wrap wrap) {
        // Folding the coordinate before it becomes an integer spares two divisions.
        if (wrap == Wrap::Repeat) coordinate -= std::floor(coordinate);
        if (wrap == Wrap::Mirror) coordinate = std::abs(coordinate - 2 * std::floor(0.5F * coordinate + 0.5F));
        const auto extent = static_cast<float>(size);
        const float place = std::min(extent, std::max(-1.0F, coordinate * extent - 0.5F));
        const float below = std::floor(place);
        const float fraction = filter == Filter::Nearest ? std::floor(place - below + 0.5F) : place - below;
        const int first = static_cast<int>(below);
        Span result{std::clamp(first, 0, size - 1), std::min(first + 1, size - 1), {1 - fraction, fraction}};
        const bool before = first < 0;
        const bool after = first + 1 >= size;
        if (wrap == Wrap::Repeat && before) result.first = size - 1;
        if (wrap == Wrap::Repeat && after) result.second = 0;
        if (wrap == Wrap::Black && (before || first >= size)) result.weights.x = 0;
        if (wrap == Wrap::Black && after) result.weights.y = 0;
        return result;
    }

    [[nodiscard]] LUDUS_HD float sample(std::size_t index) const {
        const SampleType type = image_.format.type;
        if (type == SampleType::U8 && encoding_ == Encoding::Srgb) return srgb_[pixels_[index]];
        if (type == SampleType::U8 && encoding_ == Encoding::Linear)
            return static_cast<float>(pixels_[index]) * (1.0F / 255);
        if (type == SampleType::F32) return reinterpret_cast<const float*>(pixels_)[index];
        return rare_sample(pixels_, index, type, encoding_, gamma_);
    }

    /// Kept out of line, since a look-up reads up to twelve samples.
    LUDUS_HD __attribute__((noinline)) static float rare_sample(const std::uint8_t* pixels, std::size_t index,
                                                                SampleType type, Encoding encoding, float gamma) {
        const auto* words = reinterpret_cast<const std::uint16_t*>(pixels);
        if (type == SampleType::F16) return half_to_float(words[index]);
        const float value =
            type == SampleType::U8 ? static_cast<float>(pixels[index]) / 255 : static_cast<float>(words[index]) / 65535;
        if (encoding == Encoding::Linear) return value;
        return encoding == Encoding::Srgb ? srgb_to_linear(value) : std::pow(value, gamma);
    }

    ImageData image_;
    const std::uint8_t* pixels_;
    const float* srgb_;
    Channel channel_;
    Encoding encoding_;
    float gamma_;
};

/// Walks the expression that ends at `texture`. Out of line, since a material may ask for a dozen.
LUDUS_HD __attribute__((noinline)) inline Vec3 evaluate_texture(const SceneView& scene, Index texture,
                                                                TexCoords coords) {
    // The top of the stack stays in registers, so an expression of one node touches no memory but its own.
    std::array<Vec3, kMaxTextureStack> stack;
    std::size_t depth = 0;
    Vec3 top(0);
    const Index first = texture + 1 - scene.textures[texture].length;
    for (Index i = first; i <= texture; ++i) {
        const TextureNode& node = scene.textures[i];
        const Vec2 uv = node.uv_transform * Vec3(node.uv_set == 0 ? coords.uv0 : coords.uv1, 1);
        if (operand_count(node.op) == 0 && i != first) stack[depth++] = top;
        switch (node.op) {
            case TextureOp::Constant: top = node.value; break;
            case TextureOp::Image:
                top = Texels(scene, node.image, node.channel, node.encoding, node.exponent)
                              .filtered(uv, node.filter, node.wrap_u, node.wrap_v) *
                          node.scale +
                      node.bias;
                break;
            case TextureOp::Multiply: top *= stack[--depth]; break;
            case TextureOp::Mix:
                depth -= 2;
                top = stack[depth] + (stack[depth + 1] - stack[depth]) * top;
                break;
            case TextureOp::Checkerboard: {
                const float half_sum = 0.5F * (std::floor(uv.x) + std::floor(uv.y));
                --depth;
                if (half_sum == std::floor(half_sum)) top = stack[depth];
                break;
            }
            case TextureOp::Power:
                for (int c = 0; c < 3; ++c) top[c] = std::pow(std::max(0.0F, top[c]), node.exponent);
                break;
        }
    }
    return top;
}

/// Evaluates material parameters at one point.
struct Inputs {
    const SceneView& scene;
    TexCoords coords;

    LUDUS_HD Vec3 operator()(const ColorInput& input) const {
        return input.texture == kNone ? input.factor : input.factor * evaluate_texture(scene, input.texture, coords);
    }
    LUDUS_HD float operator()(const ScalarInput& input) const {
        return input.texture == kNone ? input.factor : input.factor * evaluate_texture(scene, input.texture, coords).x;
    }
};

}  // namespace ludus::transport
