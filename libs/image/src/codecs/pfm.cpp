// The portable float map: "PF" or "Pf", the size, a scale whose sign gives the byte order, and rows from the bottom.

#include <cmath>

#include "codecs/codec.h"
#include "ludus/image/encode.h"
#include "rows.h"

namespace ludus {
namespace {

struct Pfm {
    ImageShape shape;
    float scale = 1;
    ByteSpan rows;
};

Pfm parse(const ImageFile& file) {
    ByteReader reader(file);
    const std::string_view magic = reader.word();
    if (magic.size() != 2) file.malformed("it starts with neither PF nor Pf");
    const std::uint16_t channels = magic == "PF" ? 3 : 1;
    const auto width = reader.number<std::int64_t>();
    const auto height = reader.number<std::int64_t>();
    Pfm pfm{file.checked_shape(width, height, {SampleType::F32, channels}), reader.number<float>()};
    if (!std::isnormal(pfm.scale)) file.malformed("its scale is zero or not finite");

    // One character ends the header. Pixels may start with any byte, so only the file's length shows a longer line end.
    const std::string_view rest = as_text(reader.rest());
    const std::size_t line_end = rest.find_first_not_of(" \t\r");
    const bool is_long = line_end < rest.size() && rest[line_end] == '\n' && rest.size() - line_end > pfm.shape.bytes();
    reader.take(is_long ? line_end + 1 : 1);
    if (reader.rest().size() + file.unread < pfm.shape.bytes()) file.truncated();
    pfm.rows = reader.rest();
    return pfm;
}

void copy_upside_down(const ImageShape& shape, ByteSpan from, std::span<std::byte> to) {
    const std::size_t row_bytes = shape.width * shape.format.pixel_bytes();
    parallel_rows(shape, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y)
            std::memcpy(&to[y * row_bytes], &from[(shape.height - 1 - y) * row_bytes], row_bytes);
    });
}

}  // namespace

ImageShape probe_pfm(const ImageFile& file) { return parse(file).shape; }

Image decode_pfm(const ImageFile& file) {
    const Pfm pfm = parse(file);
    Image image(pfm.shape);
    copy_upside_down(pfm.shape, pfm.rows, image.pixels);
    if ((pfm.scale < 0 ? std::endian::little : std::endian::big) != std::endian::native) {
        for (float& sample : image.samples<float>()) {
            sample = std::bit_cast<float>(std::byteswap(std::bit_cast<std::uint32_t>(sample)));
        }
    }
    if (const float scale = std::abs(pfm.scale); scale != 1) {
        for (float& sample : image.samples<float>()) sample *= scale;
    }
    return image;
}

Result<Bytes> encode_pfm(const ImageView& image) {
    return guarded([&] {
        const auto& [width, height, format] = image.shape;
        if (!is_complete(image) || format.type != SampleType::F32 || (format.channels != 1 && format.channels != 3)) {
            fail(code::kInvalidArgument, {}, "a PFM takes a grey or RGB image of 32-bit floats");
        }
        const std::string header = (format.channels == 3 ? "PF\n" : "Pf\n") + std::to_string(width) + ' ' +
                                   std::to_string(height) +
                                   (std::endian::native == std::endian::little ? "\n-1.0\n" : "\n1.0\n");
        Bytes file(header.size() + image.pixels.size());
        std::ranges::copy(bytes_of(header), file.begin());
        copy_upside_down(image.shape, image.pixels, std::span(file).subspan(header.size()));
        return file;
    });
}

}  // namespace ludus
