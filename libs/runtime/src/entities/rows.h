#pragma once

#include "handles.h"
#include "ludus/runtime/component.h"

namespace ludus::runtime {

/// A component's values, row for row with the packed array of `owners`.
struct Column::Rows {
    const Handles* entities = nullptr;
    std::size_t size = 0;  ///< Of a value.
    bool claimed = false;  ///< Whether the game has asked for it, and not just a checkpoint brought it.
    EntitySet owners;
    Bytes values;

    [[nodiscard]] std::byte* value_of(Entity owner) { return values.data() + owners.index(owner) * size; }

    /// As EnTT does with the owners, the last row fills the gap.
    bool erase(Entity entity) {
        if (!owners.contains(entity)) return false;
        const std::size_t last = values.size() - size;
        std::memmove(value_of(entity), &values[last], size);
        values.resize(last);
        owners.drop(entity);
        return true;
    }
};

}  // namespace ludus::runtime
