#pragma once

#include <functional>
#include <vector>

#include "ludus/scene/tables.h"

namespace ludus::world {

struct HierarchyRow {
    Index node = kNone;
    std::uint32_t depth = 0;
    bool has_children = false;
};

/// A tree view's lines from top to bottom. `is_expanded` is asked only about nodes that have children.
[[nodiscard]] std::vector<HierarchyRow> list_hierarchy(const SceneTables& tables,
                                                       const std::function<bool(Index node)>& is_expanded);

/// The lines of the nodes whose names hold `text` in any letter case, and of the nodes above them.
[[nodiscard]] std::vector<HierarchyRow> search_hierarchy(const SceneTables& tables, std::string_view text);

}  // namespace ludus::world
