#include "ludus/image/compare.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "ludus/core/math.h"
#include "ludus/image/convert.h"

namespace ludus {
namespace {

// Keeps the relative error of near-black pixels finite.
constexpr double kBlackOffset = 0.01;

Image finite_rgb(const ImageView& image, std::string_view role) {
    Image rgb = to_float(image, Transfer::Srgb, 3);
    const auto samples = rgb.samples<float>();
    const auto bad = std::ranges::find_if_not(samples, [](float value) { return std::isfinite(value); });
    if (bad != samples.end()) {
        const auto pixel = static_cast<std::size_t>(bad - samples.begin()) / 3;
        fail(code::kInvalidArgument, {},
             fmt::format("the {} is not finite at pixel ({}, {})", role, pixel % rgb.shape.width,
                         pixel / rgb.shape.width));
    }
    return rgb;
}

/// Calls `visit` with each pixel's index and its linear colour in both images.
void for_each_pixel(const ImageView& image, const ImageView& reference, const auto& visit) {
    if (image.shape.width != reference.shape.width || image.shape.height != reference.shape.height) {
        fail(code::kInvalidArgument, {},
             fmt::format("the images differ in size: {} x {} and {} x {}", image.shape.width, image.shape.height,
                         reference.shape.width, reference.shape.height));
    }
    Image ours = finite_rgb(image, "image");
    Image theirs = finite_rgb(reference, "reference");
    for (std::size_t i = 0; i < image.shape.pixel_count(); ++i) {
        visit(i, DVec3(ours.samples<Vec3>()[i]), DVec3(theirs.samples<Vec3>()[i]));
    }
}

double mean(const DVec3& color) { return (color.r + color.g + color.b) / 3; }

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
        double squared = 0;
        double relative = 0;
        double reference_squared = 0;
        double image_sum = 0;
        double reference_sum = 0;
        for_each_pixel(image, reference, [&](std::size_t /*index*/, const DVec3& ours, const DVec3& theirs) {
            squared += mean((ours - theirs) * (ours - theirs));
            relative += relative_squared_error(ours, theirs);
            reference_squared += mean(theirs * theirs);
            image_sum += mean(ours);
            reference_sum += mean(theirs);
        });
        // Equal images have no error even if they are black.
        if (squared == 0) return ImageError{};
        const auto count = static_cast<double>(image.shape.pixel_count());
        return ImageError{squared / count, relative / count, std::sqrt(squared / reference_squared),
                          image_sum / reference_sum};
    });
}

Result<Image> error_map(const ImageView& image, const ImageView& reference) {
    return guarded([&] {
        Image map({image.shape.width, image.shape.height, {SampleType::U8, 3}});
        for_each_pixel(image, reference, [&](std::size_t index, const DVec3& ours, const DVec3& theirs) {
            const Vec3 color = round(heat_color(static_cast<float>(std::sqrt(relative_squared_error(ours, theirs)))));
            map.samples<glm::vec<3, std::uint8_t>>()[index] = color;
        });
        return map;
    });
}

}  // namespace ludus
