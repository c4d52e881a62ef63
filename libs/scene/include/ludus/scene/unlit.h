#pragma once

#include "ludus/scene/tables.h"

namespace ludus {

/// Whether a scene needs a sky that it does not have: it has no light but for the glow of a glTF model's textures.
[[nodiscard]] bool is_unlit(const SceneTables& tables);

}  // namespace ludus
