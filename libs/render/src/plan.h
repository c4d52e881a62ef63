#pragma once

#include <string>

#include "ludus/render/picture.h"
#include "ludus/render/settings.h"
#include "ludus/scene/tables.h"

namespace ludus {

/// The settings with everything filled in from the scene, and checked.
struct Plan {
    Camera camera;
    glm::uvec2 size;
    std::uint32_t max_depth;
    SampleRange samples;  ///< This shard's.
    bool neutral_sky;
    double expected_paths;
    std::string description;  ///< For Picture::settings.
};

/// Throws INVALID_ARGUMENT or LIMIT_EXCEEDED.
[[nodiscard]] Plan make_plan(const SceneTables& tables, const RenderSettings& settings);

}  // namespace ludus
