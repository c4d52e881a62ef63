#pragma once

#include <span>

#include "ludus/runtime/entity.h"
#include "ludus/runtime/state.h"

namespace ludus::runtime {

/// A Component without its type.
class Column {
public:
    struct Rows;
    explicit Column(Rows& rows) : rows_(&rows) {}

    [[nodiscard]] void* find(Entity entity) const;
    void* set(Entity entity, const void* value) const;
    bool erase(Entity entity) const;
    [[nodiscard]] std::span<const Entity> owners() const;
    [[nodiscard]] void* values() const;

private:
    Rows* rows_;
};

/// One value each for some of the entities, packed in an array. It is part of every checkpoint. This is a handle,
/// which stays valid through a restore; its pointers and spans last until a value is next added or removed.
template <Record T>
class Component {
public:
    explicit Component(Column column) : column_(column) {}

    /// Null if the entity has none, or the handle is stale.
    [[nodiscard]] T* find(Entity entity) const { return static_cast<T*>(column_.find(entity)); }
    /// Adds or replaces. Null for a stale handle.
    T* set(Entity entity, T value) const {
        const std::byte tag{};  // The one byte of an empty type has no value, and yet it is hashed.
        return static_cast<T*>(column_.set(entity, std::is_empty_v<T> ? &tag : static_cast<const void*>(&value)));
    }
    bool erase(Entity entity) const { return column_.erase(entity); }

    /// Row for row with values().
    [[nodiscard]] std::span<const Entity> owners() const { return column_.owners(); }
    [[nodiscard]] std::span<T> values() const { return {static_cast<T*>(column_.values()), owners().size()}; }

private:
    Column column_;
};

}  // namespace ludus::runtime
