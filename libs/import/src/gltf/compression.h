#pragma once

// Both kinds of compression end in plain views, so that one accessor reader serves all.

#include "gltf/accessor.h"
#include "gltf/document.h"

namespace ludus::gltf {

struct Primitive;

/// The view that an EXT_ or KHR_meshopt_compression object describes, decoded when it is first read.
[[nodiscard]] ViewPtr meshopt_view(JsonValue description, SourcePtr compressed, Document& document);

/// Decodes a primitive's Draco stream, and points its indices and compressed attributes at the result.
void decode_draco(Primitive& primitive);

}  // namespace ludus::gltf
