#pragma once

#include "ludus/core/math.h"
#include "ludus/core/pixel_format.h"
#include "ludus/scene/reference.h"

namespace ludus {

/// A source image, stored once, in the channels and precision that it has.
struct ImageInfo {
    StringRef source;
    PixelFormat format;
    Index first_level = 0;
    std::uint32_t level_count = 0;  ///< 0 for an image that could not be read; no texture refers to such an image.
};

/// Rows run from the top, without padding. Level 0 is the largest.
struct ImageLevel {
    DataOffset pixels = 0;
    std::uint64_t bytes = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror, Black };
enum class Filter : std::uint8_t { Linear, Nearest };

/// How an image's integer samples become linear values. Floating-point samples are linear already.
enum class Encoding : std::uint8_t { Linear, Srgb, Gamma };

/// What a texture takes from a pixel. One channel fills all three of the result; a missing alpha is 1.
enum class Channel : std::uint8_t {
    Rgb,
    Red,
    Green,
    Blue,
    Alpha,
    Mean,
    // Only importers use these two. The cook makes each Alpha if the image is not opaque, and else the other choice.
    AlphaOrMean,
    AlphaOrRed,
};

enum class TextureOp : std::uint8_t {
    Constant,      ///< `value`
    Image,         ///< The decoded `channel` of `image`, times `scale`, plus `bias`.
    Multiply,      ///< a · b
    Mix,           ///< a + (b − a) · c
    Checkerboard,  ///< a where floor(u) + floor(v) is even, else b.
    Power,         ///< max(a, 0) to the power `exponent`.
};

[[nodiscard]] constexpr unsigned operand_count(TextureOp op) {
    switch (op) {
        case TextureOp::Power: return 1;
        case TextureOp::Multiply:
        case TextureOp::Checkerboard: return 2;
        case TextureOp::Mix: return 3;
        default: return 0;
    }
}

/// Bounds on one expression, so that a GPU can walk it with a fixed stack.
inline constexpr unsigned kMaxTextureNodes = 64;
inline constexpr unsigned kMaxTextureStack = 8;

/// One step of a texture expression. An expression is a run of nodes in postfix order, named by its last node.
/// Texture coordinates have their origin at an image's top left corner.
struct TextureNode {
    TextureOp op = TextureOp::Constant;
    std::uint8_t length = 1;  ///< How many nodes the expression that ends here has.
    std::uint8_t uv_set = 0;
    Channel channel = Channel::Rgb;
    Encoding encoding = Encoding::Linear;
    Filter filter = Filter::Linear;
    Wrap wrap_u = Wrap::Repeat;
    Wrap wrap_v = Wrap::Repeat;
    Index image = kNone;
    UvTransform uv_transform{1};  ///< For Image and Checkerboard.
    Vec3 value{1};                ///< For Image, what stands for the decoded channel if the image cannot be read.
    Vec3 scale{1};
    Vec3 bias{0};
    float exponent = 1;  ///< For Power, and for Encoding::Gamma.
    bool operator==(const TextureNode&) const = default;
};

/// A material parameter: a factor, times a texture expression if there is one.
template <class T>
struct Textured {
    T factor{};
    Index texture = kNone;
    bool operator==(const Textured&) const = default;
};

using ColorInput = Textured<Vec3>;
using ScalarInput = Textured<float>;  ///< Takes the expression's first channel.

}  // namespace ludus
