#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "ludus/core/array.h"

namespace ludus {

/// 128 bits of XXH3. It tells contents apart and finds damage; it is no defence against forgery.
struct Digest {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    auto operator<=>(const Digest&) const = default;
};

/// Content is hashed in blocks of this size, so that threads can share the work and take the blocks in any order.
inline constexpr std::size_t kDigestBlockBytes = std::size_t{1} << 20U;

/// Plain XXH3-128.
[[nodiscard]] Digest hash_block(ByteSpan bytes);

/// A content's digest from those of its blocks: the only block's own, or else the hash of the list.
[[nodiscard]] Digest join_blocks(std::span<const Digest> blocks);

/// join_blocks() over the hash_block() of each block, in parallel.
[[nodiscard]] Digest content_digest(ByteSpan bytes);

/// 32 hexadecimal digits, as xxh128sum prints them.
[[nodiscard]] std::string to_string(const Digest& digest);

}  // namespace ludus
