// Each slot is one material and one mesh. Emitters choose first, then the materials that cover the most area, and the
// rest join the slot that looks most like them.

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "budget/stages.h"

namespace ludus::budget {
namespace {

constexpr std::array kSlotLimits{&Budget::meshes, &Budget::materials, &Budget::objects};

class Slots {
public:
    explicit Slots(Plan& plan)
        : plan_(plan), scene_(plan.job.scene), areas_(material_areas(plan)), owner_(areas_.size(), kNone) {
        for (const Part& part : scene_.parts) owner_[part.material] = part.material;
        for (Index i = 0; i < owner_.size(); ++i) {
            if (owner_[i] != kNone) waiting_.push_back(i);
        }
        for (const auto limit : kSlotLimits) room_ = std::min(room_, plan.limits().*limit);
    }

    /// Twins share a slot at no loss: area lights always, as they are switched together, and others at need.
    void join_twins() {
        const bool is_crowded = waiting_.size() > room_;
        std::unordered_map<std::string, Index> first_with_look;
        for (const Index i : waiting_) {
            if (!is_crowded && kind_of(i) != SlotKind::RequiredEmitter) continue;
            const auto [first, is_new] = first_with_look.try_emplace(look_key(scene_, scene_.materials[i]), i);
            if (is_new) continue;
            join(i, first->second);
            plan_.job.log.info(code::kMaterialsMerged, plan_.job.entry,
                               "a material shares the slot of one that differs only in its name");
        }
        std::erase_if(waiting_, [&](Index i) { return owner_[i] != i; });
        std::ranges::stable_sort(waiting_, std::greater(), [&](Index i) { return areas_[i]; });
    }

    /// One slot for each distinct light, with the surface of its largest material.
    void seat_required_emitters() {
        seat_where([&](Index i) {
            return kind_of(i) == SlotKind::RequiredEmitter &&
                   light_owner_.try_emplace(emitter_key(scene_, scene_.materials[i]), i).second;
        });
        const bool has_others = std::ranges::any_of(waiting_, [&](Index i) { return !emits(scene_.materials[i]); });
        const auto* what = has_others ? "a slot for each distinct area light, and one for all other surfaces"
                                      : "a slot for each distinct area light";
        for (const auto limit : kSlotLimits) plan_.admit(limit, seated_.size() + (has_others ? 1 : 0), what);
    }

    void seat_decorative_emitters() {
        const auto is_decorative = [&](Index i) { return kind_of(i) == SlotKind::DecorativeEmitter; };
        const bool all_fit = seated_.size() + waiting_.size() <= room_;
        const std::uint64_t room = all_fit ? room_ : room_ - 1;
        seat_where([&](Index i) { return is_decorative(i) && seated_.size() < room; });
        for (const Index i : waiting_) {
            if (!is_decorative(i)) continue;
            plan_.warn(code::kEmissionDropped, scene_.materials[i],
                       "found no slot for its emission, and gives no light");
            scene_.materials[i].emission = {};
        }
    }

    /// The largest ordinary surface goes first, since the others have nowhere else to go.
    void seat_largest() {
        bool has_surface = false;
        seat_where([&](Index i) { return kind_of(i) == SlotKind::Surface && !std::exchange(has_surface, true); });
        seat_where([&](Index /*i*/) { return seated_.size() < room_; });
    }

    void merge_the_rest() {
        std::vector<Index> surfaces = seated_;
        std::vector<Index> homeless;
        std::erase_if(surfaces, [&](Index i) { return kind_of(i) != SlotKind::Surface; });
        for (const Index i : waiting_) {
            if (kind_of(i) == SlotKind::Surface) {
                homeless.push_back(i);
            } else {
                merge(i, light_owner_.at(emitter_key(scene_, scene_.materials[i])));
            }
        }
        const std::vector<Index> nearest = nearest_looks(scene_, homeless, surfaces);
        for (std::size_t i = 0; i < homeless.size(); ++i) merge(homeless[i], nearest[i]);
    }

    /// Slots keep the order that their materials have in the source.
    void apply() {
        std::vector<bool> is_seated(owner_.size());
        std::ranges::sort(seated_);
        for (const Index i : seated_) {
            is_seated[i] = true;
            plan_.report.slots.push_back({.name = name_of(i), .kind = kind_of(i), .area = areas_[i]});
        }
        const auto slot_of = [&](Index i) {
            while (owner_[i] != i) i = owner_[i];
            return static_cast<Index>(std::ranges::lower_bound(seated_, i) - seated_.begin());
        };
        for (Index i = 0; i < owner_.size(); ++i) {
            if (owner_[i] != kNone && !is_seated[i]) plan_.report.slots[slot_of(i)].merged.push_back(name_of(i));
        }
        for (Part& part : scene_.parts) part.material = slot_of(part.material);
        compact(scene_.materials, is_seated);
        for (const auto limit : kSlotLimits) plan_.admit(limit, seated_.size(), "slots");
    }

private:
    [[nodiscard]] SlotKind kind_of(Index i) const {
        if (!emits(scene_.materials[i])) return SlotKind::Surface;
        return plan_.emission_is_decorative() ? SlotKind::DecorativeEmitter : SlotKind::RequiredEmitter;
    }

    [[nodiscard]] std::string name_of(Index i) const { return std::string(scene_.text(scene_.materials[i].name)); }

    /// Asks of each waiting material once, the largest first.
    template <class Takes>
    void seat_where(const Takes& takes) {
        for (const Index i : std::exchange(waiting_, {})) (takes(i) ? seated_ : waiting_).push_back(i);
    }

    void join(Index material, Index owner) {
        owner_[material] = owner;
        areas_[owner] += areas_[material];
    }

    void merge(Index material, Index owner) {
        join(material, owner);
        plan_.warn(code::kMaterialsMerged, scene_.materials[material],
                   "found no slot, and took the look of " + plan_.title(scene_.materials[owner]));
    }

    Plan& plan_;
    ir::Scene& scene_;
    std::vector<double> areas_;
    std::vector<Index> owner_;  ///< The material that each has joined, itself, or kNone for one that is not placed.
    std::vector<Index> waiting_;
    std::vector<Index> seated_;
    std::unordered_map<std::string, Index> light_owner_;
    std::uint64_t room_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace

void assign_slots(Plan& plan) {
    Slots slots(plan);
    slots.join_twins();
    slots.seat_required_emitters();
    slots.seat_decorative_emitters();
    slots.seat_largest();
    slots.merge_the_rest();
    slots.apply();
}

}  // namespace ludus::budget
