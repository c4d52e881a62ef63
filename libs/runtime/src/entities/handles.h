#pragma once

#include <span>
#include <vector>

#include <entt/entity/sparse_set.hpp>

#include "ludus/runtime/entity.h"
#include "ludus/runtime/state.h"

namespace ludus::runtime {

class EntitySet final : public entt::basic_sparse_set<Entity> {
public:
    /// As erase(), which first reads the member back from its row. That is a miss of the cache which all the rest must
    /// wait for, and a quarter of a despawn's time. Here the row is only written.
    void drop(Entity member) {
        dropped_.front() = member;
        swap_and_pop(basic_iterator(dropped_, 1));
    }

private:
    std::vector<Entity> dropped_{Entity::None};
};

/// Gives out handles, none of them twice. EnTT's own entity storage lets a generation wrap around, which one busy slot
/// reaches in minutes; here such a slot is retired.
class Handles {
public:
    Entity acquire();
    /// It must be live.
    void release(Entity handle);

    [[nodiscard]] bool contains(Entity handle) const { return live_.contains(handle); }
    [[nodiscard]] std::span<const Entity> all() const { return {live_.data(), live_.size()}; }

    void save(StateWriter& out) const;
    void restore(StateReader& in);

private:
    [[nodiscard]] std::size_t slots() const { return live_.size() + vacant_.size() + retired_.size(); }

    EntitySet live_;
    /// The next handle of each free slot. The last is taken first, as it is in the cache.
    std::vector<Entity> vacant_;
    std::vector<Entity> retired_;
};

}  // namespace ludus::runtime
