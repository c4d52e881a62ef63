#include "geometry/fan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "ludus/core/direction.h"

namespace ludus {
namespace {

constexpr std::size_t kSmallFan = 16;

Vec4 frame_of(const Vec3& sum, int sign) {
    const Vec3 tangent = unit_or_zero(sum);
    return tangent == Vec3(0) ? Vec4(0) : Vec4(tangent, sign);
}

// The usual case: a small fan of one handedness, in which a walk from corner to corner meets them all.
bool is_one_group(std::span<const FanCorner> fan) {
    if (fan.size() > kSmallFan) return false;
    // The last place stands for the gap of an open fan, whose walk starts at the corner that follows none.
    std::array<std::size_t, kSmallFan + 1> successors;
    unsigned followers = 0;
    int signs = 0;
    for (std::size_t i = 0; i < fan.size(); ++i) {
        std::size_t successor = kSmallFan;
        for (std::size_t j = 0; j < fan.size(); ++j) successor = fan[j].next == fan[i].previous ? j : successor;
        successors[i] = successor;
        followers |= 1U << successor;
        signs += fan[i].sign;
    }
    if (static_cast<std::size_t>(std::abs(signs)) != fan.size()) return false;
    successors[kSmallFan] = kSmallFan;
    std::size_t corner = static_cast<std::size_t>(std::countr_one(followers)) % fan.size();
    unsigned met = 0;
    for (std::size_t step = 0; step < fan.size(); ++step, corner = successors[corner]) met |= 1U << corner;
    return met == (1U << fan.size()) - 1;
}

}  // namespace

Index FanGrouper::root(Index corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
}

// A group's root holds its sign and the sum of its tangents.
void FanGrouper::join(std::span<FanCorner> fan, Index a, Index b) {
    const Index kept = root(a);
    const Index joined = root(b);
    if (kept == joined || fan[kept].sign * fan[joined].sign < 0) return;
    parents_[joined] = kept;
    fan[kept].tangent += fan[joined].tangent;
    if (fan[kept].sign == 0) fan[kept].sign = fan[joined].sign;
}

void FanGrouper::join_neighbours(std::span<FanCorner> fan) {
    parents_.resize(fan.size());
    std::ranges::iota(parents_, 0);
    by_next_.clear();
    for (Index i = 0; i < fan.size(); ++i) by_next_.emplace_back(fan[i].next, i);
    std::ranges::sort(by_next_);
    for (Index i = 0; i < fan.size(); ++i) {
        const auto found = std::ranges::lower_bound(by_next_, std::pair(fan[i].previous, Index{0}));
        if (found != by_next_.end() && found->first == fan[i].previous) join(fan, i, found->second);
    }
}

std::span<const Vec4> FanGrouper::frames(std::span<FanCorner> fan) {
    if (is_one_group(fan)) {
        Vec3 sum(0);
        for (const FanCorner& corner : fan) sum += corner.tangent;
        frames_.assign(1, frame_of(sum, fan[0].sign));
        return frames_;
    }
    join_neighbours(fan);
    frames_.clear();
    for (Index i = 0; i < fan.size(); ++i) frames_.push_back(frame_of(fan[root(i)].tangent, fan[root(i)].sign));
    return frames_;
}

}  // namespace ludus
