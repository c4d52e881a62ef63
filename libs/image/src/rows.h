#pragma once

// Work on an image goes row by row through linear floats, so that no step needs a float copy of the whole.

#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"

namespace ludus {

/// Whether a caller's image has pixels, and as many as its shape says.
[[nodiscard]] inline bool is_complete(const ImageView& image) {
    return !image.pixels.empty() && image.pixels.size() == image.shape.bytes();
}

/// Calls `task` in parallel for ranges of rows that do not depend on the number of threads.
void parallel_rows(const ImageShape& shape, const std::function<void(std::size_t begin, std::size_t end)>& task);

/// Fills `row` with the linear value of each sample of row `y`.
void load_row(const ImageView& image, std::size_t y, Transfer transfer, std::span<float> row);

/// The inverse of load_row(). Integers are clamped and rounded to nearest, and NaN becomes 0.
void store_row(std::span<const float> row, Transfer transfer, Image& image, std::size_t y);

}  // namespace ludus
