#include "ludus/world/hierarchy.h"

#include <algorithm>
#include <utility>

namespace ludus::world {
namespace {

struct Links {
    Index first_child = kNone;
    Index next_sibling = kNone;
};

/// Walks the tree of the nodes that `is_listed`, without recursion, since a chain may be very deep.
std::vector<HierarchyRow> walk(std::span<const Node> nodes, const auto& is_listed, const auto& is_expanded) {
    std::vector<Links> links(nodes.size());
    Index first_root = kNone;
    for (auto node = static_cast<Index>(nodes.size()); node-- > 0;) {
        if (!is_listed(node)) continue;
        Index& first = nodes[node].parent == kNone ? first_root : links[nodes[node].parent].first_child;
        links[node].next_sibling = std::exchange(first, node);
    }
    std::vector<HierarchyRow> rows;
    std::vector<Index> pending{first_root};  // For each level, the next node to list.
    while (!pending.empty()) {
        const Index node = pending.back();
        if (node == kNone) {
            pending.pop_back();
            continue;
        }
        const bool has_children = links[node].first_child != kNone;
        rows.push_back({node, static_cast<std::uint32_t>(pending.size() - 1), has_children});
        pending.back() = links[node].next_sibling;
        if (has_children && is_expanded(node)) pending.push_back(links[node].first_child);
    }
    return rows;
}

bool always(Index /*node*/) { return true; }

char folded(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

}  // namespace

std::vector<HierarchyRow> list_hierarchy(const SceneTables& tables,
                                         const std::function<bool(Index node)>& is_expanded) {
    return walk(tables.nodes, always, is_expanded);
}

std::vector<HierarchyRow> search_hierarchy(const SceneTables& tables, std::string_view text) {
    std::vector<bool> listed(tables.nodes.size());
    for (std::size_t row = listed.size(); row-- > 0;) {
        const Node& node = tables.nodes[row];
        if (text.empty() || !std::ranges::search(tables.text(node.name), text, {}, folded, folded).empty())
            listed[row] = true;
        if (listed[row] && node.parent != kNone) listed[node.parent] = true;
    }
    return walk(tables.nodes, [&](Index node) -> bool { return listed[node]; }, always);
}

}  // namespace ludus::world
