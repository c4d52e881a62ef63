#include <webp/decode.h>

#include "codecs/codec.h"

namespace ludus {

ImageShape probe_webp(const ImageFile& file) {
    // A flat image of any size fits in a few bytes, so only the container's own length can be checked.
    ByteReader container(file);
    container.take(4);
    const auto length = container.integer<std::uint32_t>(std::endian::little);
    if (length > container.rest().size() + file.unread) file.truncated();

    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(octets(file.bytes), file.bytes.size(), &features) != VP8_STATUS_OK) {
        file.malformed("its header cannot be read");
    }
    if (features.has_animation != 0) file.unsupported("animation");
    const std::uint16_t channels = features.has_alpha != 0 ? 4 : 3;
    return file.checked_shape(features.width, features.height, {SampleType::U8, channels});
}

Image decode_webp(const ImageFile& file) {
    Image image(probe_webp(file));
    const auto decode_into = image.shape.format.has_alpha() ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    const auto out = image.samples<std::uint8_t>();
    const auto row_bytes = static_cast<int>(out.size() / image.shape.height);
    if (decode_into(octets(file.bytes), file.bytes.size(), out.data(), out.size(), row_bytes) == nullptr) {
        file.malformed("its pixel data is corrupt");
    }
    return image;
}

}  // namespace ludus
