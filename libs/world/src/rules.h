#pragma once

// What a World's values must satisfy, whether they come from an edit or from a file.
// Each *_fault() gives the broken rule, or nothing.

#include <algorithm>
#include <optional>

#include "ludus/world/world.h"

namespace ludus::world {

using Fault = std::optional<std::string>;

/// Far from where an id would wrap.
inline constexpr ItemId kMaxItemId = 2'000'000'000;

[[nodiscard]] Fault transform_fault(const Transform& transform);
[[nodiscard]] Fault view_fault(const Camera& camera);
[[nodiscard]] Fault material_fault(std::string_view parameter, const Vec3& value);
[[nodiscard]] Fault light_fault(std::string_view parameter, const Vec3& value);

/// Null if there is none of this name.
template <class Record>
[[nodiscard]] const Parameter<Record>* find_parameter(std::span<const Parameter<Record>> table, std::string_view name) {
    const auto found = std::ranges::find(table, name, &Parameter<Record>::name);
    return found == table.end() ? nullptr : &*found;
}

/// These leave out mapping and switches.
[[nodiscard]] Material with_edit(Material material, const MaterialEdit& edit);
[[nodiscard]] Light with_edit(Light light, const LightEdit& edit);

[[nodiscard]] inline bool is_shape(ItemKind kind) { return kind == ItemKind::Box || kind == ItemKind::Panel; }
[[nodiscard]] inline bool is_light(ItemKind kind) { return kind >= ItemKind::Sun; }

/// Calls `visit` with the id and the edit of each of an item's entries in World::nodes or World::lights.
template <class Edits, class Visit>
void for_each_edit(const Edits& edits, ItemId item, const Visit& visit) {
    for (auto edit = edits.lower_bound({item, {}}); edit != edits.end() && edit->first.item == item; ++edit) {
        visit(edit->first, edit->second);
    }
}

/// The value under `key`, or a default one.
template <class Map>
[[nodiscard]] Map::mapped_type value_or_default(const Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    return found == map.end() ? typename Map::mapped_type{} : found->second;
}

}  // namespace ludus::world
