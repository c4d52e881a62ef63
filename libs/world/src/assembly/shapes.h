#pragma once

#include <array>

#include "ludus/scene/geometry.h"
#include "ludus/world/world.h"

namespace ludus::world {

inline constexpr std::array kShapes{ItemKind::Box, ItemKind::Panel};

/// The mesh of one of kShapes.
[[nodiscard]] MeshView shape_mesh(ItemKind kind);

}  // namespace ludus::world
