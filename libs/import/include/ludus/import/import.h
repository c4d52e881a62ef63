#pragma once

#include <optional>
#include <string_view>

#include "ludus/core/progress.h"
#include "ludus/import/resolver.h"
#include "ludus/import/scene_ir.h"

namespace ludus {

enum class SceneFormat : std::uint8_t { Pbrt, Gltf, Obj, Ply, Luscene };

/// "pbrt", "gltf", "obj", "ply" or "luscene".
[[nodiscard]] std::string_view to_string(SceneFormat format);

struct ImportOptions {
    /// Keeps a pbrt scene's coordinates, so that its picture is the mirror image of pbrt's.
    bool keep_coordinates = false;
};

/// Tells the format from the file's first bytes, and from its extension only if they hold nothing but comments.
[[nodiscard]] Result<SceneFormat> detect_format(const Source& entry);

/// Reads the resolver's entry. What was changed or could not be read goes to `log`.
[[nodiscard]] Result<ir::Scene> import_scene(Resolver& files, SceneFormat format, const ImportOptions& options,
                                             Diagnostics& log, Progress& progress);

}  // namespace ludus
