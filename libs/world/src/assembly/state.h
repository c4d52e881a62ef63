#pragma once

#include "assembly/place_item.h"
#include "ludus/world/assembly.h"

namespace ludus::world {

struct Assembly::State {
    State(const World& world, const Assets& assets) : library(world, assets) { place_all(world); }

    void place_all(const World& world);
    /// Replaces, inserts or removes one item's rows, and shifts those after them.
    void place_again(const World& world, ItemId id);
    /// Sums up the items and chooses the start view.
    void finish(const World& world);
    /// Points `tables` at the rows.
    void bind();

    /// Null if the World has no such item.
    [[nodiscard]] const Slot* slot_of(ItemId item) const;
    [[nodiscard]] const Slot& slot_with(Index row, Index Marks::* table) const {
        return holder_of(slots, row, [&](const Slot& slot) { return slot.first.*table; });
    }
    [[nodiscard]] const Asset& asset_of(const Slot& slot) const { return library.sources[slot.source].asset; }

    Library library;
    Array<Slot> slots;  ///< By item, which is also the order of their rows.
    ItemRows rows;      ///< Its strings start with the library's, and its cameras may end with the start view.
    Marks end;          ///< Of the last item's rows.
    ItemRows scratch;   ///< Empty between updates. It keeps its memory, which saves page faults in a drag.
    SceneTables tables;
};

}  // namespace ludus::world
