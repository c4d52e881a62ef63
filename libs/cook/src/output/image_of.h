#pragma once

#include "ludus/image/image.h"
#include "ludus/scene/bundle.h"

namespace ludus {

/// The largest level of an image that could be read.
[[nodiscard]] inline ImageView image_of(const Bundle& bundle, Index image) {
    const ImageInfo& info = bundle.tables().images[image];
    const ImageLevel& level = bundle.tables().image_levels[info.first_level];
    return {{level.width, level.height, info.format}, bundle.pixels(level)};
}

}  // namespace ludus
