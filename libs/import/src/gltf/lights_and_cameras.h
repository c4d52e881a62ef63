#pragma once

#include "gltf/document.h"

namespace ludus::gltf {

// Both look along their node's −Z, and take no account of its scale.
[[nodiscard]] Light read_light(JsonValue description, const Affine& to_world, const Document& document);
[[nodiscard]] Camera read_camera(JsonValue description, const Affine& to_world, const Document& document);

}  // namespace ludus::gltf
