#pragma once

#include "ludus/core/json_reader.h"
#include "ludus/world/world.h"

namespace ludus::world {

/// Adds the view, or an entry of one of kLists, to `world`. If any of it cannot be understood, it throws and adds
/// nothing, though next_item passes the entry's id.
void read_entry(World& world, std::string_view section, JsonValue entry, const std::filesystem::path& project);

}  // namespace ludus::world
