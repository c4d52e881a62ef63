#include "rows.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "ludus/core/color.h"

namespace ludus {
namespace {

constexpr std::size_t kPixelsPerTask = std::size_t{1} << 17U;

template <class Sample>
constexpr float kWhite = std::numeric_limits<Sample>::max();

/// The linear value of each sRGB code.
template <class Sample>
const std::vector<float>& srgb_table() {
    static const std::vector<float> table = [] {
        std::vector<float> values(std::size_t{std::numeric_limits<Sample>::max()} + 1);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = srgb_to_linear(static_cast<float>(i) / kWhite<Sample>);
        return values;
    }();
    return table;
}

/// Rounds to the nearest 8-bit sRGB code with two look-ups in place of a power. The curve rises by at most
/// 12.92 · 255 codes over [0, 1], so each of 4096 equal buckets holds at most one step from a code to the next.
class SrgbEncoder {
public:
    SrgbEncoder() {
        for (std::size_t code = 0; code < steps_.size(); ++code) {
            steps_[code] = srgb_to_linear((static_cast<float>(code) + 0.5F) / 255);
        }
        std::uint8_t code = 0;
        for (std::size_t bucket = 0; bucket <= kBuckets; ++bucket) {
            if (static_cast<float>(bucket) / kBuckets >= steps_[code]) ++code;
            codes_[bucket] = code;
        }
    }

    [[nodiscard]] std::uint8_t operator()(float unit) const {
        const std::uint8_t code = codes_[static_cast<unsigned>(unit * kBuckets)];
        return static_cast<std::uint8_t>(code + (unit >= steps_[code] ? 1 : 0));
    }

private:
    static constexpr std::size_t kBuckets = 4096;
    std::array<float, 256> steps_{};  ///< Where each code gives way to the next.
    std::array<std::uint8_t, kBuckets + 1> codes_{};
};

float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }

template <class Sample>
Sample round_unit(float unit) {
    return static_cast<Sample>(std::nearbyint(unit * kWhite<Sample>));
}

/// Converts every sample with `color`, in one loop that can be vectorised, and then the alphas again.
template <class From, class To>
void convert_row(const From* in, std::span<To> out, PixelFormat format, const auto& color, const auto& alpha) {
    std::transform(in, in + out.size(), out.begin(), color);
    if (!format.has_alpha()) return;
    for (std::size_t i = format.channels - 1U; i < out.size(); i += format.channels) out[i] = alpha(in[i]);
}

template <class Sample>
void load_samples(const ImageView& image, std::size_t y, Transfer transfer, std::span<float> row) {
    const Sample* in = image.samples<Sample>().data() + y * row.size();
    if constexpr (std::is_integral_v<Sample>) {
        const auto linear = [](Sample sample) { return static_cast<float>(sample) / kWhite<Sample>; };
        if (transfer == Transfer::Linear) {
            std::transform(in, in + row.size(), row.begin(), linear);
        } else {
            const float* table = srgb_table<Sample>().data();
            convert_row(in, row, image.shape.format, [table](Sample sample) { return table[sample]; }, linear);
        }
    } else {
        std::copy_n(in, row.size(), row.begin());
    }
}

template <class Sample>
void store_samples(std::span<const float> row, Transfer transfer, Image& image, std::size_t y) {
    const auto out = image.samples<Sample>().subspan(y * row.size(), row.size());
    if constexpr (std::is_integral_v<Sample>) {
        const auto linear = [](float value) { return round_unit<Sample>(saturate(value)); };
        if (transfer == Transfer::Linear) {
            std::ranges::transform(row, out.begin(), linear);
        } else if constexpr (sizeof(Sample) == 1) {
            static const SrgbEncoder encoder;
            convert_row(
                row.data(), out, image.shape.format, [](float value) { return encoder(saturate(value)); }, linear);
        } else {
            const auto srgb = [](float value) { return round_unit<Sample>(linear_to_srgb(saturate(value))); };
            convert_row(row.data(), out, image.shape.format, srgb, linear);
        }
    } else {
        std::ranges::transform(row, out.begin(), [](float value) { return static_cast<Sample>(value); });
    }
}

}  // namespace

void parallel_rows(const ImageShape& shape, const std::function<void(std::size_t, std::size_t)>& task) {
    parallel_ranges(shape.height, 1 + kPixelsPerTask / std::max(shape.width, 1U), task);
}

void load_row(const ImageView& image, std::size_t y, Transfer transfer, std::span<float> row) {
    switch (image.shape.format.type) {
        case SampleType::U8: load_samples<std::uint8_t>(image, y, transfer, row); break;
        case SampleType::U16: load_samples<std::uint16_t>(image, y, transfer, row); break;
        case SampleType::F16: load_samples<_Float16>(image, y, transfer, row); break;
        case SampleType::F32: load_samples<float>(image, y, transfer, row); break;
    }
}

void store_row(std::span<const float> row, Transfer transfer, Image& image, std::size_t y) {
    switch (image.shape.format.type) {
        case SampleType::U8: store_samples<std::uint8_t>(row, transfer, image, y); break;
        case SampleType::U16: store_samples<std::uint16_t>(row, transfer, image, y); break;
        case SampleType::F16: store_samples<_Float16>(row, transfer, image, y); break;
        case SampleType::F32: store_samples<float>(row, transfer, image, y); break;
    }
}

}  // namespace ludus
