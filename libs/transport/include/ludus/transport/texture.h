#pragma once

// Images are read bilinearly at full resolution. A pixel's many samples do the filtering, and add no blur of their own.

#include <array>
#include <bit>

#include "ludus/core/color.h"
#include "ludus/transport/scene_view.h"

#ifdef __CUDACC__
#define LUDUS_HD_CALLED __host__ __device__ __noinline__
#else
#define LUDUS_HD_CALLED [[gnu::noinline]]
#endif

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
          byte_values_(scene.byte_values.data() + (encoding == Encoding::Srgb ? 256 : 0)),
          encoding_(encoding),
          gamma_(gamma),
          averages_(channel == Channel::Mean),
          is_one_(channel == Channel::Alpha && !image_.format.has_alpha()) {
        // Every read is of three samples, `step_` apart, so that it needs no branch on the channels.
        const bool has_color = image_.format.channels >= 3;
        step_ = has_color && (channel == Channel::Rgb || averages_) ? 1 : 0;
        if (has_color && step_ == 0)
            offset_ = static_cast<std::uint32_t>(channel) - static_cast<std::uint32_t>(Channel::Red);
        if (channel == Channel::Alpha) offset_ = image_.format.channels - 1U;
    }

    [[nodiscard]] LUDUS_HD Vec3 at(int x, int y) const {
        const std::size_t first = index(x, y);
        return finish({sample(first), sample(first + step_), sample(first + step_ + step_)});
    }

    [[nodiscard]] LUDUS_HD Vec3 filtered(const Vec2& uv, Filter filter, Wrap wrap_u, Wrap wrap_v) const {
        const Span across = span(uv.x, image_.width, filter, wrap_u);
        const Span down = span(uv.y, image_.height, filter, wrap_v);
        const auto weigh = [&](const auto& read) {
            Vec3 sum(0);
            for (unsigned corner = 0; corner < 4; ++corner) {
                const bool right = (corner & 1U) != 0;
                const bool below = corner > 1;
                const std::size_t first = index(right ? across.second : across.first, below ? down.second : down.first);
                const float weight =
                    (right ? across.weights.y : across.weights.x) * (below ? down.weights.y : down.weights.x);
                sum += Vec3(read(first), read(first + step_), read(first + step_ + step_)) * weight;
            }
            return finish(sum);
        };
        if (is_tabulated()) return weigh([&](std::size_t i) { return byte_values_[pixels_[i]]; });
        return weigh([&](std::size_t i) { return wide_sample(i); });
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

    [[nodiscard]] LUDUS_HD std::size_t index(int x, int y) const {
        const std::size_t pixel =
            static_cast<std::size_t>(y) * static_cast<std::size_t>(image_.width) + static_cast<std::size_t>(x);
        return pixel * image_.format.channels + offset_;
    }

    [[nodiscard]] LUDUS_HD Vec3 finish(const Vec3& samples) const {
        if (is_one_) return Vec3(1);
        return averages_ ? Vec3(mean_of(samples)) : samples;
    }

    [[nodiscard]] LUDUS_HD bool is_tabulated() const {
        return image_.format.type == SampleType::U8 && encoding_ != Encoding::Gamma;
    }

    [[nodiscard]] LUDUS_HD float sample(std::size_t i) const {
        return is_tabulated() ? byte_values_[pixels_[i]] : wide_sample(i);
    }

    [[nodiscard]] LUDUS_HD float wide_sample(std::size_t i) const {
        if (image_.format.type == SampleType::F32) return reinterpret_cast<const float*>(pixels_)[i];
        return rare_sample(pixels_, i, image_.format.type, encoding_, gamma_);
    }

    /// Twelve copies of this would crowd the instruction cache.
    LUDUS_HD_CALLED static float rare_sample(const std::uint8_t* pixels, std::size_t i, SampleType type,
                                             Encoding encoding, float gamma) {
        if (type == SampleType::U8) return std::pow(static_cast<float>(pixels[i]) / 255, gamma);
        const std::uint16_t word = reinterpret_cast<const std::uint16_t*>(pixels)[i];
        if (type == SampleType::F16) return half_to_float(word);
        const float value = static_cast<float>(word) * (1.0F / 65535);
        if (encoding == Encoding::Linear) return value;
        return encoding == Encoding::Srgb ? srgb_to_linear(value) : std::pow(value, gamma);
    }

    ImageData image_;
    const std::uint8_t* pixels_;
    const float* byte_values_;
    Encoding encoding_;
    float gamma_;
    bool averages_;
    bool is_one_;
    std::uint32_t offset_ = 0;
    std::uint32_t step_ = 0;
};

/// Walks the expression that ends at `texture`. Out of line, since a material may ask for a dozen.
LUDUS_HD_CALLED inline Vec3 evaluate_texture(const SceneView& scene, Index texture, TexCoords coords) {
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
