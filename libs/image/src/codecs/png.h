#pragma once

// What PNG's decoder and encoder share. The format is that of the W3C's PNG Specification, third edition.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ludus::png {

inline constexpr std::string_view kSignature = "\x89PNG\r\n\x1A\n";

enum class ColorType : std::uint8_t { Grey = 0, Rgb = 2, Palette = 3, GreyAlpha = 4, Rgba = 6 };
enum class Filter : std::uint8_t { None, Sub, Up, Average, Paeth };

/// Paeth's predictor for integers or vectors of them, in the form without absolute values that stb_image uses.
template <class Value>
[[nodiscard]] Value paeth(Value left, Value above, Value corner) {
    const auto threshold = static_cast<Value>(corner + corner + corner - above - left);
    const Value low = left < above ? left : above;
    const Value high = left < above ? above : left;
    const Value fallback = high > threshold ? corner : low;
    return threshold > low ? fallback : high;
}

/// How far unfilter() may read past the last row.
inline constexpr std::size_t kUnfilterPadding = 32;

/// Undoes the filters of `rows` rows in place. Each is a filter byte and `row_bytes` bytes; afterwards they lie packed
/// from `data` on. Returns false at a filter that does not exist.
[[nodiscard]] bool unfilter(std::uint8_t* data, std::size_t rows, std::size_t row_bytes, std::size_t pixel_bytes);

}  // namespace ludus::png
