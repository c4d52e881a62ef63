#pragma once

// Undo for programs that end between edits. Each save keeps the text that it replaces, in a hidden folder beside it.

#include <filesystem>

#include "ludus/core/result.h"

namespace ludus::project {

inline constexpr std::size_t kKeptSaves = 50;

/// Each puts a World's file back by one save, or forward again, and returns false if there is no such save.
[[nodiscard]] Result<bool> undo_save(const std::filesystem::path& world);
[[nodiscard]] Result<bool> redo_save(const std::filesystem::path& world);

}  // namespace ludus::project
