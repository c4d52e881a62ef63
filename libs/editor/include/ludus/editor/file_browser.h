#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ludus/core/result.h"

namespace ludus::editor {

enum class FilePurpose : std::uint8_t { Open, Import, Environment, SaveWorld, SaveFrame, ExportBundle };

[[nodiscard]] constexpr bool saves(FilePurpose purpose) { return purpose >= FilePurpose::SaveWorld; }
/// Whether a file of this name is worth listing.
[[nodiscard]] bool suits(FilePurpose purpose, const std::filesystem::path& file);

/// A folder's listing, and the name that is being typed.
struct FileBrowser {
    struct Entry {
        std::string name;
        bool is_folder = false;
        std::uintmax_t bytes = 0;
    };

    FilePurpose purpose = FilePurpose::Open;
    std::filesystem::path folder;
    std::string name;  ///< From `folder`, or absolute, or from "~". Quotes around it are ignored.
    bool all_files = false;
    std::vector<Entry> entries;  ///< Folders first.
    std::string problem;

    void enter(const std::filesystem::path& path);
    /// The file that `name` stands for. If it is a folder, enters it instead; if it should exist and does not, says so.
    [[nodiscard]] std::optional<std::filesystem::path> submit();
};

}  // namespace ludus::editor
