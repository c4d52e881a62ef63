#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "ludus/core/array.h"

namespace ludus {

/// Scene text and meshes shrink by 2 to 30 times; a decompression bomb, by a thousand or more.
inline constexpr std::uint64_t kMaxInflationRatio = 200;
/// Up to this size, any ratio is allowed.
inline constexpr std::uint64_t kFreeInflatedBytes = std::uint64_t{256} << 20U;

[[nodiscard]] constexpr std::uint64_t max_inflated_size(std::uint64_t compressed_size) {
    return std::max(kFreeInflatedBytes, kMaxInflationRatio * compressed_size);
}

/// Unpacks a bare DEFLATE stream. Returns whether it fills `out` exactly, with bytes that have this checksum.
[[nodiscard]] bool inflate_exactly(ByteSpan compressed, std::span<std::byte> out, std::uint32_t crc32);

/// Throws LIMIT_EXCEEDED.
[[noreturn]] void refuse_inflation(const std::string& name);

}  // namespace ludus
