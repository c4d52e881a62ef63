#pragma once

#include <string>

#include "ludus/scene/bundle.h"

namespace ludus {

/// A bundle's counts, camera, lights, materials and images for a person. Long lists are cut short.
[[nodiscard]] std::string inspect_as_text(const Bundle& bundle);

/// The same, whole, for a program (docs/importing.md).
[[nodiscard]] std::string inspect_as_json(const Bundle& bundle);

}  // namespace ludus
