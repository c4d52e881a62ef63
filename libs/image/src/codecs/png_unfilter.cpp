#include <algorithm>
#include <cstring>
#include <functional>
#include <span>
#include <utility>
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

// Each pixel waits for the one to its left, which leaves most of the processor idle. So a band of rows advances
// together, a few pixels of each in turn, and their chains overlap.
constexpr std::size_t kBandRows = 4;
constexpr std::size_t kStepPixels = 4;
// How many steps a row stays behind the one above it. Reading bytes that were only just stored would stall.
constexpr std::size_t kLagSteps = 8;

/// Whether a pixel depends on the one to its left. Other rows are quicker alone, a whole vector at a time.
bool has_chain(Filter filter) { return filter != Filter::None && filter != Filter::Up; }

/// A row that is being unfiltered where it lies.
struct Row {
    Filter filter = Filter::None;
    std::uint8_t* bytes = nullptr;
    const std::uint8_t* above = nullptr;
    Pixel left{};
    Pixel corner{};
};

template <std::size_t PixelSize, std::size_t Pixels, class Predict>
void reconstruct(Row& state, std::size_t first_pixel, Predict predict) {
    // A copy stays in registers, since no store of a byte can alias it.
    Row row = state;
    for (std::size_t pixel = 0; pixel < Pixels; ++pixel) {
        const std::size_t i = (first_pixel + pixel) * PixelSize;
        const Pixel above = load(row.above + i);
        row.left = (load(row.bytes + i) + predict(row.left, above, row.corner)) & 0xFF;
        row.corner = above;
        const auto packed = __builtin_convertvector(row.left, PixelBytes);
        std::memcpy(row.bytes + i, &packed, PixelSize);
    }
    state.left = row.left;
    state.corner = row.corner;
}

template <std::size_t PixelSize, std::size_t Pixels>
void advance(Row& row, std::size_t first_pixel) {
    const auto run = [&](auto predict) { reconstruct<PixelSize, Pixels>(row, first_pixel, predict); };
    if (row.filter == Filter::Paeth) {
        run([](Pixel left, Pixel above, Pixel corner) { return paeth(left, above, corner); });
    } else if (row.filter == Filter::Average) {
        run([](Pixel left, Pixel above, Pixel) { return (left + above) >> 1; });
    } else if (row.filter == Filter::Sub) {
        run([](Pixel left, Pixel, Pixel) { return left; });
    } else if (row.filter == Filter::Up) {
        run([](Pixel, Pixel above, Pixel) { return above; });
    }
}

template <std::size_t PixelSize>
[[gnu::flatten]] void unfilter_band(std::span<Row> band, std::size_t row_bytes) {
    const std::size_t steps = row_bytes / PixelSize / kStepPixels;
    for (std::size_t turn = 0; turn < steps + kLagSteps * (band.size() - 1); ++turn) {
        for (std::size_t r = 0; r < band.size(); ++r) {
            // Before a row's first step, this wraps around.
            const std::size_t step = turn - r * kLagSteps;
            if (step < steps) advance<PixelSize, kStepPixels>(band[r], step * kStepPixels);
        }
    }
    for (Row& row : band) {
        for (std::size_t x = steps * kStepPixels; x < row_bytes / PixelSize; ++x) advance<PixelSize, 1>(row, x);
    }
}

void unfilter_band(std::span<Row> band, std::size_t row_bytes, std::size_t pixel_bytes) {
    switch (pixel_bytes) {
        case 1: unfilter_band<1>(band, row_bytes); break;
        case 2: unfilter_band<2>(band, row_bytes); break;
        case 3: unfilter_band<3>(band, row_bytes); break;
        case 4: unfilter_band<4>(band, row_bytes); break;
        case 6: unfilter_band<6>(band, row_bytes); break;
        default: unfilter_band<8>(band, row_bytes); break;
    }
}

}  // namespace

bool unfilter(std::uint8_t* data, std::size_t rows, std::size_t row_bytes, std::size_t pixel_bytes) {
    const std::vector<std::uint8_t> zeros(row_bytes + kUnfilterPadding);
    std::vector<Row> band;
    for (std::size_t y = 0; y < rows;) {
        const std::uint8_t* above = y == 0 ? zeros.data() : data + (y - 1) * row_bytes;
        band.clear();
        while (band.size() < kBandRows && y + band.size() < rows) {
            std::uint8_t* stored = data + (y + band.size()) * (row_bytes + 1);
            if (*stored > std::to_underlying(Filter::Paeth)) return false;
            band.push_back({static_cast<Filter>(*stored), stored + 1, above});
            above = stored + 1;
            if (!has_chain(band.front().filter)) break;
        }
        const Row first = band.front();
        if (has_chain(first.filter)) unfilter_band(band, row_bytes, pixel_bytes);
        if (first.filter == Filter::Up) {
            std::transform(first.bytes, first.bytes + row_bytes, first.above, first.bytes, std::plus<>());
        }
        for (const Row& row : band) std::memmove(data + y++ * row_bytes, row.bytes, row_bytes);
    }
    return true;
}

}  // namespace ludus::png
