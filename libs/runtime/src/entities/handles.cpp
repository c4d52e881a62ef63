#include "handles.h"

#include "ludus/core/result.h"

namespace ludus::runtime {
namespace {

// EnTT keeps the highest slot and the highest generation for itself.
constexpr std::uint32_t kLastSlot = 0xFFFFFFFE;
constexpr std::uint32_t kLastGeneration = 0xFFFFFFFE;
constexpr std::uint64_t kOneGeneration = std::uint64_t{1} << 32U;

}  // namespace

Entity Handles::acquire() {
    if (vacant_.empty()) {
        if (slots() == kLastSlot) fail(code::kLimitExceeded, {}, "there are more entities than handles");
        vacant_.push_back(Entity{slots() + 1});
    }
    const Entity handle = vacant_.back();
    live_.push(handle);
    vacant_.pop_back();
    return handle;
}

void Handles::release(Entity handle) {
    if (generation_of(handle) == kLastGeneration) {
        retired_.push_back(handle);
    } else {
        vacant_.push_back(Entity{std::to_underlying(handle) + kOneGeneration});
    }
    live_.drop(handle);
}

void Handles::save(StateWriter& out) const {
    out.write_array(all());
    out.write_array(vacant_);
    out.write_array(retired_);
}

void Handles::restore(StateReader& in) {
    const std::vector<Entity> live = in.read_array<Entity>();
    std::vector<Entity> vacant = in.read_array<Entity>();
    std::vector<Entity> retired = in.read_array<Entity>();
    std::vector<bool> taken(1 + live.size() + vacant.size() + retired.size());
    for (const std::span<const Entity> list : std::initializer_list<std::span<const Entity>>{live, vacant, retired}) {
        for (const Entity handle : list) {
            const std::uint32_t slot = slot_of(handle);
            in.require(slot > 0 && slot < taken.size() && !taken[slot] && generation_of(handle) <= kLastGeneration,
                       "a handle is out of range or repeated");
            taken[slot] = true;
        }
    }
    live_.clear();
    live_.push(live.begin(), live.end());
    vacant_ = std::move(vacant);
    retired_ = std::move(retired);
}

}  // namespace ludus::runtime
