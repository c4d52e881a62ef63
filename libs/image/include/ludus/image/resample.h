#pragma once

#include "ludus/image/convert.h"

namespace ludus {

/// The shape that halving gives: each side is halved, rounded down, and at least 1.
[[nodiscard]] ImageShape halved(const ImageShape& shape);

/// Box-filters in linear light, into the same pixel format. Along an odd side, pixels count by the area that they
/// cover, so that every channel keeps its mean.
[[nodiscard]] Image halve(const ImageView& image, Transfer transfer);

/// Halves a map of normals encoded as (n + 1) / 2 by averaging unit vectors. Alpha is averaged as it is, and so is a
/// grey image, which holds no vectors.
[[nodiscard]] Image halve_normals(const ImageView& image);

}  // namespace ludus
