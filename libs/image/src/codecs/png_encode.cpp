#include <algorithm>
#include <array>
#include <memory>

#include <libdeflate.h>

#include "codecs/codec.h"
#include "codecs/png.h"
#include "ludus/image/encode.h"
#include "rows.h"

namespace ludus {
namespace {

// On filtered pixels, higher levels take several times as long to save a few percent.
constexpr int kDeflateLevel = 1;
// The format's limit is 2 GiB less one byte.
constexpr std::size_t kMaxChunkBytes = std::size_t{1} << 30U;

/// Unlike the decoder's, this loop has no chain from pixel to pixel, and the compiler vectorises it.
void filter_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t pixel_bytes,
                std::span<std::uint8_t> out) {
    for (std::size_t i = 0; i < pixel_bytes; ++i) out[i] = static_cast<std::uint8_t>(row[i] - above[i]);
    for (std::size_t i = pixel_bytes; i < out.size(); ++i) {
        const auto predicted = png::paeth<std::int16_t>(row[i - pixel_bytes], above[i], above[i - pixel_bytes]);
        out[i] = static_cast<std::uint8_t>(row[i] - predicted);
    }
}

Array<std::uint8_t> filter_rows(const ImageView& image) {
    const PixelFormat format = image.shape.format;
    const std::size_t row_bytes = image.shape.width * format.pixel_bytes();
    const std::vector<std::uint8_t> zeros(row_bytes);
    Array<std::uint8_t> filtered((row_bytes + 1) * image.shape.height);
    parallel_rows(image.shape, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            const std::uint8_t* row = octets(image.pixels) + y * row_bytes;
            filtered[y * (row_bytes + 1)] = std::to_underlying(png::Filter::Paeth);
            const auto out = std::span(filtered).subspan(y * (row_bytes + 1) + 1, row_bytes);
            filter_row(row, y == 0 ? zeros.data() : row - row_bytes, format.pixel_bytes(), out);
            // Filters treat each byte of a pixel apart, so the bytes can be put in PNG's order afterwards.
            if (format.type == SampleType::U16 && std::endian::native == std::endian::little) {
                for (std::size_t i = 0; i < row_bytes; i += 2) std::swap(out[i], out[i + 1]);
            }
        }
    });
    return filtered;
}

Bytes deflate(ByteSpan bytes) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    Bytes stream(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    stream.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
}

void append_big_endian(Bytes& out, std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U}) out.push_back(static_cast<std::byte>(value >> shift));
}

void append_chunk(Bytes& out, std::string_view type, ByteSpan content) {
    append_big_endian(out, content.size());
    const std::size_t start = out.size();
    append_bytes(out, bytes_of(type));
    append_bytes(out, content);
    append_big_endian(out, libdeflate_crc32(0, &out[start], out.size() - start));
}

Bytes header_of(const ImageShape& shape) {
    using enum png::ColorType;
    constexpr std::array kColorTypes{Grey, GreyAlpha, Rgb, Rgba};
    Bytes header;
    append_big_endian(header, shape.width);
    append_big_endian(header, shape.height);
    header.push_back(static_cast<std::byte>(8 * shape.format.sample_bytes()));
    header.push_back(static_cast<std::byte>(kColorTypes[shape.format.channels - 1]));
    header.insert(header.end(), 3, std::byte{0});  // The only compression and filter methods, and no interlacing.
    return header;
}

}  // namespace

Result<Bytes> encode_png(const ImageView& image) {
    return guarded([&] {
        if (!is_complete(image) || image.shape.format.is_float() || image.shape.format.channels > 4) {
            fail(code::kInvalidArgument, {}, "a PNG takes an image of one to four 8- or 16-bit channels");
        }
        const Bytes stream = deflate(bytes_of(filter_rows(image)));
        Bytes file;
        file.reserve(stream.size() + 256);
        append_bytes(file, bytes_of(png::kSignature));
        append_chunk(file, "IHDR", header_of(image.shape));
        for (std::size_t at = 0; at < stream.size(); at += kMaxChunkBytes) {
            append_chunk(file, "IDAT", ByteSpan(stream).subspan(at, std::min(kMaxChunkBytes, stream.size() - at)));
        }
        append_chunk(file, "IEND", {});
        return file;
    });
}

}  // namespace ludus
