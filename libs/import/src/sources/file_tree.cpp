#include "sources/file_tree.h"

#include <algorithm>

#include "ludus/core/parallel.h"
#include "sources/paths.h"
#include "sources/range.h"

namespace ludus {

std::size_t TreeFile::block_count() const { return (size_ + kDigestBlockBytes - 1) / kDigestBlockBytes; }

std::size_t TreeFile::block_size(std::size_t block) const {
    return std::min(kDigestBlockBytes, size_ - block * kDigestBlockBytes);
}

std::optional<Digest> TreeFile::known_digest(std::size_t block) const {
    const std::scoped_lock lock(mutex_);
    return blocks_.empty() ? std::nullopt : blocks_[block];
}

void TreeFile::read(std::uint64_t offset, std::span<std::byte> out) const {
    check_range(*this, offset, out.size());
    fetch(offset, out);
    for (std::size_t block = (offset + kDigestBlockBytes - 1) / kDigestBlockBytes; block < block_count(); ++block) {
        const std::size_t start = block * kDigestBlockBytes - offset;
        if (start + block_size(block) > out.size()) break;
        if (known_digest(block)) continue;
        const Digest digest = hash_block(out.subspan(start, block_size(block)));
        const std::scoped_lock lock(mutex_);
        blocks_.resize(block_count());
        blocks_[block] = digest;
    }
}

Digest TreeFile::digest() const {
    std::vector<Digest> digests(block_count());
    parallel_for(digests.size(), [&](std::size_t block) {
        digests[block] = *known_digest(block).or_else([&] {
            Bytes bytes(block_size(block));
            fetch(block * kDigestBlockBytes, bytes);
            return std::optional(hash_block(bytes));
        });
    });
    fetch(0, {});
    return digests.empty() ? hash_block({}) : join_blocks(digests);
}

std::vector<TreeEntry> FileTree::licences(const std::string& folder) const {
    const auto is_licence = [](std::string_view name) {
        const std::string stem = folded(name.substr(0, name.find_first_of(".-_ ")));
        return (stem == "license" || stem == "licence" || stem == "copying" || stem == "copyright") &&
               (!name.contains('.') || has_extension(name, {".txt", ".md", ".rst"}));
    };
    std::vector<TreeEntry> entries = list(folder);
    std::erase_if(entries, [&](const TreeEntry& entry) { return !is_licence(entry.name); });
    std::ranges::sort(entries);
    return entries;
}

}  // namespace ludus
