#pragma once

#include <string>
#include <vector>

#include "ludus/import/source.h"

namespace ludus::pbrt {

struct References {
    std::vector<std::string> includes;
    std::vector<std::string> meshes;  ///< PLY files.
};

/// What one file names, as far as its tokens can be read. It is not parsed.
[[nodiscard]] References find_references(const SourcePtr& file);

}  // namespace ludus::pbrt
