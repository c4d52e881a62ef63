// Radiance pictures, as in Greg Ward's "Real Pixels" (Graphics Gems II): three mantissas share an exponent.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "codecs/codec.h"
#include "primaries.h"

namespace ludus {
namespace {

// One run of the old encoding covers 255 pixels in four bytes; those of the new one cover 127 in eight.
constexpr std::size_t kMaxPixelsPerByte = 64;

/// One half of the resolution line, such as "-Y 512".
struct Axis {
    bool is_x = false;
    bool reversed = false;  ///< Against our order, which runs right and down.
    std::int64_t size = 0;

    /// What the `index`th stored position adds to a pixel's place in an image of this width.
    [[nodiscard]] std::size_t offset(std::size_t index, std::size_t width) const {
        return (reversed ? static_cast<std::size_t>(size) - 1 - index : index) * (is_x ? 1 : width);
    }
};

struct Header {
    ImageShape shape;
    bool is_xyz = false;
    Axis across;  ///< From scanline to scanline.
    Axis along;
};

Axis read_axis(const ImageFile& file, ByteReader& reader) {
    const std::string_view name = reader.word();
    if (name != "-Y" && name != "+Y" && name != "-X" && name != "+X") file.malformed("it lacks its resolution line");
    return {name[1] == 'X', name == "-X" || name == "+Y", reader.number<std::int64_t>()};
}

Header read_header(const ImageFile& file, ByteReader& reader) {
    Header header;
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
        if (!line.starts_with("FORMAT=")) continue;
        header.is_xyz = line.contains("32-bit_rle_xyze");
        if (!header.is_xyz && !line.contains("32-bit_rle_rgbe")) file.unsupported("a format other than RGBE or XYZE");
    }
    header.across = read_axis(file, reader);
    header.along = read_axis(file, reader);
    reader.line();
    if (header.across.is_x == header.along.is_x) file.malformed("its resolution line names one axis twice");
    const auto [x, y] =
        header.along.is_x ? std::pair(header.along, header.across) : std::pair(header.across, header.along);
    header.shape = file.checked_shape(x.size, y.size, {SampleType::F32, 3});
    file.require_bytes(header.shape, header.shape.pixel_count() / kMaxPixelsPerByte);
    return header;
}

/// A scanline as four planes: the three mantissas and the exponent.
using Planes = std::array<std::vector<std::uint8_t>, 4>;

void read_plane(const ImageFile& file, ByteReader& reader, std::span<std::uint8_t> plane) {
    while (!plane.empty()) {
        const unsigned code = reader.byte();
        const std::size_t count = code > 128 ? code - 128 : code;
        if (count == 0 || count > plane.size()) file.malformed("a run does not fit its scanline");
        if (code > 128) {
            std::fill_n(plane.begin(), count, reader.byte());
        } else {
            std::copy_n(octets(reader.take(count)), count, plane.begin());
        }
        plane = plane.subspan(count);
    }
}

/// Whole pixels. (1, 1, 1, n) repeats the last one n times, and a second such in a row counts in 256s.
void read_flat_scanline(const ImageFile& file, ByteReader& reader, Planes& planes) {
    const std::size_t length = planes[0].size();
    unsigned shift = 0;
    for (std::size_t x = 0; x < length;) {
        const std::uint8_t* pixel = octets(reader.take(4));
        const bool repeats = x > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
        const std::size_t count = repeats ? std::size_t{pixel[3]} << shift : 1;
        if (count > length - x || shift > 16) file.malformed("a run does not fit its scanline");
        for (std::size_t c = 0; c < 4; ++c) std::fill_n(&planes[c][x], count, repeats ? planes[c][x - 1] : pixel[c]);
        x += count;
        shift = repeats ? shift + 8 : 0;
    }
}

void read_scanline(const ImageFile& file, ByteReader& reader, Planes& planes) {
    const std::size_t length = planes[0].size();
    const std::uint8_t* next = octets(reader.rest());
    const bool is_planar = length >= 8 && reader.rest().size() >= 4 && next[0] == 2 && next[1] == 2 && next[2] < 128;
    if (!is_planar) {
        read_flat_scanline(file, reader, planes);
        return;
    }
    reader.take(2);
    if (reader.integer<std::uint16_t>(std::endian::big) != length) file.malformed("a scanline has the wrong length");
    for (auto& plane : planes) read_plane(file, reader, plane);
}

/// What a mantissa is worth under each exponent, which has a bias of 128. The exponent 0 stands for black.
std::array<float, 256> mantissa_units() {
    std::array<float, 256> units{};
    for (std::size_t e = 1; e < units.size(); ++e) units[e] = std::ldexp(1.0F, static_cast<int>(e) - 128 - 8);
    return units;
}

}  // namespace

ImageShape probe_radiance(const ImageFile& file) {
    ByteReader reader(file);
    return read_header(file, reader).shape;
}

Image decode_radiance(const ImageFile& file) {
    ByteReader reader(file);
    const Header header = read_header(file, reader);
    Image image(header.shape);
    const auto pixels = image.samples<Vec3>();
    const std::array<float, 256> units = mantissa_units();
    Planes planes;
    planes.fill(std::vector<std::uint8_t>(static_cast<std::size_t>(header.along.size)));
    for (std::size_t scanline = 0; std::cmp_less(scanline, header.across.size); ++scanline) {
        read_scanline(file, reader, planes);
        const std::size_t start = header.across.offset(scanline, header.shape.width);
        for (std::size_t i = 0; i < planes[0].size(); ++i) {
            pixels[start + header.along.offset(i, header.shape.width)] =
                Vec3(planes[0][i], planes[1][i], planes[2][i]) * units[planes[3][i]];
        }
    }
    if (header.is_xyz) {
        const Mat3 to_rgb = xyz_to_rec709();
        for (Vec3& pixel : pixels) pixel = to_rgb * pixel;
    }
    return image;
}

}  // namespace ludus
