#pragma once

#include "pbrt/description.h"

namespace ludus::pbrt {

/// Whether the picture's right is to the left of ours, (target − eye) × up. It is, unless the file mirrors its camera.
[[nodiscard]] bool is_left_handed(const Description& description);

/// Adds the camera, the film's size and the settings for sampling. `world` takes pbrt's coordinates to ours.
void add_camera(const ImportJob& job, const Description& description, const Affine& world, Index medium);

}  // namespace ludus::pbrt
