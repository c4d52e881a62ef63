#pragma once

#include <map>
#include <string>
#include <vector>

#include "ludus/core/result.h"
#include "ludus/image/image.h"

namespace ludus {

/// Takes 8- or 16-bit samples, and stores them as they are.
[[nodiscard]] Result<Bytes> encode_png(const ImageView& image);

/// Takes grey or RGB 32-bit floats.
[[nodiscard]] Result<Bytes> encode_pfm(const ImageView& image);

/// Several 32-bit float images of one size, with text attributes: what one OpenEXR file holds.
struct LayeredImage {
    struct Layer {
        std::vector<std::string> channels;  ///< One name for each, such as "R" or "albedo.R".
        Image image;
    };
    std::vector<Layer> layers;
    std::map<std::string, std::string> attributes;
};

/// Lossless.
[[nodiscard]] Result<Bytes> encode_exr(const LayeredImage& image);

/// Reads every channel as a layer of its own, and the text attributes.
[[nodiscard]] Result<LayeredImage> decode_exr_channels(ByteSpan file, const std::string& name);

}  // namespace ludus
