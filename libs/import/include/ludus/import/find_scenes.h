#pragma once

#include <filesystem>
#include <vector>

#include "ludus/core/progress.h"
#include "ludus/core/result.h"

namespace ludus {

struct FoundScene {
    std::filesystem::path entry;  ///< Relative to the folder that was searched.
    /// About how large its text and geometry are, unpacked. Image files do not count.
    std::uint64_t bytes = 0;
};

/// The entries in and below `folder`, sorted by path: scene files, PLY files and archives that hold a scene, less the
/// files that a pbrt scene includes or takes meshes from. Hidden names, linked folders and the folder `excluded` are
/// passed over. A folder that cannot be listed counts as an entry, so that importing it tells of the fault.
[[nodiscard]] Result<std::vector<FoundScene>> find_scenes(const std::filesystem::path& folder,
                                                          const std::filesystem::path& excluded, Progress& progress);

}  // namespace ludus
