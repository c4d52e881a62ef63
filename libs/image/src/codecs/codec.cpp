#include "codecs/codec.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "ludus/image/decode.h"

namespace ludus {

void ImageFile::malformed(std::string_view cause) const {
    fail(code::kMalformedInput, {std::string(name)}, fmt::format("the {} image is damaged: {}", format, cause));
}

void ImageFile::truncated() const { malformed("the file is truncated"); }

void ImageFile::unsupported(std::string_view feature) const {
    fail(code::kUnsupportedFormat, {std::string(name)},
         fmt::format("{} images with {} are not supported", format, feature));
}

ImageShape ImageFile::checked_shape(std::int64_t width, std::int64_t height, PixelFormat pixel_format) const {
    if (width <= 0 || height <= 0) malformed(fmt::format("it declares {} x {} pixels", width, height));
    const ImageShape shape{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), pixel_format};
    if (std::cmp_greater(std::max(width, height), kMaxImageSide) || shape.bytes() > kMaxImageBytes) {
        fail(code::kLimitExceeded, {std::string(name)},
             fmt::format("the {} image declares {} x {} pixels; the limits are {} a side and {} GiB decoded", format,
                         width, height, kMaxImageSide, kMaxImageBytes >> 30U));
    }
    return shape;
}

void ImageFile::require_bytes(const ImageShape& shape, std::uint64_t least_bytes) const {
    if (size() >= least_bytes) return;
    malformed(fmt::format("the file is truncated, as {} bytes cannot hold {} x {} pixels", size(), shape.width,
                          shape.height));
}

std::string_view ByteReader::word() {
    constexpr std::string_view kSpace = " \t\r\n";
    take(as_text(rest_).find_first_not_of(kSpace));
    return as_text(take(as_text(rest_).find_first_of(kSpace)));
}

template <class Number>
Number ByteReader::number() {
    std::string_view text = word();
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    const auto [last, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || last != text.data() + text.size()) file_->malformed("its header lacks a number");
    return value;
}

template std::int64_t ByteReader::number();
template float ByteReader::number();

std::string_view ByteReader::line() {
    std::string_view text = as_text(take(as_text(rest_).find('\n')));
    take(1);
    if (text.ends_with('\r')) text.remove_suffix(1);
    return text;
}

}  // namespace ludus
