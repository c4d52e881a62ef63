#pragma once

// What can be told of a texture expression without its pixels. `textures` is a scene's table, and `texture` may be
// kNone.

#include <algorithm>
#include <vector>

#include "ludus/scene/tables.h"

namespace ludus {

using Expression = std::vector<TextureNode>;

[[nodiscard]] inline float largest(const Vec3& color) { return std::max({color.r, color.g, color.b}); }

/// Whether the node reads texture coordinates.
[[nodiscard]] inline bool is_mapped(const TextureNode& node) {
    return node.op == TextureOp::Image || node.op == TextureOp::Checkerboard;
}

[[nodiscard]] inline std::span<const TextureNode> expression_of(std::span<const TextureNode> textures, Index texture) {
    if (texture == kNone) return {};
    return SceneTables{.textures = textures}.expression(texture);
}

/// Null if it has none.
[[nodiscard]] inline const TextureNode* first_image(std::span<const TextureNode> textures, Index texture) {
    const std::span<const TextureNode> nodes = expression_of(textures, texture);
    const auto found = std::ranges::find(nodes, TextureOp::Image, &TextureNode::op);
    return found == nodes.end() ? nullptr : &*found;
}

/// A parameter's factor, times its texture if that is a constant, as a missing image has become.
template <class T>
[[nodiscard]] T constant_part(std::span<const TextureNode> textures, const Textured<T>& input) {
    if (input.texture == kNone || textures[input.texture].op != TextureOp::Constant) return input.factor;
    const Vec3 value = input.factor * textures[input.texture].value;
    if constexpr (std::is_same_v<T, float>) {
        return value.x;
    } else {
        return value;
    }
}

}  // namespace ludus
