#include "ludus/image/display.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ludus/core/color.h"
#include "ludus/image/convert.h"

namespace ludus {

float readable_exposure(const Image& color, float authored) {
    // The brighter end of the lit pixels must not be dark, and their darker end must not be white.
    constexpr float kDarkest = 0.04F;
    constexpr float kBrightest = 1.0F;
    constexpr float kAim = 0.5F;
    constexpr std::size_t kMostProbes = 65536;

    const std::span<const Vec3> pixels = color.view().samples<Vec3>();
    std::vector<float> lit;
    const std::size_t stride = (pixels.size() / kMostProbes) | 1U;
    for (std::size_t i = 0; i < pixels.size(); i += stride) {
        if (luminance(pixels[i]) > 0) lit.push_back(luminance(pixels[i]) * authored);
    }
    if (lit.empty()) return authored;
    const auto percentile = [&](std::size_t percent) {
        const auto place = lit.begin() + static_cast<std::ptrdiff_t>(lit.size() * percent / 100);
        std::ranges::nth_element(lit, place);
        return *place;
    };
    if (percentile(90) >= kDarkest && percentile(35) <= kBrightest) return authored;
    return authored * std::exp2(std::round(std::log2(kAim / percentile(80))));
}

Image to_display(const Image& color, float exposure) {
    constexpr float kKnee = 0.8F;
    constexpr float kRoom = 1 - kKnee;
    Image exposed = color;
    for (float& value : exposed.samples<float>()) {
        value *= exposure;
        // A hyperbola that leaves the knee at slope 1 and approaches white.
        if (value > kKnee) value = 1 - kRoom * kRoom / (value - kKnee + kRoom);
    }
    return quantize(exposed.view(), Transfer::Srgb, SampleType::U8);
}

}  // namespace ludus
