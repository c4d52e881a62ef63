#include "ludus/image/decode.h"

#include <array>

#include "codecs/codec.h"

namespace ludus {
namespace {

using namespace std::string_view_literals;

struct Codec {
    std::string_view format;
    bool (*recognises)(std::string_view content);
    ImageShape (*probe)(const ImageFile&);
    Image (*decode)(const ImageFile&);
};

bool is_webp(std::string_view content) {
    return content.size() >= 12 && content.starts_with("RIFF") && content.substr(8).starts_with("WEBP");
}

constexpr auto kCodecs = std::to_array<Codec>({
    {"PNG", [](std::string_view s) { return s.starts_with("\x89PNG"); }, probe_png, decode_png},
    {"JPEG", [](std::string_view s) { return s.starts_with("\xFF\xD8\xFF"); }, probe_jpeg, decode_jpeg},
    {"WebP", is_webp, probe_webp, decode_webp},
    {"OpenEXR", [](std::string_view s) { return s.starts_with(kExrMagic); }, probe_exr, decode_exr},
    {"Radiance", [](std::string_view s) { return s.starts_with("#?"); }, probe_radiance, decode_radiance},
    {"TGA", [](std::string_view s) { return looks_like_tga(bytes_of(s)); }, probe_tga, decode_tga},
    {"PFM", [](std::string_view s) { return s.starts_with("PF") || s.starts_with("Pf"); }, probe_pfm, decode_pfm},
});

/// A format that is only recognised, so that the refusal can name it.
struct ForeignFormat {
    std::string_view format;
    std::string_view magic;
    std::size_t offset = 0;
};

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {"KTX2 (Basis Universal)", "\xABKTX 20"},
    {"KTX", "\xABKTX 11"},
    {"Basis Universal", "sB"},
    {"DDS", "DDS "},
    {"BMP", "BM"},
    {"GIF", "GIF8"},
    {"TIFF", "II*\0"sv},
    {"TIFF", "MM\0*"sv},
    {"TIFF", "II+\0"sv},
    {"TIFF", "MM\0+"sv},
    {"Photoshop", "8BPS"},
    {"Ptex", "Ptex"},
    {"AVIF", "ftypavif", 4},
    {"HEIF", "ftypheic", 4},
    {"JPEG XL", "\xFF\x0A"},
    {"JPEG XL", "JXL ", 4},
    {"QOI", "qoif"},
    {"PGM", "P5"},
    {"PPM", "P6"},
});

std::string why_unreadable(std::string_view content) {
    if (content.empty()) return "the file is empty";
    if (content.starts_with("version https://git-lfs")) {
        return "the file is a Git LFS pointer, not the image; run `git lfs pull`";
    }
    for (const auto& [format, magic, offset] : kForeignFormats) {
        if (content.size() > offset && content.substr(offset).starts_with(magic)) {
            return std::string(format) + " images are not supported; convert the file to PNG or OpenEXR";
        }
    }
    return "the file is not a PNG, JPEG, WebP, TGA, PFM, Radiance or OpenEXR image";
}

const Codec& codec_of(ByteSpan file, const std::string& name) {
    for (const Codec& codec : kCodecs) {
        if (codec.recognises(as_text(file))) return codec;
    }
    fail(code::kUnsupportedFormat, {name}, why_unreadable(as_text(file)));
}

}  // namespace

Result<ImageShape> probe_image(ByteSpan file, const std::string& name) { return probe_image(file, file.size(), name); }

Result<ImageShape> probe_image(ByteSpan head, std::uint64_t file_size, const std::string& name) {
    return guarded([&] {
        const Codec& codec = codec_of(head, name);
        return codec.probe({head, name, codec.format, file_size - head.size()});
    });
}

Result<Image> decode_image(ByteSpan file, const std::string& name) {
    return guarded([&] {
        const Codec& codec = codec_of(file, name);
        return codec.decode({file, name, codec.format});
    });
}

}  // namespace ludus
