// From an Assembly's rows to their data and to the World, and back.

#include "assembly/shapes.h"
#include "assembly/state.h"
#include "rules.h"

namespace ludus::world {

const Slot* Assembly::State::slot_of(ItemId item) const {
    const auto slot = std::ranges::lower_bound(slots, item, {}, &Slot::item);
    return slot != slots.end() && slot->item == item ? &*slot : nullptr;
}

const SceneTables& Assembly::tables() const { return state_->tables; }

MeshView Assembly::mesh(Index mesh) const {
    const Library& library = state_->library;
    if (mesh >= library.first_own_mesh) return shape_mesh(kShapes[mesh - library.first_own_mesh]);
    const BundleRows& first = holder_of(library.bundles, mesh, &BundleRows::meshes);
    return first.asset.bundle().mesh(mesh - first.meshes);
}

ByteSpan Assembly::pixels(Index level) const {
    const Library& library = state_->library;
    return holder_of(library.bundles, level, &BundleRows::levels).asset.bundle().pixels(library.levels[level]);
}

DataKey Assembly::mesh_key(Index mesh) const {
    const Library& library = state_->library;
    if (mesh >= library.first_own_mesh) return {{}, mesh - library.first_own_mesh};
    const BundleRows& first = holder_of(library.bundles, mesh, &BundleRows::meshes);
    return {first.asset.bundle().digest(), mesh - first.meshes};
}

DataKey Assembly::image_key(Index image) const {
    const BundleRows& first = holder_of(state_->library.bundles, image, &BundleRows::images);
    return {first.asset.bundle().digest(), image - first.images};
}

NodeId Assembly::node_id(Index node) const {
    const Slot& slot = state_->slot_with(node, &Marks::nodes);
    if (node == slot.first.nodes) return {slot.item, {}};
    return {slot.item, state_->asset_of(slot).node_path(node - slot.first.nodes - 1)};
}

LightId Assembly::light_id(Index light) const {
    const Slot& slot = state_->slot_with(light, &Marks::lights);
    if (is_light(slot.kind)) return {slot.item, {}};
    return {slot.item, state_->asset_of(slot).light_key(light - slot.first.lights)};
}

MaterialId Assembly::material_id(Index material) const { return state_->library.material_id(material); }

Index Assembly::find(const NodeId& id) const {
    const Slot* slot = state_->slot_of(id.item);
    if (slot != nullptr && id.path.empty()) return slot->first.nodes;
    if (slot == nullptr || slot->source == kNone) return kNone;
    return moved(state_->asset_of(*slot).find_node(id.path), slot->first.nodes + 1);
}

Index Assembly::find(const LightId& id) const {
    const Slot* slot = state_->slot_of(id.item);
    if (slot != nullptr && is_light(slot->kind) && id.key.empty()) return slot->first.lights;
    if (slot == nullptr || slot->source == kNone) return kNone;
    return moved(state_->asset_of(*slot).find_light(id.key), slot->first.lights);
}

Index Assembly::find(const MaterialId& id) const { return state_->library.find(id); }

Light Assembly::authored_light(Index light) const {
    const Slot& slot = state_->slot_with(light, &Marks::lights);
    Light authored = is_light(slot.kind) ? default_light(slot.kind)
                                         : state_->asset_of(slot).tables().lights[light - slot.first.lights];
    const Light& placed = tables().lights[light];
    authored.name = placed.name;
    authored.node = placed.node;
    authored.image = placed.image;
    return authored;
}

Material Assembly::authored_material(Index material) const { return state_->library.authored_material(material); }

std::vector<Index> Assembly::placements_under(Index node) const {
    const Slot& slot = state_->slot_with(node, &Marks::nodes);
    const Marks& end = &slot == &state_->slots.back() ? state_->end : std::next(&slot)->first;
    // Parents come before their children, so one pass from the node on finds all that is below it.
    std::vector<bool> under(end.nodes - node);
    const auto is_under = [&](Index other) { return other >= node && under[other - node]; };
    under[0] = true;
    for (Index other = node + 1; other < end.nodes; ++other)
        under[other - node] = is_under(tables().nodes[other].parent);

    std::vector<Index> placements;
    for (Index row = slot.first.placements; row < end.placements; ++row) {
        if (is_under(tables().placements[row].node)) placements.push_back(row);
    }
    return placements;
}

DBounds Assembly::bounds_of(Index node) const {
    DBounds bounds;
    for (const Index row : placements_under(node)) {
        const Placement& placement = tables().placements[row];
        bounds.grow(transform_bounds(placement.to_world, state_->library.object_sizes[placement.object].bounds));
    }
    return bounds;
}

}  // namespace ludus::world
