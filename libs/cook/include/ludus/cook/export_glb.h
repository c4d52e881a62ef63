#pragma once

#include <filesystem>

#include "ludus/core/progress.h"
#include "ludus/scene/bundle.h"

namespace ludus {

/// Writes one self-contained glTF 2.0 file with the hierarchy, instances, materials, textures, lights and cameras.
/// What glTF cannot say goes to `log`.
[[nodiscard]] Result<> export_glb(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log,
                                  Progress& progress);

}  // namespace ludus
