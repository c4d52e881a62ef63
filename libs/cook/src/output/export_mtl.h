#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ludus/core/progress.h"
#include "ludus/scene/bundle.h"

namespace ludus {

/// The name with each space, control character, # and backslash replaced, so that it is one word to any reader.
[[nodiscard]] std::string obj_word(std::string_view name);

/// A distinct word for each material.
[[nodiscard]] std::vector<std::string> mtl_names(const SceneTables& tables);

/// Writes the library, and its base colour images beside it.
void export_mtl(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log, Progress& progress);

}  // namespace ludus
