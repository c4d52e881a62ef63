#pragma once

// The edits of a World. Each is one step of the history; one that is refused, with INVALID_ARGUMENT, changes nothing.

#include "ludus/world/document.h"

namespace ludus::world {

/// Adds a source and one instance of it. A name that is taken gets a number.
[[nodiscard]] Result<ItemId> add_source(Document& document, std::string_view name, Source source);
/// Keeps every instance and edit.
[[nodiscard]] Result<> replace_source(Document& document, const std::string& name, Source source);
[[nodiscard]] Result<ItemId> add_instance(Document& document, const std::string& source, const Transform& transform);

/// Adds anything but a scene, with a place, size and brightness that suit what is there. A box or a panel gets a
/// material of its own, and a panel's emits. A sun is aimed like the first disabled distant or spot light.
[[nodiscard]] Result<ItemId> add_item(Document& document, ItemKind kind);
/// Copies an item with its edits.
[[nodiscard]] Result<ItemId> duplicate(Document& document, ItemId item);
/// Also removes its edits, and a source or material that only it used. A source's node cannot be removed: hide it.
[[nodiscard]] Result<> remove(Document& document, ItemId item);

[[nodiscard]] Transform transform_of(const World& world, const NodeId& node);
[[nodiscard]] bool is_hidden(const World& world, const NodeId& node);
[[nodiscard]] Result<> set_transform(Document& document, const NodeId& node, const Transform& transform);
[[nodiscard]] Result<> set_hidden(Document& document, const NodeId& node, bool hidden);
[[nodiscard]] Result<> rename(Document& document, const NodeId& node, const std::string& name);

/// As edited, but neither mapped nor switched off: what an inspector shows. `material` is a row of the scene.
[[nodiscard]] Material edited_material(const Document& document, Index material);
/// `parameter` is one of material_parameters(). No value restores the source's.
[[nodiscard]] Result<> set_parameter(Document& document, const MaterialId& material, std::string_view parameter,
                                     const std::optional<Vec3>& value);
[[nodiscard]] Result<> set_model(Document& document, const MaterialId& material, std::optional<MaterialModel> model);
[[nodiscard]] Result<> map_material(Document& document, const MaterialId& material, std::optional<MaterialId> target);
/// Adds a material of the World's own, to map others to.
[[nodiscard]] Result<MaterialId> add_material(Document& document, std::string_view name);
/// Switches an emitter group: all the surfaces that have this material.
[[nodiscard]] Result<> set_on(Document& document, const MaterialId& material, bool on);

/// As edited, in its item's space, and not switched off. `light` is a row of the scene.
[[nodiscard]] Light edited_light(const Document& document, Index light);
/// `parameter` is one of light_parameters(). No value restores the source's.
[[nodiscard]] Result<> set_parameter(Document& document, const LightId& light, std::string_view parameter,
                                     const std::optional<Vec3>& value);
[[nodiscard]] Result<> set_on(Document& document, const LightId& light, bool on);

/// No camera restores the source's view.
[[nodiscard]] Result<> set_view(Document& document, const std::optional<Camera>& camera);

/// Removes the edits whose targets a reimport has taken away, and returns how many.
std::size_t drop_unmatched_edits(Document& document);

}  // namespace ludus::world
