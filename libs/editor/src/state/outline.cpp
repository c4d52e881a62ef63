#include "ludus/editor/outline.h"

namespace ludus::editor {

void Outline::refresh(const world::Document& document) {
    const world::Assembly& scene = document.scene();
    const SceneTables& tables = scene.tables();
    std::vector<bool> open(tables.nodes.size());
    for (const world::NodeId& id : expanded) {
        if (const Index node = scene.find(id); node != kNone) open[node] = true;
    }
    rows = search.empty() ? world::list_hierarchy(tables, [&](Index node) -> bool { return open[node]; })
                          : world::search_hierarchy(tables, search);
    lights = world::list_lights(document);
    renders_black = world::renders_black(tables);

    std::vector<bool> used(tables.materials.size());
    for (const Part& part : tables.parts) used[part.material] = true;
    unresolved.clear();
    for (Index i = 0; i < used.size(); ++i) {
        if (used[i] && tables.materials[i].model == MaterialModel::Unresolved) unresolved.push_back(i);
    }
}

void Outline::reveal(const world::Assembly& scene, Index node) {
    const std::span<const Node> nodes = scene.tables().nodes;
    for (Index above = nodes[node].parent; above != kNone; above = nodes[above].parent) {
        expanded.insert(scene.node_id(above));
    }
}

}  // namespace ludus::editor
