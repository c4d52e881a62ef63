#pragma once

#include <algorithm>

#include "ludus/core/math.h"
#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"

namespace ludus {

/// Calls `visit` with the place in the unit square of each texel's centre in these rows.
template <class Visit>
void for_each_texel(const ImageShape& shape, std::size_t begin, std::size_t end, const Visit& visit) {
    const Vec2 size(shape.width, shape.height);
    for (std::size_t y = begin; y < end; ++y) {
        for (std::uint32_t x = 0; x < shape.width; ++x) visit((Vec2(x, y) + 0.5F) / size);
    }
}

/// An 8-bit image of the linear Vec3 or Vec4 that `texel_at` gives for each place. It goes through floats a band of
/// rows at a time, which stays in the cache.
template <class TexelAt>
[[nodiscard]] Image fill_image(std::uint32_t width, std::uint32_t height, Transfer transfer, const TexelAt& texel_at) {
    using Texel = std::invoke_result_t<TexelAt, Vec2>;
    constexpr std::size_t kRowsPerTask = 16;
    constexpr std::uint16_t kChannels = Texel::length();
    Image image({width, height, {SampleType::U8, kChannels}});
    parallel_ranges(height, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
        Image band({width, static_cast<std::uint32_t>(end - begin), {SampleType::F32, kChannels}});
        Texel* out = band.samples<Texel>().data();
        for_each_texel(image.shape, begin, end, [&](const Vec2& place) { *out++ = texel_at(place); });
        std::ranges::copy(quantize(band.view(), transfer, SampleType::U8).pixels,
                          &image.pixels[begin * width * kChannels]);
    });
    return image;
}

}  // namespace ludus
