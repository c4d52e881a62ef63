#pragma once

#include <array>

#include "gltf/buffers.h"

namespace ludus::gltf {

/// What a primitive takes from its material.
struct Surface {
    Index material = kNone;
    Index inside = kNone;
    /// The TEXCOORD numbers that become uv0 and uv1.
    std::array<std::uint8_t, 2> uv_sets{0, 1};
};

/// Adds all of the document's materials to the scene, with their textures, images and media.
[[nodiscard]] std::vector<Surface> read_materials(Document& document, Buffers& buffers);

/// glTF's default: a rough, white metal.
[[nodiscard]] Material default_material(ir::Scene& scene);

}  // namespace ludus::gltf
