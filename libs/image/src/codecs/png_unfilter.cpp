#include <cstring>
#include <vector>

#include "codecs/png.h"

namespace ludus::png {
namespace {

// A pixel has at most eight bytes. Each takes a 16-bit lane, so that one instruction serves all channels.
using PixelBytes = std::uint8_t __attribute__((vector_size(8)));
using Pixel = std::int16_t __attribute__((vector_size(16)));

/// Lanes past the pixel's own hold its neighbours' bytes, and are never stored.
Pixel load(const std::uint8_t* bytes) {
    PixelBytes packed;
    std::memcpy(&packed, bytes, sizeof packed);
    return __builtin_convertvector(packed, Pixel);
}

struct Row {
    const std::uint8_t* in;
    const std::uint8_t* above;
    std::uint8_t* out;
    std::size_t bytes;
};

/// The pixel to the left stays in a register, so the chain from pixel to pixel never passes through memory.
template <std::size_t PixelSize, class Predict>
void reconstruct(Row row, Predict predict) {
    Pixel left{};
    Pixel corner{};
    for (std::size_t i = 0; i < row.bytes; i += PixelSize) {
        const Pixel above = load(row.above + i);
        left = (load(row.in + i) + predict(left, above, corner)) & 0xFF;
        corner = above;
        const auto packed = __builtin_convertvector(left, PixelBytes);
        std::memcpy(row.out + i, &packed, PixelSize);
    }
}

template <std::size_t PixelSize>
bool unfilter_row(Filter filter, Row row) {
    switch (filter) {
        case Filter::None: std::memmove(row.out, row.in, row.bytes); return true;
        case Filter::Sub: reconstruct<PixelSize>(row, [](Pixel left, Pixel, Pixel) { return left; }); return true;
        case Filter::Up:
            for (std::size_t i = 0; i < row.bytes; ++i)
                row.out[i] = static_cast<std::uint8_t>(row.in[i] + row.above[i]);
            return true;
        case Filter::Average:
            reconstruct<PixelSize>(row, [](Pixel left, Pixel above, Pixel) { return (left + above) >> 1; });
            return true;
        case Filter::Paeth: reconstruct<PixelSize>(row, [](auto... near) { return paeth(near...); }); return true;
    }
    return false;
}

template <std::size_t PixelSize>
bool unfilter_rows(std::uint8_t* data, std::size_t rows, std::size_t row_bytes) {
    const std::vector<std::uint8_t> zeros(row_bytes + kUnfilterPadding);
    for (std::size_t y = 0; y < rows; ++y) {
        const std::uint8_t* in = data + y * (row_bytes + 1);
        std::uint8_t* out = data + y * row_bytes;
        const Row row{in + 1, y == 0 ? zeros.data() : out - row_bytes, out, row_bytes};
        if (!unfilter_row<PixelSize>(static_cast<Filter>(*in), row)) return false;
    }
    return true;
}

}  // namespace

bool unfilter(std::uint8_t* data, std::size_t rows, std::size_t row_bytes, std::size_t pixel_bytes) {
    switch (pixel_bytes) {
        case 1: return unfilter_rows<1>(data, rows, row_bytes);
        case 2: return unfilter_rows<2>(data, rows, row_bytes);
        case 3: return unfilter_rows<3>(data, rows, row_bytes);
        case 4: return unfilter_rows<4>(data, rows, row_bytes);
        case 6: return unfilter_rows<6>(data, rows, row_bytes);
        default: return unfilter_rows<8>(data, rows, row_bytes);
    }
}

}  // namespace ludus::png
