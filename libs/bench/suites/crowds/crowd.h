#pragma once

// Discs that avoid each other by ORCA: van den Berg, Guy, Lin and Manocha, "Reciprocal n-body collision avoidance",
// 2011. The defaults are those for people on foot.

#include <functional>
#include <vector>

#include "half_planes.h"

namespace ludus::bench::crowds_suite {

struct Model {
    double step_seconds = 0.1;
    double radius = 0.2;
    double comfort = 0.05;  ///< What ORCA adds to the radius, and gives up in a crush.
    double max_speed = 1.6;
    double sight = 1.5;  ///< Between centres.
    std::size_t neighbours = 10;
    double horizon_seconds = 0.25;
    double share = 0.5;  ///< Of each avoidance, that a walker takes upon itself.
    /// ORCA lets discs overlap where it cannot satisfy all neighbours. With this, each also keeps to its half of every
    /// gap, as in Zhou et al.'s (2017) buffered Voronoi cells.
    bool keeps_apart = true;
    /// ORCA knows no queue. With this, a walker stays so many seconds behind the next, as in Tordeux, Chraibi and
    /// Seyfried's (2016) speed model, gives way to it, and bears right before those who come the other way.
    double time_gap = 0.8;
    double cell_size = sight;  ///< Of the grid in which neighbours are found.
};

struct Walker {
    DVec2 position{0};
    double free_speed = 1;
    int group = 0;       ///< For the scenario's own use.
    std::size_t id = 0;  ///< Its place at the start.
    DVec2 velocity{0};
    DVec2 heading{0};  ///< Towards its aim.
};

struct Wall {
    DVec2 from{0};
    DVec2 to{0};

    [[nodiscard]] DVec2 nearest_to(const DVec2& point) const {
        return from + glm::clamp(dot(point - from, to - from) / dot(to - from, to - from), 0.0, 1.0) * (to - from);
    }
};

struct Crowd {
    Model model;
    std::vector<Walker> walkers;
    std::vector<Wall> walls;
    /// The point that a walker makes for now. It slows down within a second's walk of it.
    std::function<DVec2(const Walker&)> aim;
    std::uint64_t pairs_examined = 0;

    /// All choose their velocities at once, and then move.
    void step();
};

}  // namespace ludus::bench::crowds_suite
