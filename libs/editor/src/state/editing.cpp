// Edits, the selection, and the camera's jumps.

#include <algorithm>

#include <fmt/format.h>

#include "ludus/editor/editor.h"
#include "ludus/viewport/navigation.h"
#include "ludus/world/edits.h"

namespace ludus::editor {
namespace {

bool is_whole_scene(const world::World& world, const world::NodeId& node) {
    return node.path.empty() && world.items.at(node.item).kind == world::ItemKind::Scene;
}

}  // namespace

void Editor::edit(std::function<Result<>(world::Document&)> change) {
    post([this, change = std::move(change)] {
        // A refused value is no reason to interrupt a drag.
        const Result<> outcome = change(session_.document());
        status_ = outcome ? "" : outcome.error().message;
    });
}

void Editor::undo() {
    post([this] {
        const std::string label(document().undo_label());
        if (session_.document().undo()) status_ = fmt::format("Undone: {}", label);
    });
}

void Editor::redo() {
    post([this] {
        const std::string label(document().redo_label());
        if (session_.document().redo()) status_ = fmt::format("Redone: {}", label);
    });
}

void Editor::set_gesture(bool open) {
    if (std::exchange(in_gesture_, open) == open) return;
    post([this, open] { open ? session_.document().begin_gesture() : session_.document().end_gesture(); });
}

void Editor::add(world::ItemKind kind) {
    post([this, kind] {
        const bool was_bare = scene().tables().placements.empty();
        const world::ItemId item = unwrap(world::add_item(session_.document(), kind));
        if (was_bare) look_through(scene().tables());
        status_ = fmt::format("Added {}", document().world().items.at(item).name);
        select({.node = world::NodeId{item}});
    });
}

void Editor::duplicate_selection() {
    post([this] {
        if (!selection_.node) return;
        select({.node = world::NodeId{unwrap(world::duplicate(session_.document(), selection_.node->item))}});
    });
}

void Editor::remove_selection() {
    if (!selection_.node) return;
    edit([node = *selection_.node](world::Document& document) {
        return node.path.empty() ? world::remove(document, node.item) : world::set_hidden(document, node, true);
    });
}

Index Editor::selected_node() const { return selection_.node ? scene().find(*selection_.node) : kNone; }

void Editor::select(Selection selection) {
    post([this, selection = std::move(selection)] {
        selection_ = selection;
        const Index node = selected_node();
        if (node == kNone) return;
        outline_.reveal(scene(), *selection.node);
        // A node brings its own light and material into the inspector.
        const SceneTables& tables = scene().tables();
        const auto light = std::ranges::find(tables.lights, node, &Light::node);
        if (is_whole_scene(document().world(), *selection.node)) return;
        if (!selection_.light && light != tables.lights.end()) {
            selection_.light = scene().light_id(static_cast<Index>(light - tables.lights.begin()));
        }
        const auto placement = std::ranges::find(tables.placements, node, &Placement::node);
        if (selection_.material || placement == tables.placements.end()) return;
        const std::span<const Part> parts = tables.parts_of(tables.objects[placement->object]);
        if (!parts.empty()) selection_.material = scene().material_id(parts.front().material);
    });
}

void Editor::select_part(Index placement, Index part) {
    const SceneTables& tables = scene().tables();
    select({scene().node_id(tables.placements[placement].node),
            scene().material_id(tables.parts[timeline.part_at_rest(placement, part)].material)});
}

void Editor::select_light(Index light) {
    const world::NodeId node = scene().node_id(scene().tables().lights[light].node);
    select({.node = is_whole_scene(document().world(), node) ? std::nullopt : std::optional(node),
            .light = scene().light_id(light)});
}

void Editor::search(std::string text) {
    post([this, text = std::move(text)] {
        outline_.search = text;
        outline_.list_rows(scene());
    });
}

void Editor::set_expanded(const world::NodeId& node, bool expanded) {
    post([this, node, expanded] { outline_.set_expanded(scene(), node, expanded); });
}

void Editor::frame_selection() {
    post([this] {
        const Index node = preview_ ? kNone : selected_node();
        const DBounds bounds = node == kNone ? DBounds() : shown_bounds(node);
        frame(camera, bounds.empty() ? shown().tables.info.bounds : bounds,
              static_cast<double>(view.size.x) / view.size.y);
    });
}

void Editor::go_to_start_view() {
    post([this] {
        look_through(shown().tables);
        view.wants_auto_exposure = true;
    });
}

}  // namespace ludus::editor
