#include "ludus/image/compare.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "ludus/core/math.h"
#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"

namespace ludus {
namespace {

// Keeps the relative error of near-black pixels finite.
constexpr double kBlackOffset = 0.01;

// A band of both images stays in the cache between its conversion and its use.
constexpr std::size_t kBandRows = 8;

std::size_t band_count(const ImageView& image) { return (image.shape.height + kBandRows - 1) / kBandRows; }

Image finite_rgb(const ImageView& image, std::size_t band, std::string_view role) {
    const std::size_t top = band * kBandRows;
    const std::size_t row_bytes = image.pixels.size() / image.shape.height;
    ImageShape shape = image.shape;
    shape.height = static_cast<std::uint32_t>(std::min(kBandRows, shape.height - top));
    Image rgb = to_float({shape, image.pixels.subspan(top * row_bytes, shape.height * row_bytes)}, Transfer::Srgb, 3);
    const auto samples = rgb.samples<float>();
    const auto bad = std::ranges::find_if_not(samples, [](float value) { return std::isfinite(value); });
    if (bad != samples.end()) {
        const auto pixel = static_cast<std::size_t>(bad - samples.begin()) / 3;
        fail(code::kInvalidArgument, {},
             fmt::format("the {} is not finite at pixel ({}, {})", role, pixel % shape.width,
                         top + pixel / shape.width));
    }
    return rgb;
}

/// Calls `visit`, in parallel, with each band's number and its linear colours in both images.
void for_each_band(const ImageView& image, const ImageView& reference, const auto& visit) {
    if (image.shape.width != reference.shape.width || image.shape.height != reference.shape.height) {
        fail(code::kInvalidArgument, {},
             fmt::format("the images differ in size: {} x {} and {} x {}", image.shape.width, image.shape.height,
                         reference.shape.width, reference.shape.height));
    }
    parallel_for(band_count(image), [&](std::size_t band) {
        const Image ours = finite_rgb(image, band, "image");
        const Image theirs = finite_rgb(reference, band, "reference");
        visit(band, ours.view().samples<Vec3>(), theirs.view().samples<Vec3>());
    });
}

struct Sums {
    double squared = 0;
    double relative = 0;
    double reference_squared = 0;
    double image = 0;
    double reference = 0;

    friend Sums operator+(const Sums& a, const Sums& b) {
        return {a.squared + b.squared, a.relative + b.relative, a.reference_squared + b.reference_squared,
                a.image + b.image, a.reference + b.reference};
    }
};

double mean(const DVec3& color) { return (color.r + color.g + color.b) * (1.0 / 3); }

double relative_squared_error(const DVec3& color, const DVec3& reference) {
    return mean((color - reference) * (color - reference) / (reference * reference + kBlackOffset));
}

/// Black through violet, red and amber to white, which rises steadily in lightness. The stops are sRGB codes.
Vec3 heat_color(float unit) {
    constexpr std::array kStops{Vec3(0), Vec3(80, 20, 120), Vec3(210, 60, 70), Vec3(250, 180, 30), Vec3(255)};
    const float place = std::min(unit, 1.0F) * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
    return mix(kStops[stop], kStops[stop + 1], place - static_cast<float>(stop));
}

}  // namespace

Result<ImageError> compare_images(const ImageView& image, const ImageView& reference) {
    return guarded([&] {
        std::vector<Sums> bands(band_count(image));
        for_each_band(
            image, reference, [&](std::size_t band, std::span<const Vec3> ours, std::span<const Vec3> theirs) {
                Sums sums;
                for (std::size_t i = 0; i < ours.size(); ++i) {
                    const DVec3 a = ours[i];
                    const DVec3 b = theirs[i];
                    sums = sums +
                           Sums{mean((a - b) * (a - b)), relative_squared_error(a, b), mean(b * b), mean(a), mean(b)};
                }
                bands[band] = sums;
            });
        const Sums sums = std::accumulate(bands.begin(), bands.end(), Sums{});
        // Equal images have no error even if they are black.
        if (sums.squared == 0) return ImageError{};
        const auto count = static_cast<double>(image.shape.pixel_count());
        return ImageError{sums.squared / count, sums.relative / count, std::sqrt(sums.squared / sums.reference_squared),
                          sums.image / sums.reference};
    });
}

Result<Image> error_map(const ImageView& image, const ImageView& reference) {
    return guarded([&] {
        Image map({image.shape.width, image.shape.height, {SampleType::U8, 3}});
        for_each_band(
            image, reference, [&](std::size_t band, std::span<const Vec3> ours, std::span<const Vec3> theirs) {
                const auto codes = map.samples<glm::vec<3, std::uint8_t>>().subspan(band * kBandRows * map.shape.width);
                for (std::size_t i = 0; i < ours.size(); ++i)
                    codes[i] =
                        heat_color(std::sqrt(static_cast<float>(relative_squared_error(ours[i], theirs[i])))) + 0.5F;
            });
        return map;
    });
}

}  // namespace ludus
