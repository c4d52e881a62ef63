#include "film_storage.h"

#include "ludus/core/parallel.h"

namespace ludus {
namespace {

template <class Pixel, class Value>
Image make_layer(const glm::uvec2& size, const Value& value) {
    constexpr std::size_t kGrain = 65536;
    Image image({size.x, size.y, {SampleType::F32, std::is_same_v<Pixel, float> ? 1 : 3}});
    const std::span<Pixel> pixels = image.samples<Pixel>();
    parallel_ranges(pixels.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) pixels[i] = static_cast<Pixel>(value(i));
    });
    return image;
}

}  // namespace

std::map<Layer, Image> develop(const transport::Film& film, const glm::uvec2& size, std::uint32_t samples) {
    const double share = 1.0 / std::max(samples, 1U);
    std::map<Layer, Image> layers;
    layers[Layer::Color] = make_layer<Vec3>(size, [&](std::size_t i) { return film.color[i] * share; });
    if (!film.squares.empty()) {
        layers[Layer::Variance] = make_layer<Vec3>(size, [&](std::size_t i) {
            // One sample says nothing of the spread but its scale.
            const DVec3 mean = samples > 1 ? film.color[i] * share : DVec3(0);
            const DVec3 variance = (film.squares[i] * share - mean * mean) / std::max(samples - 1.0, 1.0);
            return clamp(variance, 0.0, double{std::numeric_limits<float>::max()});
        });
    }
    if (!film.features.empty()) {
        layers[Layer::Albedo] = make_layer<Vec3>(size, [&](std::size_t i) { return film.features[i].albedo * share; });
        layers[Layer::Normal] = make_layer<Vec3>(size, [&](std::size_t i) { return film.features[i].normal * share; });
        layers[Layer::Depth] = make_layer<float>(size, [&](std::size_t i) { return film.features[i].depth * share; });
    }
    return layers;
}

}  // namespace ludus
