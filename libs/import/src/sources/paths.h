#pragma once

// Paths within a tree, as text with forward slashes.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ludus {

/// The names between the slashes, less the empty ones and ".".
[[nodiscard]] std::vector<std::string_view> components(std::string_view path);
[[nodiscard]] std::string_view parent_of(std::string_view path);
[[nodiscard]] std::string_view file_name_of(std::string_view path);
[[nodiscard]] std::string child_of(std::string_view folder, std::string_view name);

/// The normal form of a path that starts at the root, or nothing if it climbs out.
[[nodiscard]] std::optional<std::string> normal_path(std::string_view path);

/// The way from `root` to `path`, both absolute and normal, or nothing if it lies outside.
[[nodiscard]] std::optional<std::string> path_within(const std::filesystem::path& path,
                                                     const std::filesystem::path& root);

/// Equal for names that differ only as Windows and macOS allow.
[[nodiscard]] std::string folded(std::string_view name);

/// Whether the name ends with one of these lower-case extensions, in any letter case.
[[nodiscard]] bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions);

/// The first few paths, quoted, for a message.
[[nodiscard]] std::string quoted_list(const std::vector<std::string>& paths);

}  // namespace ludus
