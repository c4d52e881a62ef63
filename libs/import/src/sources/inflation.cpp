#include "sources/inflation.h"

#include <cstring>

#include <fmt/format.h>
#include <libdeflate.h>

#include "ludus/core/result.h"
#include "sources/range.h"
#include "text/words.h"

namespace ludus {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b\x08";

// A gzip file ends with the size of its last member, modulo 2^32. For most files that is the whole size.
std::size_t declared_size(ByteSpan compressed) {
    std::uint32_t size = 0;
    if (compressed.size() >= sizeof size) std::memcpy(&size, compressed.last(sizeof size).data(), sizeof size);
    return size;
}

auto make_inflater() {
    std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    return inflater;
}

[[noreturn]] void refuse_damage(const std::string& name) {
    fail(code::kMalformedInput, {name}, "the gzip data is truncated or damaged");
}

Bytes inflate_members(ByteSpan compressed, const std::string& name) {
    const auto inflater = make_inflater();
    const std::size_t limit = max_inflated_size(compressed.size());
    Bytes bytes(std::clamp(declared_size(compressed), compressed.size(), kMaxInflationRatio * compressed.size()));
    std::size_t filled = 0;
    while (as_text(compressed).starts_with(kGzipMagic)) {
        std::size_t taken = 0;
        std::size_t given = 0;
        const libdeflate_result result =
            libdeflate_gzip_decompress_ex(inflater.get(), compressed.data(), compressed.size(), bytes.data() + filled,
                                          bytes.size() - filled, &taken, &given);
        if (result == LIBDEFLATE_SUCCESS) {
            compressed = compressed.subspan(taken);
            filled += given;
        } else if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
            if (bytes.size() == limit) refuse_inflation(name);
            const std::size_t larger = std::min(limit, 2 * bytes.size());
            bytes.resize(filled);
            bytes.resize(larger);
        } else {
            refuse_damage(name);
        }
    }
    // Padding may follow the last member. Anything else was a member too.
    if (!trimmed(as_text(compressed)).empty()) refuse_damage(name);
    bytes.resize(filled);
    return bytes;
}

}  // namespace

bool inflate_exactly(ByteSpan compressed, std::span<std::byte> out, std::uint32_t crc32) {
    const libdeflate_result result = libdeflate_deflate_decompress(make_inflater().get(), compressed.data(),
                                                                   compressed.size(), out.data(), out.size(), nullptr);
    return result == LIBDEFLATE_SUCCESS && libdeflate_crc32(0, out.data(), out.size()) == crc32;
}

void refuse_inflation(const std::string& name) {
    fail(code::kLimitExceeded, {name},
         fmt::format("would unpack to more than {} MiB and {} times its size; if that is meant, unpack it first",
                     kFreeInflatedBytes >> 20U, kMaxInflationRatio));
}

SourcePtr inflate_if_gzip(SourcePtr source) {
    if (first_bytes(*source, kGzipMagic.size()) != kGzipMagic) return source;
    return memory_source(source->name(), inflate_members(source->read_all(), source->name()));
}

}  // namespace ludus
