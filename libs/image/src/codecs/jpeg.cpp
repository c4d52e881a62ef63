#include <algorithm>
#include <array>
#include <memory>

#include <turbojpeg.h>

#include "codecs/codec.h"
#include "ludus/core/result.h"

namespace ludus {
namespace {

// Encoders write about ten. Each scan costs a pass over the whole image, however few bytes it has.
constexpr int kMaxScans = 500;
// Huffman coding spends at least one bit on each block of 8 x 8 pixels.
constexpr std::size_t kMaxPixelsPerByte = 512;

// libjpeg's warnings about oddities that leave the pixels whole. The others mean that part of the image is missing.
constexpr auto kHarmlessWarnings = std::to_array<std::string_view>(
    {"extraneous bytes", "unknown JFIF revision", "Invalid SOS parameters", "Unknown Adobe color", "bad ICC marker"});

class Jpeg {
public:
    explicit Jpeg(const ImageFile& file) : file_(&file), handle_(tj3Init(TJINIT_DECOMPRESS), tj3Destroy) {
        if (!handle_) throw std::bad_alloc();
        tj3Set(handle_.get(), TJPARAM_SCANLIMIT, kMaxScans);
        check(tj3DecompressHeader(handle_.get(), octets(file.bytes), file.bytes.size()));
        const std::uint16_t channels = get(TJPARAM_COLORSPACE) == TJCS_GRAY ? 1 : 3;
        shape_ = file.checked_shape(get(TJPARAM_JPEGWIDTH), get(TJPARAM_JPEGHEIGHT), {SampleType::U8, channels});
        if (get(TJPARAM_PRECISION) != 8) file.unsupported("other than 8 bits a sample");
        if (get(TJPARAM_ARITHMETIC) == 0) file.require_bytes(shape_, shape_.pixel_count() / kMaxPixelsPerByte);
    }

    [[nodiscard]] const ImageShape& shape() const { return shape_; }
    [[nodiscard]] bool is_cmyk() const {
        return get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK;
    }

    [[nodiscard]] Image decompress(TJPF layout) const {
        Image image({shape_.width, shape_.height, {SampleType::U8, static_cast<std::uint16_t>(tjPixelSize[layout])}});
        check(tj3Decompress8(handle_.get(), octets(file_->bytes), file_->bytes.size(),
                             image.samples<std::uint8_t>().data(), 0, layout));
        return image;
    }

private:
    [[nodiscard]] int get(TJPARAM parameter) const { return tj3Get(handle_.get(), parameter); }

    void check(int status) const {
        if (status == 0) return;
        const std::string_view message = tj3GetErrorStr(handle_.get());
        if (message.ends_with(" scans")) fail(code::kLimitExceeded, {std::string(file_->name)}, std::string(message));
        const bool harmless = tj3GetErrorCode(handle_.get()) == TJERR_WARNING &&
                              std::ranges::any_of(kHarmlessWarnings, [&](auto text) { return message.contains(text); });
        if (!harmless && !message.starts_with("Premature end")) file_->malformed(message);
        // Only the first warning is kept, so a harmless one may hide that the last scan has no end marker.
        const std::string_view content = as_text(file_->bytes);
        if (!harmless || content.find("\xFF\xD9", content.rfind("\xFF\xDA")) == std::string_view::npos) {
            file_->truncated();
        }
    }

    const ImageFile* file_;
    std::unique_ptr<void, decltype(&tj3Destroy)> handle_;
    ImageShape shape_;
};

/// JPEG files store inks inverted, as Photoshop does: 255 is no ink.
void cmyk_to_rgb(Image& image) {
    const auto samples = image.samples<std::uint8_t>();
    for (std::size_t i = 0; i < image.shape.pixel_count(); ++i) {
        const unsigned key = samples[4 * i + 3];
        for (std::size_t c = 0; c < 3; ++c) {
            samples[3 * i + c] = static_cast<std::uint8_t>((samples[4 * i + c] * key + 127) / 255);
        }
    }
    image.shape.format.channels = 3;
    image.pixels.resize(image.shape.bytes());
}

}  // namespace

ImageShape probe_jpeg(const ImageFile& file) { return Jpeg(file).shape(); }

Image decode_jpeg(const ImageFile& file) {
    const Jpeg jpeg(file);
    if (!jpeg.is_cmyk()) return jpeg.decompress(jpeg.shape().format.channels == 1 ? TJPF_GRAY : TJPF_RGB);
    Image image = jpeg.decompress(TJPF_CMYK);
    cmyk_to_rgb(image);
    return image;
}

}  // namespace ludus
