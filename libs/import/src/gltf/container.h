#pragma once

#include "ludus/core/json_reader.h"
#include "ludus/import/source.h"

namespace ludus::gltf {

struct Container {
    JsonDocument json;
    SourcePtr binary;  ///< A GLB's BIN chunk, not yet read, or null.
};

/// Opens a .gltf or a .glb, told apart by content.
[[nodiscard]] Container open_container(const SourcePtr& file);

}  // namespace ludus::gltf
