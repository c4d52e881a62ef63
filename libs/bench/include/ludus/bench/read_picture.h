#pragma once

#include "ludus/core/file.h"
#include "ludus/image/convert.h"
#include "ludus/image/decode.h"

namespace ludus::bench {

/// As linear RGB floats. Integer samples are taken as sRGB.
[[nodiscard]] inline Image read_picture(const std::filesystem::path& file) {
    return to_float(unwrap(decode_image(InputFile(file).read_all(), file)).view(), Transfer::Srgb, 3);
}

}  // namespace ludus::bench
