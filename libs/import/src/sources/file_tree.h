#pragma once

// The files under an import root. Paths are relative to the root and normal: forward slashes, no "." and no "..".

#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "ludus/core/hash.h"
#include "ludus/import/source.h"
#include "ludus/import/survey.h"

namespace ludus {

/// A file of a tree. It hashes its blocks as readers ask for them, so that its digest seldom costs a second reading.
class TreeFile : public Source {
public:
    TreeFile(std::string name, std::uint64_t size, DiskPlace place)
        : name_(std::move(name)), size_(size), disk_place_(std::move(place)) {}

    [[nodiscard]] const std::string& name() const final { return name_; }
    [[nodiscard]] std::uint64_t size() const final { return size_; }
    void read(std::uint64_t offset, std::span<std::byte> out) const final;
    /// As it was when the file was found.
    [[nodiscard]] const DiskPlace& disk_place() const { return disk_place_; }

    /// The content_digest(). Throws SOURCE_CHANGED if the file is no longer what it was when found.
    [[nodiscard]] Digest digest() const;

private:
    /// Throws SOURCE_CHANGED if the file has changed, even for an empty `out`.
    virtual void fetch(std::uint64_t offset, std::span<std::byte> out) const = 0;

    [[nodiscard]] std::size_t block_count() const;
    [[nodiscard]] std::size_t block_size(std::size_t block) const;
    [[nodiscard]] std::optional<Digest> known_digest(std::size_t block) const;

    std::string name_;
    std::uint64_t size_;
    DiskPlace disk_place_;
    mutable std::mutex mutex_;
    mutable std::vector<std::optional<Digest>> blocks_;
};

enum class EntryKind : std::uint8_t { File, Folder, Link };

struct TreeEntry {
    std::string name;
    EntryKind kind = EntryKind::File;
    auto operator<=>(const TreeEntry&) const = default;
};

class FileTree {
public:
    virtual ~FileTree() = default;

    /// The file at exactly this path, under the given name, or null. Throws PATH_OUTSIDE_ROOT for a link that leads
    /// out.
    [[nodiscard]] virtual std::shared_ptr<const TreeFile> open(const std::string& path, std::string name) const = 0;
    /// In no order. Empty if there is no such folder.
    [[nodiscard]] virtual std::vector<TreeEntry> list(const std::string& folder) const = 0;
    /// The entries that are named like a licence, in order.
    [[nodiscard]] virtual std::vector<TreeEntry> licences(const std::string& folder) const;
};

/// The files of canonical folders, laid over one another with the first on top.
[[nodiscard]] std::shared_ptr<const FileTree> folder_tree(std::span<const std::filesystem::path> roots);

[[nodiscard]] std::shared_ptr<const FileTree> zip_tree(const std::filesystem::path& archive);

}  // namespace ludus
