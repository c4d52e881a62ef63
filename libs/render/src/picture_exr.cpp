// A picture as an OpenEXR file: its layers are channels, and its origin is text attributes.

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "ludus/image/encode.h"
#include "ludus/render/picture.h"
#include "ludus/render/settings.h"

namespace ludus {
namespace {

const std::map<Layer, std::vector<std::string>> kChannels{
    {Layer::Color, {"R", "G", "B"}},
    {Layer::Variance, {"variance.R", "variance.G", "variance.B"}},
    {Layer::Albedo, {"albedo.R", "albedo.G", "albedo.B"}},
    {Layer::Normal, {"normal.X", "normal.Y", "normal.Z"}},
    {Layer::Depth, {"Z"}},
};

/// Interleaves the named channels, if the file has them all.
std::optional<Image> gather(const LayeredImage& file, const std::vector<std::string>& names) {
    std::vector<ImageView> planes;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(file.layers, std::vector{name}, &LayeredImage::Layer::channels);
        if (found == file.layers.end()) return std::nullopt;
        planes.push_back(found->image.view());
    }
    const ImageShape& shape = planes.front().shape;
    Image image({shape.width, shape.height, {SampleType::F32, static_cast<std::uint16_t>(planes.size())}});
    const std::span<float> values = image.samples<float>();
    constexpr std::size_t kPixelsPerTask = 32768;
    parallel_ranges(shape.pixel_count(), kPixelsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t channel = 0; channel < planes.size(); ++channel) {
            const std::span<const float> plane = planes[channel].samples<float>();
            for (std::size_t i = begin; i < end; ++i) values[i * planes.size() + channel] = plane[i];
        }
    });
    return image;
}

std::vector<SampleRange> parse_ranges(const std::string& text) {
    std::vector<SampleRange> ranges;
    std::istringstream stream(text);
    for (SampleRange range;
         stream >> range.first >> range.end && range.first < range.end && range.end <= kMostSamples;) {
        ranges.push_back(range);
    }
    return ranges;
}

}  // namespace

Result<Bytes> to_exr(const Picture& picture) {
    return guarded([&] {
        LayeredImage file;
        for (const auto& [layer, image] : picture.layers) file.layers.push_back({kChannels.at(layer), image});
        std::string ranges;
        for (const SampleRange& range : picture.samples)
            ranges += fmt::format("{}{} {}", ranges.empty() ? "" : " ", range.first, range.end);
        file.attributes = {{"ludus.scene", picture.scene},
                           {"ludus.settings", picture.settings},
                           {"ludus.samples", ranges},
                           {"ludus.exposure", fmt::to_string(picture.exposure)}};
        return unwrap(encode_exr(file));
    });
}

Result<Picture> from_exr(ByteSpan file, const std::string& name) {
    return guarded([&] {
        LayeredImage decoded = unwrap(decode_exr_channels(file, name));
        Picture picture{.scene = decoded.attributes["ludus.scene"],
                        .settings = decoded.attributes["ludus.settings"],
                        .samples = parse_ranges(decoded.attributes["ludus.samples"])};
        std::istringstream(decoded.attributes["ludus.exposure"]) >> picture.exposure;
        for (const auto& [layer, names] : kChannels) {
            if (std::optional<Image> image = gather(decoded, names)) picture.layers[layer] = std::move(*image);
        }
        if (picture.samples.empty() || !picture.layers.contains(Layer::Color)) {
            fail(code::kMalformedInput, {name},
                 "does not hold raw samples from ludus-render; it may have been denoised or edited");
        }
        return picture;
    });
}

}  // namespace ludus
