#include "gltf/block_cache.h"

#include <algorithm>
#include <array>
#include <mutex>

namespace ludus::gltf {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{64} << 10U;
// A larger read pays for its own system calls.
constexpr std::size_t kMaxCachedRead = kBlockBytes / 8;
// Exporters keep each kind of attribute and of key in a run of its own, and the readers take from all in turn.
constexpr std::size_t kBlockCount = 16;

}  // namespace

class BlockCache::Blocks {
public:
    /// A block is read the second time that it is wanted, so scattered reads cost no more than they would without it.
    bool try_read(const SourcePtr& file, std::uint64_t offset, std::span<std::byte> out) {
        const std::uint64_t start = offset / kBlockBytes * kBlockBytes;
        if (out.size() > kMaxCachedRead || offset + out.size() > std::min(start + kBlockBytes, file->size()))
            return false;
        const std::scoped_lock lock(mutex_);
        auto* const block =
            std::ranges::find_if(blocks_, [&](const Block& each) { return each.file == file && each.start == start; });
        if (block == blocks_.end()) {
            *std::ranges::min_element(blocks_, {}, &Block::last_use) = {file, start, ++uses_};
            return false;
        }
        if (block->bytes.empty()) {
            Bytes bytes(std::min<std::uint64_t>(kBlockBytes, file->size() - start));
            file->read(start, bytes);
            block->bytes = std::move(bytes);
        }
        block->last_use = ++uses_;
        std::ranges::copy(ByteSpan(block->bytes).subspan(offset - start, out.size()), out.begin());
        return true;
    }

private:
    struct Block {
        SourcePtr file;
        std::uint64_t start = 0;
        std::uint64_t last_use = 0;
        Bytes bytes;
    };

    std::mutex mutex_;
    std::array<Block, kBlockCount> blocks_;
    std::uint64_t uses_ = 0;
};

class BlockCache::CachedFile final : public Source {
public:
    CachedFile(SourcePtr file, std::shared_ptr<Blocks> blocks) : file_(std::move(file)), blocks_(std::move(blocks)) {}

    [[nodiscard]] const std::string& name() const override { return file_->name(); }
    [[nodiscard]] std::uint64_t size() const override { return file_->size(); }
    void read(std::uint64_t offset, std::span<std::byte> out) const override {
        if (!blocks_->try_read(file_, offset, out)) file_->read(offset, out);
    }

private:
    SourcePtr file_;
    std::shared_ptr<Blocks> blocks_;
};

BlockCache::BlockCache() : blocks_(std::make_shared<Blocks>()) {}

SourcePtr BlockCache::in_front_of(SourcePtr file) const {
    return std::make_shared<CachedFile>(std::move(file), blocks_);
}

}  // namespace ludus::gltf
