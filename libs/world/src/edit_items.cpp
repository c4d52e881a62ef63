#include "editing.h"
#include "problems.h"

namespace ludus::world {
namespace {

void require_source(const World& world, const std::string& name) {
    if (!world.sources.contains(name)) refuse(fmt::format("the World has no source '{}'", name));
}

/// `change` takes an Item or a NodeEdit, which both have a name, a transform and `hidden`.
Result<> edit_node(Document& document, std::string label, const NodeId& id, const auto& change) {
    return guarded([&] {
        Item item = item_of(document.world(), id.item);
        if (id.path.empty()) {
            change(item);
            document.apply(std::move(label), {Put<ItemId, Item>{id.item, std::move(item)}});
            return;
        }
        const bool is_edited = document.world().nodes.contains(id);
        if (!is_edited && document.scene().find(id) == kNone)
            refuse(fmt::format("'{}' has no node '{}'", item.name, id.path));
        Put<NodeId, NodeEdit> put{id, value_or_default(document.world().nodes, id)};
        change(*put.value);
        if (put.value == NodeEdit{}) put.value.reset();
        document.apply(std::move(label), {std::move(put)});
    });
}

/// Removes the source or the material of an item that is going, unless something else needs it.
void remove_what_only_it_uses(const World& world, ItemId id, std::vector<Change>& changes) {
    const Item& item = world.items.at(id);
    if (is_light(item.kind)) return;
    const auto shares_it = [&](const auto& other) {
        return other.first != id && other.second.uses == item.uses &&
               is_shape(other.second.kind) == is_shape(item.kind);
    };
    const auto is_its = [&](const MaterialId& material) {
        return is_shape(item.kind) ? material == MaterialId{{}, item.uses} : material.source == item.uses;
    };
    const auto maps_to_it = [&](const auto& other) {
        return !is_its(other.first) && other.second.mapped_to && is_its(*other.second.mapped_to);
    };
    if (std::ranges::any_of(world.items, shares_it) || std::ranges::any_of(world.materials, maps_to_it)) return;
    if (item.kind == ItemKind::Scene) changes.emplace_back(Put<std::string, Source>{item.uses});
    for (const auto& [material, edit] : world.materials) {
        if (is_its(material)) changes.emplace_back(Put<MaterialId, MaterialEdit>{material});
    }
}

}  // namespace

ItemId add(Document& document, std::string label, Item item, std::vector<Change> changes) {
    const World& world = document.world();
    const ItemId id = world.next_item;
    if (id > kMaxItemId) fail(code::kLimitExceeded, {}, fmt::format("an item's id may be {} at most", kMaxItemId));
    // The id tells copies apart at the cost of one pass, however many they are.
    const auto is_namesake = [&](const auto& other) { return other.second.name == item.name; };
    if (std::ranges::any_of(world.items, is_namesake)) item.name += fmt::format(" {}", id);
    changes.emplace_back(Put<ItemId, Item>{id, std::move(item)});
    document.apply(std::move(label), std::move(changes));
    return id;
}

Result<ItemId> add_source(Document& document, std::string_view name, Source source) {
    return guarded([&] {
        if (name.empty() || name.contains('/')) refuse("a source needs a name, without a slash");
        if (!is_asset_id(source.asset)) refuse(fmt::format("'{}' is not an asset's id", source.asset));
        const std::string key =
            free_name(name, [&](const auto& wish) { return document.world().sources.contains(wish); });
        return add(document, "Import " + key, {.name = key, .uses = key},
                   {Put<std::string, Source>{key, std::move(source)}});
    });
}

Result<> replace_source(Document& document, const std::string& name, Source source) {
    return guarded([&] {
        require_source(document.world(), name);
        if (!is_asset_id(source.asset)) refuse(fmt::format("'{}' is not an asset's id", source.asset));
        document.apply("Reimport " + name, {Put<std::string, Source>{name, std::move(source)}});
    });
}

Result<ItemId> add_instance(Document& document, const std::string& source, const Transform& transform) {
    return guarded([&] {
        require_source(document.world(), source);
        require(transform_fault(transform));
        return add(document, "Add " + source, {.name = source, .uses = source, .transform = transform}, {});
    });
}

Result<ItemId> duplicate(Document& document, ItemId item) {
    return guarded([&] {
        const World& world = document.world();
        std::vector<Change> changes;
        const auto copy = [&]<class Id, class Edit>(Id id, const Edit& edit) {
            id.item = world.next_item;
            changes.emplace_back(Put<Id, Edit>{std::move(id), edit});
        };
        for_each_edit(world.nodes, item, copy);
        for_each_edit(world.lights, item, copy);
        // The copy of "box 2" is "box 3", and not "box 2 3".
        Item twin = item_of(world, item);
        if (twin.name.ends_with(fmt::format(" {}", item)))
            twin.name = fmt::format("{} {}", twin.name.substr(0, twin.name.rfind(' ')), world.next_item);
        return add(document, "Duplicate", std::move(twin), std::move(changes));
    });
}

Result<> remove(Document& document, ItemId item) {
    return guarded([&] {
        const World& world = document.world();
        std::string label = "Remove " + item_of(world, item).name;
        std::vector<Change> changes{Put<ItemId, Item>{item}};
        const auto erase = [&]<class Id, class Edit>(const Id& id, const Edit& /*edit*/) {
            changes.emplace_back(Put<Id, Edit>{id});
        };
        for_each_edit(world.nodes, item, erase);
        for_each_edit(world.lights, item, erase);
        remove_what_only_it_uses(world, item, changes);
        document.apply(std::move(label), std::move(changes));
    });
}

Transform transform_of(const World& world, const NodeId& node) {
    return node.path.empty() ? value_or_default(world.items, node.item).transform
                             : value_or_default(world.nodes, node).transform;
}

bool is_hidden(const World& world, const NodeId& node) {
    return node.path.empty() ? value_or_default(world.items, node.item).hidden
                             : value_or_default(world.nodes, node).hidden;
}

Result<> set_transform(Document& document, const NodeId& node, const Transform& transform) {
    return edit_node(document, "Move", node, [&](auto& target) {
        require(transform_fault(transform));
        target.transform = transform;
    });
}

Result<> set_hidden(Document& document, const NodeId& node, bool hidden) {
    return edit_node(document, hidden ? "Hide" : "Show", node, [&](auto& target) { target.hidden = hidden; });
}

Result<> rename(Document& document, const NodeId& node, const std::string& name) {
    return edit_node(document, "Rename", node, [&](auto& target) {
        if (name.empty() && node.path.empty()) refuse("an item needs a name");
        target.name = name;
    });
}

Result<> set_view(Document& document, const std::optional<Camera>& camera) {
    return guarded([&] {
        std::optional<Camera> view = camera;
        if (view) {
            require(view_fault(*view));
            // These belong to a source's camera, and a World's file does not keep them.
            view->name = {};
            view->node = view->medium = kNone;
            view->near = view->far = 0;
        }
        document.apply("Set the start view", {Put<std::monostate, Camera>{{}, view}});
    });
}

std::size_t drop_unmatched_edits(Document& document) {
    std::vector<Change> changes;
    for (UnmatchedEdit& edit : unmatched_edits(document.world(), document.assets()))
        changes.push_back(std::move(edit.removal));
    const std::size_t count = changes.size();
    document.apply("Drop unmatched edits", std::move(changes));
    return count;
}

}  // namespace ludus::world
