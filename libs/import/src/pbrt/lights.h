#pragma once

#include "pbrt/description.h"

namespace ludus::pbrt {

/// A light's colour, times its "scale". An image brings the white of its own colour space.
[[nodiscard]] Vec3 read_intensity(const ImportJob& job, const Statement& light, std::string_view name,
                                  bool has_image = false);

/// Adds the light of a LightSource. `world` takes pbrt's coordinates to ours.
void add_light(const ImportJob& job, const Statement& statement, const Affine& world);

}  // namespace ludus::pbrt
