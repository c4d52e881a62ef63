#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ludus/core/result.h"
#include "ludus/image/image.h"

namespace ludus {

/// The samples of each pixel from `first` up to `end`.
struct SampleRange {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    auto operator<=>(const SampleRange&) const = default;
};

enum class Layer : std::uint8_t {
    Color,     ///< Radiance in nits.
    Variance,  ///< Of Color, as if the samples were independent. Stratification leaves less.
    Albedo,
    Normal,  ///< The shading normal in world space, on the camera's side.
    Depth,   ///< Along the camera's axis, or 0 for the sky.
};

/// Linear 32-bit images, and where they came from.
struct Picture {
    std::map<Layer, Image> layers;
    std::string scene;     ///< The bundle's digest.
    std::string settings;  ///< Every setting that changes a sample.
    std::vector<SampleRange> samples;
    float exposure = 1;  ///< The camera's.

    [[nodiscard]] const Image& color() const { return layers.at(Layer::Color); }
    [[nodiscard]] std::uint32_t sample_count() const;
    /// The root of the mean of variance / (colour² + 0.01): an upper estimate of the root of the relative MSE.
    /// It needs the variance layer.
    [[nodiscard]] double estimated_error() const;
};

/// Adds the samples of `other` to `picture`, keeping the layers that both have. Refuses a picture of another scene or
/// of other settings, and one with samples that `picture` has already. `name` stands for `other` in messages.
[[nodiscard]] Result<> merge(Picture& picture, const Picture& other, const std::string& name);

/// With every layer and the picture's origin, so that it can be merged later.
[[nodiscard]] Result<Bytes> to_exr(const Picture& picture);
[[nodiscard]] Result<Picture> from_exr(ByteSpan file, const std::string& name);

}  // namespace ludus
