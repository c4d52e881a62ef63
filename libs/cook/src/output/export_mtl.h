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

/// Where the library of an OBJ file goes: NAME.mtl, or another name if that file is not from an export to `obj`.
[[nodiscard]] std::filesystem::path mtl_path(const std::filesystem::path& obj);

/// Writes the library of an OBJ file and its base colour images, or on a failure none of them. Images are named by
/// their content, so that none replaces a file that an earlier export, or anyone else, relies on.
void export_mtl(const Bundle& bundle, const std::filesystem::path& obj, Diagnostics& log, Progress& progress);

}  // namespace ludus
