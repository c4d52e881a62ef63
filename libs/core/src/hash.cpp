#include "ludus/core/hash.h"

#include <algorithm>

#include <fmt/format.h>
// Inlined, XXH3 is compiled for this build's vector width rather than for the packaged library's SSE2.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "ludus/core/parallel.h"

namespace ludus {

Digest hash_block(ByteSpan bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

Digest join_blocks(std::span<const Digest> blocks) {
    return blocks.size() == 1 ? blocks.front() : hash_block(std::as_bytes(blocks));
}

Digest content_digest(ByteSpan bytes) {
    if (bytes.size() <= kDigestBlockBytes) return hash_block(bytes);
    std::vector<Digest> blocks((bytes.size() + kDigestBlockBytes - 1) / kDigestBlockBytes);
    parallel_ranges(bytes.size(), kDigestBlockBytes, [&](std::size_t begin, std::size_t end) {
        blocks[begin / kDigestBlockBytes] = hash_block(bytes.subspan(begin, end - begin));
    });
    return join_blocks(blocks);
}

std::string to_string(const Digest& digest) { return fmt::format("{:016x}{:016x}", digest.high, digest.low); }

}  // namespace ludus
