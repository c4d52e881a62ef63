#pragma once

// Evaluates texture expressions on the host, for the stages that bake them into images.

#include <functional>
#include <span>
#include <vector>

#include "expression.h"
#include "ludus/image/image.h"

namespace ludus {

/// How a baked image lies on a surface.
struct TextureLayout {
    TextureNode mapping;  ///< Its coordinates, transform, filter and wrapping.
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    bool exact = true;  ///< If not, the image is right only for coordinates from 0 to 1.
};

/// The mapping that these mapped nodes share, at the size of their largest image. If they share none, or it is not
/// `allowed`, the unit square.
[[nodiscard]] TextureLayout shared_layout(std::span<const TextureNode> nodes, bool allowed,
                                          const std::function<ImageShape(Index)>& shape_of);

/// Takes the mapping out of an expression whose layout is exact, so that it fills the unit square once.
[[nodiscard]] Expression in_own_space(Expression expression);

/// Reads the nearest texel of each image, in place. An empty expression is 1 everywhere.
class TextureSampler {
public:
    /// `image_of` gives the pixels of an image node, which must outlive this.
    TextureSampler(const Expression& expression, const std::function<ImageView(const TextureNode&)>& image_of);

    [[nodiscard]] Vec3 operator()(const Vec2& place) const;

private:
    struct Step {
        TextureNode node;
        ImageView image;
        std::vector<float> decoded;  ///< The linear value of each integer code, which spares a power a sample.

        [[nodiscard]] float sample(std::size_t index) const;
        [[nodiscard]] Vec3 texel(const Vec2& uv) const;
    };

    std::vector<Step> steps_;
};

}  // namespace ludus
