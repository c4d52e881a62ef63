#pragma once

#include <set>

#include "ludus/world/hierarchy.h"
#include "ludus/world/lighting.h"

namespace ludus::editor {

/// The lists that the panels show. They are made when the World changes, and not for each frame.
class Outline {
public:
    void refresh(const world::Document& document);
    /// Redoes only `rows`.
    void list_rows(const world::Assembly& scene);
    /// `node` is a row of the scene, as it was when it was last listed.
    [[nodiscard]] bool is_expanded(Index node) const { return is_open_[node]; }
    void set_expanded(const world::Assembly& scene, const world::NodeId& node, bool expanded);
    /// Expands all that is above `node`.
    void reveal(const world::Assembly& scene, const world::NodeId& node);

    std::string search;
    std::vector<world::HierarchyRow> rows;
    std::vector<world::LightSwitch> lights;
    std::vector<Index> unresolved;  ///< Materials that show purple.
    bool renders_black = false;

private:
    /// Rows counted from their item's own. Paths would take the square of a hierarchy's depth.
    std::map<world::ItemId, std::set<Index>> expanded_;
    std::vector<bool> is_open_;
};

}  // namespace ludus::editor
