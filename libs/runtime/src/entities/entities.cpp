#include "ludus/runtime/entities.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "rows.h"

namespace ludus::runtime {

struct Entities::State {
    Handles handles;
    std::map<std::string, Column::Rows, std::less<>> columns;
    std::vector<Event> posted;
    std::vector<Event> delivered;
    std::function<void(std::vector<Entity>&)> uproot;
    std::vector<Entity> doomed;

    Column::Rows& rows(std::string_view name, std::size_t size) {
        auto found = columns.find(name);
        if (found == columns.end()) found = columns.try_emplace(std::string(name), &handles, size).first;
        if (found->second.size != size) {
            fail(code::kInvalidArgument, {},
                 fmt::format("component \"{}\" has values of {} bytes here and of {} there; give a changed component "
                             "a new name",
                             printable(name), found->second.size, size));
        }
        return found->second;
    }

    void restore_column(StateReader& in) {
        const std::string_view name = as_text(in.read_bytes());
        const std::vector<Entity> owners = in.read_array<Entity>();
        const ByteSpan values = in.read_bytes();
        in.require(!owners.empty() && !values.empty() && values.size() % owners.size() == 0,
                   "a component has a broken value");
        Column::Rows& column = rows(name, values.size() / owners.size());
        in.require(column.owners.empty(), "a component is repeated");
        column.values.assign(values.begin(), values.end());
        for (const Entity owner : owners) {
            in.require(handles.contains(owner) && !column.owners.contains(owner), "a component has a wrong owner");
            column.owners.push(owner);
        }
    }
};

Entities::Entities() : state_(std::make_unique<State>()) {}
Entities::~Entities() = default;

Entity Entities::spawn() {
    const Entity entity = state_->handles.acquire();
    post({entity, EventKind::Spawned});
    return entity;
}

bool Entities::despawn(Entity entity) {
    if (!alive(entity)) return false;
    State& state = *state_;
    state.doomed.clear();
    state.doomed.push_back(entity);
    if (state.uproot) state.uproot(state.doomed);
    for (const Entity doomed : state.doomed) {
        for (auto& [name, rows] : state.columns) rows.erase(doomed);
        state.handles.release(doomed);
        post({doomed, EventKind::Despawned});
    }
    return true;
}

bool Entities::alive(Entity entity) const { return state_->handles.contains(entity); }

std::span<const Entity> Entities::all() const { return state_->handles.all(); }

Column Entities::column(std::string_view name, std::size_t size) {
    Column::Rows& rows = state_->rows(name, size);
    rows.claimed = true;
    return Column(rows);
}

void Entities::on_despawn(std::function<void(std::vector<Entity>&)> uproot) { state_->uproot = std::move(uproot); }

void Entities::post(const Event& event) { state_->posted.push_back(event); }

std::span<const Event> Entities::events() const { return state_->delivered; }

void Entities::deliver_events() {
    state_->delivered.clear();
    // The lists take turns, so each gets the room that the other has needed.
    state_->delivered.reserve(state_->posted.capacity());
    state_->delivered.swap(state_->posted);
}

void Entities::save(StateWriter& out) const {
    state_->handles.save(out);
    out.write_array(state_->posted);
    out.write_array(state_->delivered);
    // Empty ones are left out, so that asking for a component does not change the hash.
    const auto has_rows = [](const auto& column) { return !column.second.owners.empty(); };
    out.write(static_cast<std::uint64_t>(std::ranges::count_if(state_->columns, has_rows)));
    for (auto& [name, rows] : state_->columns) {
        if (rows.owners.empty()) continue;
        out.write_array(name);
        out.write_array(Column(rows).owners());
        out.write_array(rows.values);
    }
}

void Entities::restore(StateReader& in) {
    state_->handles.restore(in);
    state_->posted = in.read_array<Event>();
    state_->delivered = in.read_array<Event>();
    std::erase_if(state_->columns, [](const auto& column) { return !column.second.claimed; });
    for (auto& [name, rows] : state_->columns) {
        rows.owners.clear();
        rows.values.clear();
    }
    for (auto left = in.read<std::uint64_t>(); left > 0; --left) state_->restore_column(in);
}

}  // namespace ludus::runtime
