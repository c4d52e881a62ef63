#pragma once

// glTF has no texture expressions, and fixes the channel and the encoding of each parameter. An image that does not
// fit is evaluated into one that does.

#include <array>
#include <vector>

#include "ludus/image/image.h"
#include "ludus/scene/bundle.h"
#include "texture_sampler.h"

namespace ludus::glb {

/// What an image must hold. An empty expression leaves its channels free.
struct Recipe {
    Expression color;                   ///< For red, green and blue together.
    std::array<Expression, 4> scalars;  ///< For each channel alone.
    Encoding encoding = Encoding::Linear;
};

using Layout = TextureLayout;

/// The bundle's image that already holds what the recipe asks for, or kNone.
[[nodiscard]] Index ready_image(const Bundle& bundle, const Recipe& recipe);

/// The mapping that the recipe's images and checkerboards share, at the size of the largest; or else the unit square.
[[nodiscard]] Layout layout_of(const Bundle& bundle, const Recipe& recipe);

/// 8-bit pixels, with alpha if the recipe gives one. Values are clamped to [0, 1].
[[nodiscard]] Image bake(const Bundle& bundle, const Recipe& recipe, const Layout& layout);

/// No value of the expression is above this.
[[nodiscard]] float upper_bound(const Bundle& bundle, const Expression& expression);

}  // namespace ludus::glb
