#pragma once

#include <string>

#include "ludus/core/result.h"
#include "ludus/image/image.h"

namespace ludus {

/// A larger image is refused before anything is allocated. A 24K sky of 32-bit floats takes 3.4 GiB.
inline constexpr std::uint32_t kMaxImageSide = 65536;
inline constexpr std::uint64_t kMaxImageBytes = std::uint64_t{4} << 30U;

/// The shape that decode_image() would give, from the header alone. `name` stands for the file in messages.
[[nodiscard]] Result<ImageShape> probe_image(ByteSpan file, const std::string& name);
/// The same from the first bytes of a file of `file_size`. It fails if the header goes on beyond them, and does not
/// see damage that lies there.
[[nodiscard]] Result<ImageShape> probe_image(ByteSpan head, std::uint64_t file_size, const std::string& name);

/// Decodes PNG, JPEG, WebP, TGA, PFM, Radiance or OpenEXR, told apart by content, in the channels and precision
/// that the file has.
[[nodiscard]] Result<Image> decode_image(ByteSpan file, const std::string& name);

}  // namespace ludus
