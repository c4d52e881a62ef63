#include "ludus/image/resample.h"

#include <algorithm>
#include <array>
#include <vector>

#include "ludus/core/math.h"
#include "rows.h"

namespace ludus {
namespace {

/// The source pixels from 2i on that make up pixel i of a halved side.
struct Taps {
    std::size_t count = 0;
    std::array<float, 3> weights{};
};

/// A box filter: along an odd side, 2n + 1 pixels share out their area evenly over n.
Taps taps_of(std::size_t index, std::size_t source_size) {
    if (source_size == 1) return {1, {1}};
    if (source_size % 2 == 0) return {2, {0.5F, 0.5F}};
    const auto share = [source_size](std::size_t n) { return static_cast<float>(n) / static_cast<float>(source_size); };
    const std::size_t half = source_size / 2;
    return {3, {share(half - index), share(half), share(index + 1)}};
}

/// With the channel count known at compile time, a pixel's channels are filtered together.
template <std::size_t Channels>
void halve_row(std::span<const float> in, std::span<float> out) {
    for (std::size_t x = 0; x < out.size() / Channels; ++x) {
        const Taps taps = taps_of(x, in.size() / Channels);
        std::array<float, Channels> sum{};
        for (std::size_t tap = 0; tap < taps.count; ++tap) {
            for (std::size_t c = 0; c < Channels; ++c) sum[c] += taps.weights[tap] * in[(2 * x + tap) * Channels + c];
        }
        std::ranges::copy(sum, &out[x * Channels]);
    }
}

/// Scales each encoded vector to unit length. One that has none becomes the flat normal.
void normalize_row(std::span<float> row, std::size_t channels) {
    for (std::size_t i = 0; i < row.size(); i += channels) {
        const Vec3 vector = Vec3(row[i], row[i + 1], row[i + 2]) - 0.5F;
        const float size = length(vector);
        const Vec3 encoded = size > 0 ? vector * (0.5F / size) + 0.5F : Vec3(0.5F, 0.5F, 1);
        std::ranges::copy(std::array{encoded.x, encoded.y, encoded.z}, &row[i]);
    }
}

Image box_filter(const ImageView& image, Transfer transfer, bool holds_normals) {
    constexpr std::array kHalveRow{halve_row<1>, halve_row<2>, halve_row<3>, halve_row<4>};
    Image result(halved(image.shape));
    const std::size_t channels = image.shape.format.channels;
    parallel_rows(result.shape, [&](std::size_t begin, std::size_t end) {
        std::vector<float> row(image.shape.width * channels);
        std::vector<float> sum(row.size());
        std::vector<float> out(result.shape.width * channels);
        for (std::size_t y = begin; y < end; ++y) {
            std::ranges::fill(sum, 0.0F);
            const Taps taps = taps_of(y, image.shape.height);
            for (std::size_t tap = 0; tap < taps.count; ++tap) {
                load_row(image, 2 * y + tap, transfer, row);
                if (holds_normals) normalize_row(row, channels);
                for (std::size_t i = 0; i < row.size(); ++i) sum[i] += taps.weights[tap] * row[i];
            }
            kHalveRow[channels - 1](sum, out);
            if (holds_normals) normalize_row(out, channels);
            store_row(out, transfer, result, y);
        }
    });
    return result;
}

}  // namespace

ImageShape halved(const ImageShape& shape) {
    const auto half = [](std::uint32_t side) { return side == 1 ? 1 : side / 2; };
    return {half(shape.width), half(shape.height), shape.format};
}

Image halve(const ImageView& image, Transfer transfer) { return box_filter(image, transfer, false); }

Image halve_normals(const ImageView& image) {
    return box_filter(image, Transfer::Linear, image.shape.format.channels >= 3);
}

}  // namespace ludus
