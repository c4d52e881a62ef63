#pragma once

// Between an import and what a World remembers of it.

#include "ludus/project/preview.h"

namespace ludus::project {

[[nodiscard]] world::Source to_source(const Import& import);
[[nodiscard]] ImportRequest to_request(const std::string& name, const world::Source& source);

/// The file's name without its extensions, or for one as vague as scene-v4.pbrt, its folder's.
[[nodiscard]] std::string source_name(const std::filesystem::path& entry);

}  // namespace ludus::project
