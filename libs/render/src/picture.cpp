#include "ludus/render/picture.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ludus/core/parallel.h"

namespace ludus {
namespace {

/// In order, with neighbours joined. Throws if two overlap.
std::vector<SampleRange> join(std::vector<SampleRange> ranges, const std::string& name) {
    std::ranges::sort(ranges);
    std::vector<SampleRange> joined;
    for (const SampleRange& range : ranges) {
        if (!joined.empty() && range.first < joined.back().end) {
            fail(code::kInvalidArgument, {name},
                 fmt::format("repeats samples {} to {}, which an earlier picture holds", range.first,
                             std::min(range.end, joined.back().end) - 1));
        }
        if (!joined.empty() && range.first == joined.back().end) {
            joined.back().end = range.end;
        } else {
            joined.push_back(range);
        }
    }
    return joined;
}

void check_alike(const Picture& picture, const Picture& other, const std::string& name) {
    if (other.scene != picture.scene) fail(code::kInvalidArgument, {name}, "is a picture of another scene");
    if (other.settings != picture.settings) {
        fail(code::kInvalidArgument, {name},
             fmt::format("was rendered with other settings: {:?}, not {:?}", other.settings, picture.settings));
    }
    if (!picture.layers.empty() && other.color().shape != picture.color().shape) {
        fail(code::kInvalidArgument, {name}, "is of another size");
    }
}

}  // namespace

std::uint32_t Picture::sample_count() const {
    std::uint32_t count = 0;
    for (const SampleRange& range : samples) count += range.end - range.first;
    return count;
}

double Picture::estimated_error() const {
    const std::span<const float> values = color().view().samples<float>();
    const std::span<const float> variances = layers.at(Layer::Variance).view().samples<float>();
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) sum += variances[i] / (double{values[i]} * values[i] + 0.01);
    return std::sqrt(sum / static_cast<double>(values.size()));
}

Result<> merge(Picture& picture, const Picture& other, const std::string& name) {
    return guarded([&] {
        check_alike(picture, other, name);
        std::vector<SampleRange> ranges = picture.samples;
        ranges.insert(ranges.end(), other.samples.begin(), other.samples.end());
        picture.samples = join(std::move(ranges), name);

        const double share = static_cast<double>(other.sample_count()) / std::max(picture.sample_count(), 1U);
        std::erase_if(picture.layers, [&](const auto& layer) { return !other.layers.contains(layer.first); });
        for (auto& [layer, image] : picture.layers) {
            const int power = layer == Layer::Variance ? 2 : 1;
            const double kept = std::pow(1 - share, power);
            const double added = std::pow(share, power);
            const std::span<float> values = image.samples<float>();
            const std::span<const float> others = other.layers.at(layer).view().samples<float>();
            constexpr std::size_t kValuesPerTask = 65536;
            parallel_ranges(values.size(), kValuesPerTask, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i)
                    values[i] = static_cast<float>(values[i] * kept + others[i] * added);
            });
        }
    });
}

}  // namespace ludus
