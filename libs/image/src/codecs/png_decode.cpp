#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include <libdeflate.h>

#include "codecs/codec.h"
#include "codecs/png.h"
#include "rows.h"

namespace ludus {
namespace {

using png::ColorType;

/// A PNG file's chunks, parsed but not inflated.
struct Png {
    ImageShape shape;  ///< Of the decoded image.
    ColorType color_type = ColorType::Grey;
    unsigned depth = 0;
    bool interlaced = false;
    ByteSpan palette;
    ByteSpan transparency;
    std::vector<ByteSpan> data;

    [[nodiscard]] unsigned stored_channels() const {
        switch (color_type) {
            case ColorType::Grey:
            case ColorType::Palette: return 1;
            case ColorType::GreyAlpha: return 2;
            case ColorType::Rgb: return 3;
            case ColorType::Rgba: return 4;
        }
        return 0;
    }
    [[nodiscard]] std::size_t row_bytes(std::size_t pixels) const {
        return (pixels * stored_channels() * depth + 7) / 8;
    }
    /// Whether each stored pixel is one small number, which a table turns into the decoded pixel.
    [[nodiscard]] bool is_indexed() const { return color_type == ColorType::Palette || depth < 8; }
};

/// The pixels that are stored together: all of them, or one of the seven grids of Adam7 interlacing.
struct Pass {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t step_x = 1;
    std::uint32_t step_y = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

std::vector<Pass> passes_of(const Png& png) {
    std::vector<Pass> passes(1);
    if (png.interlaced) {
        passes = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    }
    for (Pass& pass : passes) {
        pass.width = (png.shape.width + pass.step_x - 1 - pass.x) / pass.step_x;
        pass.height = (png.shape.height + pass.step_y - 1 - pass.y) / pass.step_y;
    }
    std::erase_if(passes, [](const Pass& pass) { return pass.width == 0 || pass.height == 0; });
    return passes;
}

std::size_t filtered_bytes(const Png& png, const Pass& pass) { return (png.row_bytes(pass.width) + 1) * pass.height; }

struct Chunk {
    std::string_view type;
    ByteSpan content;
};

Chunk read_chunk(const ImageFile& file, ByteReader& reader) {
    const std::size_t length = reader.integer<std::uint32_t>(std::endian::big);
    const ByteSpan checked = reader.take(4 + length);
    const auto crc = reader.integer<std::uint32_t>(std::endian::big);
    const Chunk chunk{as_text(checked.first(4)), checked.subspan(4)};
    // The pixels have a checksum of their own, and the other chunks are not used.
    const bool matters = chunk.type == "IHDR" || chunk.type == "PLTE" || chunk.type == "tRNS";
    if (matters && crc != libdeflate_crc32(0, checked.data(), checked.size())) {
        file.malformed("its " + std::string(chunk.type) + " chunk fails its checksum");
    }
    return chunk;
}

void read_header(const ImageFile& file, const Chunk& chunk, Png& png) {
    if (chunk.type == "CgBI") file.unsupported("Apple's CgBI layout");
    if (chunk.type != "IHDR") file.malformed("it does not start with a header chunk");
    const ImageFile header{chunk.content, file.name, file.format};
    ByteReader reader(header);
    png.shape.width = reader.integer<std::uint32_t>(std::endian::big);
    png.shape.height = reader.integer<std::uint32_t>(std::endian::big);
    png.depth = reader.byte();
    png.color_type = static_cast<ColorType>(reader.byte());
    const auto methods = reader.integer<std::uint16_t>(std::endian::big);
    const unsigned interlace = reader.byte();
    png.interlaced = interlace == 1;

    const unsigned least_depth = png.stored_channels() == 1 ? 1 : 8;
    const unsigned most_depth = png.color_type == ColorType::Palette ? 8 : 16;
    if (png.stored_channels() == 0 || !std::has_single_bit(png.depth) || png.depth < least_depth ||
        png.depth > most_depth || methods != 0 || interlace > 1) {
        file.malformed("its header declares a kind of PNG that does not exist");
    }
}

PixelFormat decoded_format(const Png& png) {
    const unsigned stored = png.stored_channels();
    const bool has_color_key = stored % 2 == 1 && png.transparency.size() == std::size_t{2} * stored;
    unsigned channels = has_color_key ? stored + 1 : stored;
    if (png.color_type == ColorType::Palette) channels = png.transparency.empty() ? 3 : 4;
    return {png.depth == 16 ? SampleType::U16 : SampleType::U8, static_cast<std::uint16_t>(channels)};
}

Png parse(const ImageFile& file) {
    ByteReader reader(file);
    if (as_text(reader.take(png::kSignature.size())) != png::kSignature) {
        file.malformed("its line ends were converted, as if it were text");
    }
    Png png;
    read_header(file, read_chunk(file, reader), png);
    // What follows the last data chunk is not needed, so a file may lack its end.
    const auto at_data = [&] { return reader.rest().size() >= 8 && as_text(reader.rest()).substr(4, 4) == "IDAT"; };
    while (at_data() ? file.unread == 0 : png.data.empty()) {
        const Chunk chunk = read_chunk(file, reader);
        if (chunk.type == "PLTE") png.palette = chunk.content;
        if (chunk.type == "tRNS") png.transparency = chunk.content;
        if (chunk.type == "IDAT") png.data.push_back(chunk.content);
        if (chunk.type == "IEND") file.malformed("it has no pixel data");
    }
    if (png.color_type == ColorType::Palette && png.palette.empty()) file.malformed("it lacks its palette");
    png.shape = file.checked_shape(png.shape.width, png.shape.height, decoded_format(png));
    file.require_bytes(png.shape, png.row_bytes(png.shape.width) * png.shape.height / kMaxDeflateRatio);
    return png;
}

Bytes join(const std::vector<ByteSpan>& pieces) {
    std::size_t size = 0;
    for (const ByteSpan piece : pieces) size += piece.size();
    Bytes joined(size);
    std::byte* out = joined.data();
    for (const ByteSpan piece : pieces) out = std::ranges::copy(piece, out).out;
    return joined;
}

Bytes inflate(const ImageFile& file, const Png& png, std::size_t size) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    const Bytes joined = png.data.size() > 1 ? join(png.data) : Bytes();
    const ByteSpan stream = png.data.size() > 1 ? joined : png.data.front();

    // Some encoders write a row too many.
    Bytes filtered(size + png.row_bytes(png.shape.width) + png::kUnfilterPadding);
    std::size_t inflated = 0;
    const libdeflate_result result = libdeflate_zlib_decompress(decompressor.get(), stream.data(), stream.size(),
                                                                filtered.data(), filtered.size(), &inflated);
    if (result != LIBDEFLATE_SUCCESS || inflated < size) file.malformed("its pixel data is corrupt or truncated");
    return filtered;
}

using ColorTable = std::array<std::array<std::uint8_t, 4>, 256>;

/// The decoded pixel for each palette index, or for each grey level of fewer than eight bits.
ColorTable color_table(const Png& png) {
    ColorTable table{};
    const std::uint8_t* alpha = octets(png.transparency);
    if (png.color_type == ColorType::Palette) {
        for (std::size_t i = 0; i < table.size(); ++i) {
            if (3 * i + 3 <= png.palette.size()) std::copy_n(octets(png.palette) + 3 * i, 3, table[i].begin());
            table[i][3] = i < png.transparency.size() ? alpha[i] : 255;
        }
    } else if (png.is_indexed()) {
        const unsigned white = (1U << png.depth) - 1;
        for (unsigned i = 0; i <= white; ++i) table[i] = {static_cast<std::uint8_t>(i * 255 / white), 255};
        if (png.shape.format.has_alpha()) table[alpha[1] & white][1] = 0;
    }
    return table;
}

/// One stored row, and where its pixels go.
struct RowCopy {
    const std::uint8_t* in;
    std::uint8_t* out;
    std::size_t pixels;
    std::size_t out_stride;
};

template <std::size_t Channels>
void look_up_row(RowCopy row, unsigned depth, const ColorTable& table) {
    const auto put = [&](std::size_t x, unsigned index) {
        std::memcpy(row.out + x * row.out_stride, table[index].data(), Channels);
    };
    // Nearly every palette has whole bytes for indices, and the shifts would take most of the time.
    if (depth == 8) {
        for (std::size_t x = 0; x < row.pixels; ++x) put(x, row.in[x]);
        return;
    }
    const unsigned mask = (1U << depth) - 1;
    for (std::size_t x = 0, bit = 0; x < row.pixels; ++x, bit += depth)
        put(x, (unsigned{row.in[bit / 8]} >> (8 - depth - bit % 8)) & mask);
}

/// Copies whole samples, and adds an alpha if the file names one colour as transparent.
void copy_row(RowCopy row, const Png& png) {
    const std::size_t stored_bytes = png.row_bytes(1);
    const std::size_t alpha_bytes = png.shape.format.pixel_bytes() - stored_bytes;
    std::array<std::uint8_t, 6> key{};
    // The key has 16 bits a channel at any depth.
    for (std::size_t i = 0; alpha_bytes != 0 && i < stored_bytes; ++i) {
        key[i] = octets(png.transparency)[png.depth == 16 ? i : 2 * i + 1];
    }
    for (std::size_t x = 0; x < row.pixels; ++x) {
        const std::uint8_t* in = row.in + x * stored_bytes;
        std::uint8_t* alpha = std::copy_n(in, stored_bytes, row.out + x * row.out_stride);
        if (alpha_bytes != 0) std::fill_n(alpha, alpha_bytes, std::equal(in, in + stored_bytes, key.begin()) ? 0 : 255);
    }
}

void expand_pass(const Png& png, const Pass& pass, const std::uint8_t* rows, Image& image) {
    constexpr std::array kLookUps{look_up_row<1>, look_up_row<2>, look_up_row<3>, look_up_row<4>};
    const ColorTable table = color_table(png);
    const std::size_t pixel_bytes = png.shape.format.pixel_bytes();
    parallel_rows({pass.width, pass.height}, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            const std::size_t first = (pass.y + y * pass.step_y) * png.shape.width + pass.x;
            const RowCopy row{rows + y * png.row_bytes(pass.width), &image.samples<std::uint8_t>()[first * pixel_bytes],
                              pass.width, pass.step_x * pixel_bytes};
            if (png.is_indexed()) {
                kLookUps[pixel_bytes - 1](row, png.depth, table);
            } else {
                copy_row(row, png);
            }
        }
    });
}

}  // namespace

ImageShape probe_png(const ImageFile& file) { return parse(file).shape; }

Image decode_png(const ImageFile& file) {
    const Png png = parse(file);
    const std::vector<Pass> passes = passes_of(png);
    std::size_t size = 0;
    for (const Pass& pass : passes) size += filtered_bytes(png, pass);
    Bytes filtered = inflate(file, png, size);

    // Most files store just the decoded pixels. The buffer that they were inflated into then becomes the image.
    const bool in_place = !png.interlaced && !png.is_indexed() && png.stored_channels() == png.shape.format.channels;
    Image image = in_place ? Image() : Image(png.shape);
    auto* rows = reinterpret_cast<std::uint8_t*>(filtered.data());
    for (const Pass& pass : passes) {
        if (!png::unfilter(rows, pass.height, png.row_bytes(pass.width), png.row_bytes(1))) {
            file.malformed("a row has an unknown filter");
        }
        if (!in_place) expand_pass(png, pass, rows, image);
        rows += filtered_bytes(png, pass);
    }
    if (in_place) {
        image.shape = png.shape;
        image.pixels = std::move(filtered);
        image.pixels.resize(png.shape.bytes());
    }
    if (png.depth == 16 && std::endian::native == std::endian::little) {
        for (std::uint16_t& sample : image.samples<std::uint16_t>()) sample = std::byteswap(sample);
    }
    return image;
}

}  // namespace ludus
