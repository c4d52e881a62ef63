#pragma once

// What the edits share. They throw, and their public entry points are guarded.

#include <fmt/format.h>

#include "ludus/world/edits.h"
#include "rules.h"

namespace ludus::world {

[[noreturn]] inline void refuse(std::string message) { fail(code::kInvalidArgument, {}, std::move(message)); }

inline void require(const Fault& fault) {
    if (fault) refuse(*fault);
}

[[nodiscard]] inline const Item& item_of(const World& world, ItemId id) {
    const auto item = world.items.find(id);
    if (item == world.items.end()) refuse(fmt::format("the World has no item {}", id));
    return item->second;
}

/// `wish`, or else the first of "wish 2", "wish 3" and so on that is not taken.
[[nodiscard]] std::string free_name(std::string_view wish, const auto& is_taken) {
    std::string name(wish);
    for (std::size_t number = 2; is_taken(name); ++number) name = fmt::format("{} {}", wish, number);
    return name;
}

[[nodiscard]] inline MaterialId free_material(const World& world, std::string_view wish) {
    return {{}, free_name(wish, [&](const std::string& key) { return world.materials.contains({{}, key}); })};
}

/// Gives the item a name of its own, and adds it as world().next_item together with `changes`.
ItemId add(Document& document, std::string label, Item item, std::vector<Change> changes);

}  // namespace ludus::world
