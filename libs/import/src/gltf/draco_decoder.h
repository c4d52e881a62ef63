#pragma once

#include <expected>
#include <memory>
#include <string>

#include <draco/mesh/mesh.h>

#include "ludus/core/array.h"

namespace ludus::gltf {

/// Decodes a Draco stream in time and memory that are linear in its size and in `most_elements`, which neither its
/// triangles nor its vertices may pass. An error completes the sentence "The Draco data ...".
[[nodiscard]] std::expected<std::unique_ptr<draco::Mesh>, std::string> decode_draco_mesh(ByteSpan stream,
                                                                                         std::uint64_t most_elements);

}  // namespace ludus::gltf
