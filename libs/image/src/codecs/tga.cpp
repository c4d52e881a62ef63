// Truevision's TGA File Format Specification, version 2.0.

#include <algorithm>
#include <vector>

#include "codecs/codec.h"

namespace ludus {
namespace {

constexpr std::size_t kHeaderBytes = 18;
constexpr std::size_t kMaxPacketPixels = 128;

enum class Kind : std::uint8_t { Palette = 1, Color = 2, Grey = 3 };

struct Header {
    std::size_t id_bytes = 0;
    unsigned palette_type = 0;
    Kind kind = Kind::Color;
    bool run_length = false;
    std::size_t palette_first = 0;
    std::size_t palette_size = 0;
    unsigned palette_bits = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    unsigned bits = 0;
    unsigned alpha_bits = 0;
    bool from_right = false;
    bool from_top = false;

    [[nodiscard]] std::size_t stored_bytes() const { return (bits + 7) / 8; }
    [[nodiscard]] unsigned color_bits() const { return kind == Kind::Palette ? palette_bits : bits; }
    [[nodiscard]] std::uint16_t channels() const {
        if (kind == Kind::Grey) return bits == 8 ? 1 : 2;
        return color_bits() == 32 || (color_bits() == 16 && alpha_bits != 0) ? 4 : 3;
    }
};

Header parse_header(ByteSpan bytes) {
    const std::uint8_t* h = octets(bytes);
    const auto word = [h](std::size_t at) { return std::uint32_t{h[at]} | std::uint32_t{h[at + 1]} << 8U; };
    return {.id_bytes = h[0],
            .palette_type = h[1],
            .kind = static_cast<Kind>(h[2] & ~8U),
            .run_length = (h[2] & 8U) != 0,
            .palette_first = word(3),
            .palette_size = h[1] == 0 ? 0 : word(5),
            .palette_bits = h[7],
            .width = word(12),
            .height = word(14),
            .bits = h[16],
            .alpha_bits = h[17] & 0x0FU,
            .from_right = (h[17] & 0x10U) != 0,
            .from_top = (h[17] & 0x20U) != 0};
}

template <std::size_t Channels>
void swap_red_and_blue(const std::uint8_t* __restrict in, std::span<std::uint8_t> out) {
    for (std::size_t i = 0; i < out.size(); i += Channels) {
        out[i] = in[i + 2];
        out[i + 1] = in[i + 1];
        out[i + 2] = in[i];
        if constexpr (Channels == 4) out[i + 3] = in[i + 3];
    }
}

/// From the top bit down: one of alpha, and five each of red, green and blue.
void unpack_16_bits(const std::uint8_t* in, std::size_t channels, std::span<std::uint8_t> out) {
    for (std::size_t i = 0; i < out.size(); i += channels, in += 2) {
        const unsigned packed = in[0] | unsigned{in[1]} << 8U;
        for (unsigned c = 0; c < 3; ++c) {
            out[i + c] = static_cast<std::uint8_t>((((packed >> (10 - 5 * c)) & 31U) * 255 + 15) / 31);
        }
        if (channels == 4) out[i + 3] = (packed & 0x8000U) != 0 ? 255 : 0;
    }
}

/// Turns stored colours, of pixels or of the palette, into decoded ones.
void unpack_colors(const Header& header, const std::uint8_t* in, std::span<std::uint8_t> out) {
    if (header.kind == Kind::Grey) {
        std::copy_n(in, out.size(), out.begin());
    } else if (header.color_bits() == 32) {
        swap_red_and_blue<4>(in, out);
    } else if (header.color_bits() == 24) {
        swap_red_and_blue<3>(in, out);
    } else {
        unpack_16_bits(in, header.channels(), out);
    }
}

/// Hands out decoded rows in the file's order.
class RowReader {
public:
    RowReader(const ImageFile& file, const Header& header) : file_(&file), header_(header), reader_(file) {
        reader_.take(kHeaderBytes + header.id_bytes);
        const ByteSpan palette = reader_.take(header.palette_size * ((header.palette_bits + 7) / 8));
        if (header.kind != Kind::Palette) return;
        palette_.resize(header.palette_size * header.channels());
        unpack_colors(header, octets(palette), palette_);
    }

    void read(std::span<std::uint8_t> out) {
        const std::size_t row_bytes = header_.width * header_.stored_bytes();
        const std::uint8_t* stored = octets(header_.run_length ? expand_packets(row_bytes) : reader_.take(row_bytes));
        if (header_.kind == Kind::Palette) {
            look_up(stored, out);
        } else {
            unpack_colors(header_, stored, out);
        }
    }

private:
    /// A packet may run on into the next row, so what is left over waits at the end of `expanded_`.
    ByteSpan expand_packets(std::size_t row_bytes) {
        const std::size_t pixel_bytes = header_.stored_bytes();
        expanded_.resize(row_bytes + kMaxPacketPixels * pixel_bytes);
        std::byte* const row = expanded_.data();
        std::memmove(row, row + row_bytes, left_over_);
        std::size_t filled = left_over_;
        while (filled < row_bytes) {
            const unsigned packet = reader_.byte();
            const std::size_t bytes = ((packet & 0x7FU) + 1) * pixel_bytes;
            const ByteSpan stored = reader_.take((packet & 0x80U) != 0 ? pixel_bytes : bytes);
            std::ranges::copy(stored, row + filled);
            for (std::size_t i = filled + stored.size(); i < filled + bytes; ++i) row[i] = row[i - pixel_bytes];
            filled += bytes;
        }
        left_over_ = filled - row_bytes;
        return {row, row_bytes};
    }

    void look_up(const std::uint8_t* indices, std::span<std::uint8_t> out) const {
        const std::size_t channels = header_.channels();
        for (std::size_t x = 0; x < header_.width; ++x) {
            const std::size_t index = header_.bits == 8 ? indices[x] : indices[2 * x] + 256U * indices[2 * x + 1];
            const std::size_t entry = index - header_.palette_first;
            if (entry >= header_.palette_size) file_->malformed("a pixel lies outside the palette");
            std::copy_n(&palette_[entry * channels], channels, &out[x * channels]);
        }
    }

    const ImageFile* file_;
    Header header_;
    ByteReader reader_;
    std::vector<std::uint8_t> palette_;
    Bytes expanded_;
    std::size_t left_over_ = 0;
};

void mirror_row(std::span<std::uint8_t> row, std::size_t channels) {
    std::ranges::reverse(row);
    for (std::size_t i = 0; i < row.size(); i += channels) std::ranges::reverse(row.subspan(i, channels));
}

void make_opaque_if_alpha_is_blank(std::span<std::uint8_t> rgba) {
    for (std::size_t i = 3; i < rgba.size(); i += 4) {
        if (rgba[i] != 0) return;
    }
    for (std::size_t i = 3; i < rgba.size(); i += 4) rgba[i] = 255;
}

}  // namespace

bool looks_like_tga(ByteSpan bytes) {
    if (bytes.size() < kHeaderBytes) return false;
    const Header header = parse_header(bytes);
    const unsigned color_bits = header.color_bits();
    const bool is_color = color_bits == 15 || color_bits == 16 || color_bits == 24 || color_bits == 32;
    const bool is_narrow = header.bits == 8 || header.bits == 16;
    switch (header.kind) {
        case Kind::Palette: return header.palette_type == 1 && is_color && is_narrow;
        case Kind::Color: return header.palette_type <= 1 && is_color;
        case Kind::Grey: return header.palette_type <= 1 && is_narrow;
    }
    return false;
}

ImageShape probe_tga(const ImageFile& file) {
    const Header header = parse_header(file.bytes);
    const ImageShape shape = file.checked_shape(header.width, header.height, {SampleType::U8, header.channels()});
    const std::size_t stored_pixels = shape.pixel_count() / (header.run_length ? kMaxPacketPixels : 1);
    file.require_bytes(shape, stored_pixels * header.stored_bytes());
    return shape;
}

Image decode_tga(const ImageFile& file) {
    Image image(probe_tga(file));
    const Header header = parse_header(file.bytes);
    RowReader rows(file, header);
    const std::size_t row_bytes = std::size_t{header.width} * header.channels();
    for (std::size_t i = 0; i < header.height; ++i) {
        const std::size_t y = header.from_top ? i : header.height - 1 - i;
        const auto row = image.samples<std::uint8_t>().subspan(y * row_bytes, row_bytes);
        rows.read(row);
        if (header.from_right) mirror_row(row, header.channels());
    }
    // Some writers pad pixels with zero bits, and others store alpha without declaring it. Only the content tells.
    if (header.channels() == 4 && header.alpha_bits < 8) make_opaque_if_alpha_is_blank(image.samples<std::uint8_t>());
    return image;
}

}  // namespace ludus
