#include "ludus/image/convert.h"

#include <vector>

#include "rows.h"

namespace ludus {
namespace {

void change_channels(std::span<const float> from, PixelFormat from_format, float* out, PixelFormat format) {
    const bool from_grey = from_format.channels < 3;
    for (std::size_t i = 0; i < from.size(); i += from_format.channels, out += format.channels) {
        const float* in = &from[i];
        if (format.channels >= 3) {
            for (std::size_t c = 0; c < 3; ++c) out[c] = in[from_grey ? 0 : c];
        } else {
            out[0] = from_grey ? in[0] : (in[0] + in[1] + in[2]) / 3;
        }
        if (format.has_alpha()) out[format.channels - 1] = from_format.has_alpha() ? in[from_format.channels - 1] : 1;
    }
}

template <class Sample>
bool all_alphas_reach(const ImageView& image, Sample opaque) {
    const auto samples = image.samples<Sample>();
    const std::size_t channels = image.shape.format.channels;
    for (std::size_t i = channels - 1; i < samples.size(); i += channels) {
        if (samples[i] < opaque) return false;
    }
    return true;
}

}  // namespace

Image to_float(const ImageView& image, Transfer transfer, std::uint16_t channels) {
    const ImageShape& from = image.shape;
    Image result({from.width, from.height, {SampleType::F32, channels}});
    const std::size_t row_size = std::size_t{from.width} * channels;
    parallel_rows(from, [&](std::size_t begin, std::size_t end) {
        std::vector<float> row(std::size_t{from.width} * from.format.channels);
        for (std::size_t y = begin; y < end; ++y) {
            const auto out = result.samples<float>().subspan(y * row_size, row_size);
            if (channels == from.format.channels) {
                load_row(image, y, transfer, out);
            } else {
                load_row(image, y, transfer, row);
                change_channels(row, from.format, out.data(), result.shape.format);
            }
        }
    });
    return result;
}

Image quantize(const ImageView& image, Transfer transfer, SampleType type) {
    const ImageShape& from = image.shape;
    Image result({from.width, from.height, {type, from.format.channels}});
    const std::size_t row_size = std::size_t{from.width} * from.format.channels;
    parallel_rows(from, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            store_row(image.samples<float>().subspan(y * row_size, row_size), transfer, result, y);
        }
    });
    return result;
}

bool is_opaque(const ImageView& image) {
    if (!image.shape.format.has_alpha()) return true;
    switch (image.shape.format.type) {
        case SampleType::U8: return all_alphas_reach<std::uint8_t>(image, 0xFF);
        case SampleType::U16: return all_alphas_reach<std::uint16_t>(image, 0xFFFF);
        case SampleType::F16: return all_alphas_reach<_Float16>(image, 1);
        default: return all_alphas_reach<float>(image, 1);
    }
}

}  // namespace ludus
