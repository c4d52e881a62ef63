#pragma once

#include <filesystem>

#include "ludus/core/progress.h"
#include "ludus/scene/bundle.h"

namespace ludus {

/// Writes the placed triangles in world space, fronts counterclockwise, with `vt` as the base colour map samples it.
/// Beside NAME.obj go NAME.mtl and the base colour images, over no file of others. What OBJ cannot say goes to `log`.
[[nodiscard]] Result<> export_obj(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log,
                                  Progress& progress);

}  // namespace ludus
