#pragma once

#include <set>

#include "ludus/world/hierarchy.h"
#include "ludus/world/lighting.h"

namespace ludus::editor {

/// The lists that the panels show. They are made when the World changes, and not for each frame.
struct Outline {
    std::string search;
    std::set<world::NodeId> expanded;

    std::vector<world::HierarchyRow> rows;
    std::vector<world::LightSwitch> lights;
    std::vector<Index> unresolved;  ///< Materials that show purple.
    bool renders_black = false;

    void refresh(const world::Document& document);
    /// Expands all that is above `node`.
    void reveal(const world::Assembly& scene, Index node);
};

}  // namespace ludus::editor
