#pragma once

#include "gltf/document.h"

namespace ludus::gltf {

/// Refuses a document whose geometry needs an extension that is not read.
/// Warns of every other extension that is not read, declared or not.
void check_extensions(const Document& document);

}  // namespace ludus::gltf
