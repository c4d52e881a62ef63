#pragma once

#include "ludus/core/math.h"
#include "ludus/scene/reference.h"

namespace ludus {

/// What holds for a scene as a whole. A 0 is a setting that the source does not give.
struct SceneInfo {
    DBounds bounds;  ///< Of everything placed.
    std::uint64_t placed_triangles = 0;
    StringRef name;
    StringRef description;
    StringRef extras;  ///< The source's own data, as JSON.
    Index camera = 0;  ///< The start view. A bundle always has one.
    std::uint32_t camera_is_framed = 0;
    std::uint32_t film_width = 0;
    std::uint32_t film_height = 0;
    std::uint32_t samples_per_pixel = 0;
    std::uint32_t max_depth = 0;
};

}  // namespace ludus
