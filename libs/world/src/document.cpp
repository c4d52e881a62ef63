#include "ludus/world/document.h"

#include <algorithm>
#include <utility>

namespace ludus::world {
namespace {

/// Swaps the entry with the Put's value, and says whether they differed.
template <class Map, class Key, class Value>
bool swap_entry(Map& map, Put<Key, Value>& put) {
    const auto entry = map.find(put.key);
    if (entry == map.end()) {
        if (!put.value) return false;
        map.emplace(put.key, *std::exchange(put.value, {}));
    } else if (put.value) {
        if (*put.value == entry->second) return false;
        std::swap(*put.value, entry->second);
    } else {
        put.value = std::move(map.extract(entry).mapped());
    }
    return true;
}

bool swap_with(World& world, Put<std::string, Source>& put, Changes& changes) {
    changes.everything = true;
    return swap_entry(world.sources, put);
}

bool swap_with(World& world, Put<ItemId, Item>& put, Changes& changes) {
    changes.items.push_back(put.key);
    world.next_item = std::max(world.next_item, put.key + 1);
    return swap_entry(world.items, put);
}

bool swap_with(World& world, Put<NodeId, NodeEdit>& put, Changes& changes) {
    changes.items.push_back(put.key.item);
    return swap_entry(world.nodes, put);
}

bool swap_with(World& world, Put<LightId, LightEdit>& put, Changes& changes) {
    changes.items.push_back(put.key.item);
    return swap_entry(world.lights, put);
}

bool swap_with(World& world, Put<MaterialId, MaterialEdit>& put, Changes& changes) {
    changes.materials = true;
    changes.everything |= put.key.source.empty() && world.materials.contains(put.key) != put.value.has_value();
    return swap_entry(world.materials, put);
}

bool swap_with(World& world, Put<std::monostate, Camera>& put, Changes& /*changes*/) {
    std::swap(world.view, put.value);
    return world.view || put.value;
}

bool have_one_target(const Change& first, const Change& second) {
    const auto has_same_key = [&]<class AnyPut>(const AnyPut& put) { return put.key == std::get<AnyPut>(second).key; };
    return first.index() == second.index() && std::visit(has_same_key, first);
}

}  // namespace

Document::Document(World world, Assets assets)
    : world_(std::move(world)), assets_(std::move(assets)), scene_(world_, assets_) {}

void Document::add_asset(const AssetId& id, Asset asset) {
    if (const auto known = assets_.find(id); known != assets_.end() && known->second) return;
    assets_.insert_or_assign(id, std::move(asset));
    unassembled_ = {.everything = true};
    ++revision_;
}

const Assembly& Document::scene() const {
    if (unassembled_) scene_.update(world_, assets_, *unassembled_);
    unassembled_.reset();
    return scene_;
}

bool Document::exchange(Change& change) {
    Changes& changes = unassembled_ ? *unassembled_ : unassembled_.emplace();
    return std::visit([&](auto& put) { return swap_with(world_, put, changes); }, change);
}

void Document::apply(std::string label, std::vector<Change> changes) {
    std::vector<Change> made;
    for (Change& change : changes) {
        if (exchange(change)) made.push_back(std::move(change));
    }
    if (made.empty()) return;
    if (!gesture_start_ || state() <= *gesture_start_) done_.push_back({std::move(label)});
    Step& step = done_.back();
    for (Change& change : made) {
        // A drag sets one entry again and again, and only the value from before it matters.
        if (step.changes.empty() || !have_one_target(step.changes.back(), change))
            step.changes.push_back(std::move(change));
    }
    step.serial = ++revision_;
    undone_.clear();
}

void Document::begin_gesture() { gesture_start_ = revision_; }
void Document::end_gesture() { gesture_start_.reset(); }

bool Document::take_step(std::vector<Step>& from, std::vector<Step>& to) {
    end_gesture();
    if (from.empty()) return false;
    Step& step = to.emplace_back(std::move(from.back()));
    from.pop_back();
    std::ranges::reverse(step.changes);
    for (Change& change : step.changes) exchange(change);
    ++revision_;
    return true;
}

bool Document::undo() { return take_step(done_, undone_); }
bool Document::redo() { return take_step(undone_, done_); }

std::string_view Document::undo_label() const { return done_.empty() ? std::string_view() : done_.back().label; }
std::string_view Document::redo_label() const { return undone_.empty() ? std::string_view() : undone_.back().label; }

std::uint64_t Document::checkpoint() {
    // The rest of a drag must be another step, or it would change this one.
    if (gesture_start_) begin_gesture();
    return state();
}

}  // namespace ludus::world
