#pragma once

#include "ludus/world/document.h"

namespace ludus::world {

struct UnmatchedEdit {
    std::string description;
    Change removal;
};

/// The edits whose targets are not there. Those of a source whose asset is missing cannot be told, and are left out.
[[nodiscard]] std::vector<UnmatchedEdit> unmatched_edits(const World& world, const Assets& assets);

}  // namespace ludus::world
