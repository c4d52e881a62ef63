#include "crowd.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ludus::bench::crowds_suite {
namespace {

// With the defaults of Model, these were chosen for the flow through a door, and so that lanes form.
constexpr double kWallHorizonSeconds = 0.2;
constexpr double kCreep = 0.2;    // The share of its free speed with which a walker presses on in a queue.
constexpr double kSidestep = 2;   // To the right, for each metre forward, at the most.
constexpr double kBerth = 3;      // In widths of a body: how far to its left it wants those who come the other way.
constexpr double kSameWay = 0.5;  // The cosine of the widest angle between two who go together.

/// Walkers sorted by cell. The cells wrap around, so their number follows the crowd's and not its extent.
class Grid {
public:
    Grid(std::span<const Walker> walkers, double cell_size)
        : cell_size_(cell_size),
          side_(3 + static_cast<std::int64_t>(std::sqrt(walkers.size()))),
          ends_(static_cast<std::size_t>(side_ * side_) + 1),
          members_(walkers.size()) {
        for (const Walker& walker : walkers) ++ends_[cell_of(walker.position)];
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        for (const Walker& walker : walkers) members_[--ends_[cell_of(walker.position)]] = &walker;
    }

    /// Those in the cell that lies `across` and `up` from the point's.
    [[nodiscard]] std::span<const Walker* const> near(const DVec2& point, int across, int up) const {
        const std::size_t cell = cell_of(point, across, up);
        return std::span(members_).subspan(ends_[cell], ends_[cell + 1] - ends_[cell]);
    }

private:
    [[nodiscard]] std::size_t cell_of(const DVec2& point, int across = 0, int up = 0) const {
        const auto wrapped = [&](double place, int shift) {
            const std::int64_t index = (static_cast<std::int64_t>(std::floor(place / cell_size_)) + shift) % side_;
            return index < 0 ? index + side_ : index;
        };
        return static_cast<std::size_t>(wrapped(point.y, up) * side_ + wrapped(point.x, across));
    }

    double cell_size_;
    std::int64_t side_;
    std::vector<std::size_t> ends_;  ///< Once they are filled, the cells' beginnings.
    std::vector<const Walker*> members_;
};

struct Neighbour {
    double distance = 0;
    const Walker* walker = nullptr;
};

/// Nearest first. Returns how many it looked at.
std::size_t find_neighbours(const Grid& grid, const Walker& self, double sight, std::vector<Neighbour>& found) {
    found.clear();
    std::size_t examined = 0;
    for (int cell = 0; cell < 9; ++cell) {
        for (const Walker* other : grid.near(self.position, cell % 3 - 1, cell / 3 - 1)) {
            const DVec2 offset = other->position - self.position;
            if (other != &self && dot(offset, offset) < sight * sight) found.emplace_back(length(offset), other);
            ++examined;
        }
    }
    std::ranges::sort(found, {}, &Neighbour::distance);
    return examined;
}

/// Of two who go together, this holds for just one.
bool comes_after(const Walker& self, const Walker& other) {
    return dot(other.position - self.position, self.heading + other.heading) > 0;
}

bool is_oncoming(const Walker& self, const Walker& other) {
    return other.group != self.group && dot(other.heading, self.heading) < kSameWay;
}

/// Where both give way alike, those at a door block each other in an arch. So in a queue only the later one does.
double share_of(const Model& model, const Walker& self, const Walker& other) {
    if (model.time_gap == 0 || dot(self.heading, other.heading) <= 0) return model.share;
    return model.share + (comes_after(self, other) ? 0.5 : -0.5);
}

/// The velocity obstacle is a cone that a disc cuts off. The plane is tangent to it where that is nearest to the
/// relative velocity, and a walker makes its share of the way there.
HalfPlane orca_plane(const Model& model, const Walker& self, const Neighbour& neighbour) {
    const DVec2 offset = neighbour.walker->position - self.position;
    const DVec2 closing = self.velocity - neighbour.walker->velocity;
    const double reach = 2 * (model.radius + model.comfort);
    const bool is_touching = neighbour.distance <= reach;
    const double horizon = is_touching && model.comfort == 0 ? model.step_seconds : model.horizon_seconds;

    DVec2 normal = closing - offset / horizon;
    if (is_touching || -dot(normal, offset) > reach * length(normal)) {
        normal = length(normal) > 0 ? normalize(normal) : -offset / neighbour.distance;
    } else {
        const double leg = std::sqrt(neighbour.distance * neighbour.distance - reach * reach);
        const double side = dot(normal, left_of(offset)) > 0 ? 1 : -1;
        normal = (side * leg * left_of(offset) - reach * offset) / (neighbour.distance * neighbour.distance);
    }
    const double change = (dot(offset, normal) + reach) / horizon - dot(closing, normal);
    const double share = change > 0 ? share_of(model, self, *neighbour.walker) : model.share;
    return {normal, dot(self.velocity, normal) + share * change};
}

/// Forbids coming nearer to something by more than `gap` within `seconds`.
void keep_off(std::vector<HalfPlane>& planes, const Model& model, const DVec2& towards, double gap, double seconds) {
    if (gap < model.max_speed * seconds) planes.emplace_back(-normalize(towards), -std::max(gap, 0.0) / seconds, true);
}

/// It makes way for all who come towards it, and not just for one in its path, and so the stream behind that one too.
DVec2 bear_right(const Model& model, const Walker& self, std::span<const Neighbour> neighbours) {
    double urge = 0;
    for (const auto& [distance, other] : neighbours) {
        const DVec2 offset = other->position - self.position;
        const bool stands = other->heading == DVec2(0);  // It would circle those who stand around its goal.
        if (stands || !is_oncoming(self, *other) || dot(offset, self.heading) <= 0) continue;
        const double lack = kBerth - dot(offset, left_of(self.heading)) / (2 * model.radius);
        urge = std::max(urge, std::min(lack, 1.0) * (1 - distance / model.sight));
    }
    return urge > 0 ? normalize(self.heading - kSidestep * urge * left_of(self.heading)) : self.heading;
}

DVec2 in_company(const Model& model, const Walker& self, std::span<const Neighbour> neighbours, double speed) {
    const DVec2 way = bear_right(model, self, neighbours);
    for (const auto& [distance, other] : neighbours) {
        const DVec2 offset = other->position - self.position;
        const bool is_in_path = dot(offset, way) > 0 && std::abs(dot(offset, left_of(way))) < 2 * model.radius;
        if (is_in_path && (is_oncoming(self, *other) || comes_after(self, *other)))
            return std::min(speed, std::max((distance - 2 * model.radius) / model.time_gap, kCreep * self.free_speed)) *
                   way;
    }
    return speed * way;
}

}  // namespace

void Crowd::step() {
    std::vector<double> speeds;
    for (Walker& walker : walkers) {
        const DVec2 way = aim(walker) - walker.position;
        // One that stands at its goal is in no queue, and so makes way for those who have yet to pass.
        walker.heading = length(way) > model.comfort ? normalize(way) : DVec2(0);
        speeds.push_back(std::min(length(way), walker.free_speed));
    }

    const Grid grid(walkers, model.cell_size);
    std::vector<DVec2> velocities;
    std::vector<Neighbour> neighbours;
    std::vector<HalfPlane> planes;
    for (const Walker& self : walkers) {
        pairs_examined += find_neighbours(grid, self, model.sight, neighbours);
        planes.clear();
        for (const Wall& wall : walls) {
            const DVec2 towards = wall.nearest_to(self.position) - self.position;
            keep_off(planes, model, towards, length(towards) - model.radius, kWallHorizonSeconds);
        }
        for (const auto& [distance, other] : std::span(neighbours).first(model.keeps_apart ? neighbours.size() : 0))
            keep_off(planes, model, other->position - self.position, distance / 2 - model.radius, model.step_seconds);
        for (const Neighbour& neighbour : std::span(neighbours).first(std::min(neighbours.size(), model.neighbours)))
            planes.push_back(orca_plane(model, self, neighbour));
        const double speed = speeds[velocities.size()];
        const DVec2 wish = model.time_gap > 0 ? in_company(model, self, neighbours, speed) : speed * self.heading;
        velocities.push_back(best_velocity(planes, wish, model.max_speed));
    }

    for (std::size_t i = 0; i < walkers.size(); ++i) {
        walkers[i].velocity = velocities[i];
        walkers[i].position += model.step_seconds * velocities[i];
    }
}

}  // namespace ludus::bench::crowds_suite
