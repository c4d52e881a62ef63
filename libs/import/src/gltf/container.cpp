#include "gltf/container.h"

#include <array>

#include <fmt/format.h>

#include "ludus/core/result.h"

namespace ludus::gltf {
namespace {

// "glTF", "JSON" and "BIN\0" as little-endian words.
constexpr std::uint32_t kMagic = 0x46546C67;
constexpr std::uint32_t kJsonChunk = 0x4E4F534A;
constexpr std::uint32_t kBinaryChunk = 0x004E4942;
constexpr std::uint64_t kHeaderBytes = 12;
constexpr std::uint64_t kChunkHeaderBytes = 8;

using WordPair = std::array<std::uint32_t, 2>;

WordPair read_words(const Source& file, std::uint64_t offset) {
    WordPair words{};
    if (offset + sizeof(words) <= file.size()) file.read(offset, std::as_writable_bytes(std::span(words)));
    return words;
}

JsonDocument parse(const Source& text, const std::string& name) {
    const Bytes bytes = text.read_all();
    // Some programs pad with zeros where they should use spaces.
    const std::string_view padded = as_text(bytes);
    return {padded.substr(0, padded.find_last_not_of(std::string_view("\0 ", 2)) + 1), name};
}

SourcePtr chunk_at(const SourcePtr& file, std::uint64_t offset) {
    const std::uint64_t start = offset + kChunkHeaderBytes;
    const std::uint64_t size = read_words(*file, offset)[0];
    if (start + size > file->size()) {
        fail(code::kMalformedInput, {file->name()},
             fmt::format("the file is cut short: it has {} bytes and needs at least {}; copy or download it again",
                         file->size(), start + size));
    }
    return slice_source(file->name(), file, start, size);
}

/// Goes by the chunks, since the header's total length is often wrong in files that are otherwise whole.
SourcePtr find_binary_chunk(const SourcePtr& file, std::uint64_t offset) {
    while (offset + kChunkHeaderBytes <= file->size()) {
        // A writer that forgets to count a chunk's padding may still have written it.
        const std::uint64_t aligned = (offset + 3) & ~std::uint64_t{3};
        if (read_words(*file, aligned)[1] == kBinaryChunk) offset = aligned;
        const auto [size, type] = read_words(*file, offset);
        if (type == kBinaryChunk) return chunk_at(file, offset);
        if (type == 0) break;
        offset += kChunkHeaderBytes + size;
    }
    return nullptr;
}

}  // namespace

Container open_container(const SourcePtr& file) {
    const auto [magic, version] = read_words(*file, 0);
    if (magic != kMagic) return {parse(*file, file->name()), nullptr};
    if (version != 2) {
        fail(code::kUnsupportedFormat, {file->name()},
             fmt::format("this is GLB version {}; convert it to glTF 2.0", version));
    }
    const SourcePtr json = chunk_at(file, kHeaderBytes);
    if (read_words(*file, kHeaderBytes)[1] != kJsonChunk) {
        fail(code::kMalformedInput, {file->name()}, "the first chunk of a GLB must be its JSON");
    }
    return {parse(*json, file->name()), find_binary_chunk(file, kHeaderBytes + kChunkHeaderBytes + json->size())};
}

}  // namespace ludus::gltf
