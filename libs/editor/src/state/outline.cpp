#include "ludus/editor/outline.h"

namespace ludus::editor {

void Outline::refresh(const world::Document& document) {
    list_rows(document.scene());
    const SceneTables& tables = document.scene().tables();
    lights = world::list_lights(document);
    renders_black = world::renders_black(tables);

    std::vector<bool> used(tables.materials.size());
    for (const Part& part : tables.parts) used[part.material] = true;
    unresolved.clear();
    for (Index i = 0; i < used.size(); ++i) {
        if (used[i] && tables.materials[i].model == MaterialModel::Unresolved) unresolved.push_back(i);
    }
}

void Outline::list_rows(const world::Assembly& scene) {
    const SceneTables& tables = scene.tables();
    is_open_.assign(tables.nodes.size(), false);
    for (const auto& [item, offsets] : expanded_) {
        const Index root = scene.find(world::NodeId{item});
        if (root == kNone) continue;
        // A reimport may have left it with fewer nodes.
        Index count = 1;
        while (root + count < tables.nodes.size() && tables.nodes[root + count].parent != kNone) ++count;
        for (const Index offset : offsets) {
            if (offset < count) is_open_[root + offset] = true;
        }
    }
    rows = search.empty() ? world::list_hierarchy(tables, [&](Index node) { return is_expanded(node); })
                          : world::search_hierarchy(tables, search);
}

void Outline::set_expanded(const world::Assembly& scene, const world::NodeId& node, bool expanded) {
    const Index row = scene.find(node);
    if (row == kNone) return;
    const Index offset = row - scene.find(world::NodeId{node.item});
    expanded_[node.item].erase(offset);
    if (expanded) expanded_[node.item].insert(offset);
    list_rows(scene);
}

void Outline::reveal(const world::Assembly& scene, const world::NodeId& node) {
    const std::span<const Node> nodes = scene.tables().nodes;
    const Index root = scene.find(world::NodeId{node.item});
    bool changed = false;
    for (Index above = nodes[scene.find(node)].parent; above != kNone; above = nodes[above].parent)
        changed |= expanded_[node.item].insert(above - root).second;
    if (changed) list_rows(scene);
}

}  // namespace ludus::editor
