#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "sources/file_tree.h"

namespace ludus {

/// Whether searches pass over a file or folder of this name.
[[nodiscard]] bool is_hidden(std::string_view name);

/// Searches of a tree by inexact names. Each folder is listed at most once, and only if a search needs it.
/// Results are sorted. Not thread-safe.
class TreeIndex {
public:
    /// A root may be a home folder or a whole disk. A search by name gives up below the level that passes this count.
    static constexpr std::size_t kMaxSearchedEntries = 200'000;

    explicit TreeIndex(std::shared_ptr<const FileTree> tree) : tree_(std::move(tree)) {}

    /// The files whose paths fold to the same as `path`.
    [[nodiscard]] std::vector<std::string> spelled_like(std::string_view path);
    /// The files, in any folder, whose names fold to the same as `name`.
    [[nodiscard]] std::vector<std::string> named_like(std::string_view name);
    /// The wanted files that have the fewest folders above them.
    [[nodiscard]] std::vector<std::string> topmost(const std::function<bool(const std::string& path)>& wanted);

private:
    using Listing = std::multimap<std::string, TreeEntry>;  ///< By folded name.

    const Listing& listing(const std::string& folder);
    /// Gives `visit` the files of each level in turn, until it returns true. Hidden and linked folders are left out.
    void descend(const std::function<bool(std::vector<std::string>& files)>& visit);

    std::shared_ptr<const FileTree> tree_;
    std::unordered_map<std::string, Listing> listings_;
    std::optional<std::unordered_map<std::string, std::vector<std::string>>> by_name_;
};

}  // namespace ludus
