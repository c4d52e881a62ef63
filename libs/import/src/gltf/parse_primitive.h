#pragma once

#include "gltf/materials.h"
#include "gltf/primitive.h"

namespace ludus::gltf {

/// Describes a triangle primitive that has positions. Throws if those or its indices are faulty; another attribute
/// that is faulty, or that a mesh has no place for, is left out with a warning.
[[nodiscard]] Primitive parse_primitive(JsonValue description, const Surface& surface, std::span<const float> weights,
                                        bool skinned, Document& document, Buffers& buffers);

}  // namespace ludus::gltf
