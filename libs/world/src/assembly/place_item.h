#pragma once

// The rows of a scene that its items add.

#include "assembly/library.h"

namespace ludus::world {

/// A place in each table that items add to, or a count of rows in each.
struct Marks {
    Index nodes = 0;
    Index placements = 0;
    Index lights = 0;
    Index cameras = 0;
    std::uint32_t strings = 0;

    /// Both wrap, so that adding a difference moves marks either way.
    [[nodiscard]] Marks operator+(const Marks& other) const;
    [[nodiscard]] Marks operator-(const Marks& other) const;
    bool operator==(const Marks&) const = default;
};

struct ItemRows {
    Array<Node> nodes;
    Array<Placement> placements;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    std::string strings;

    [[nodiscard]] Marks size() const;
    void resize(const Marks& size);
};

/// What a scene remembers of an item.
struct Slot {
    ItemId item = 0;
    ItemKind kind = ItemKind::Scene;
    Index source = kNone;  ///< Of Library::sources.
    Marks first;
    std::uint64_t triangles = 0;
    DBounds bounds;
};

/// Appends an item's rows to `rows`. They refer to each other as if they started at `first`.
[[nodiscard]] Slot place_item(const World& world, const Library& library, ItemId id, const Item& item,
                              const Marks& first, ItemRows& rows);

/// An item that is a light, before its edit.
[[nodiscard]] Light default_light(ItemKind kind);

}  // namespace ludus::world
