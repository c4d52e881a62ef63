#pragma once

#include "sources/file_tree.h"

namespace ludus {

/// Where an import starts.
struct EntryPoint {
    std::shared_ptr<const FileTree> tree;
    std::filesystem::path root;  ///< Canonical. Empty for an archive.
    std::string path;            ///< Of the scene file, in the tree.
};

/// The arguments are those of Resolver::open().
[[nodiscard]] EntryPoint find_entry_point(const std::filesystem::path& entry, const std::filesystem::path& root);

/// By their extensions.
[[nodiscard]] bool is_scene_file(const std::string& path);
[[nodiscard]] bool is_pbrt_file(const std::string& path);
[[nodiscard]] bool is_ply_file(const std::string& path);

}  // namespace ludus
