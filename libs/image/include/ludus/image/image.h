#pragma once

#include <cstdint>
#include <span>

#include "ludus/core/array.h"
#include "ludus/core/pixel_format.h"

namespace ludus {

struct ImageShape {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    PixelFormat format;

    [[nodiscard]] std::size_t pixel_count() const { return std::size_t{width} * height; }
    [[nodiscard]] std::size_t bytes() const { return pixel_count() * format.pixel_bytes(); }
    bool operator==(const ImageShape&) const = default;
};

/// Pixels that someone else owns. Rows run from the top, without padding.
struct ImageView {
    ImageShape shape;
    ByteSpan pixels;

    template <class Sample>
    [[nodiscard]] std::span<const Sample> samples() const {
        return {reinterpret_cast<const Sample*>(pixels.data()), pixels.size() / sizeof(Sample)};
    }
};

struct Image {
    ImageShape shape;
    Bytes pixels;

    Image() = default;
    /// Leaves the pixels uninitialised.
    explicit Image(const ImageShape& image_shape) : shape(image_shape), pixels(image_shape.bytes()) {}

    [[nodiscard]] ImageView view() const { return {shape, pixels}; }
    template <class Sample>
    [[nodiscard]] std::span<Sample> samples() {
        return {reinterpret_cast<Sample*>(pixels.data()), pixels.size() / sizeof(Sample)};
    }
};

}  // namespace ludus
