#pragma once

// What all three cases watch in a crowd, from its positions and velocities alone.

#include "crowd.h"
#include "ludus/bench/case.h"

namespace ludus::bench::crowds_suite {

inline constexpr Check kOverlap{"deepest overlap with a walker or a wall, in radii", at_most(0.001)};
inline constexpr Check kOscillation{"steps that undo the last one's swerve of over a fifth of the free speed",
                                    at_most(5), "%"};
inline constexpr Check kArrived{"walkers who do not arrive", at_most(0)};
inline constexpr Check kLinear{"exponent with which the pairs examined grow with the crowd", at_most(1.1)};

/// With the faults "selfish" and "one-cell", which every case declares.
[[nodiscard]] Model as_planted(Run& run, Model model);

struct Scenario {
    std::string name;
    Crowd crowd;
    std::function<bool(const Walker&)> has_arrived;
    std::function<bool(const Walker&)> leaves;  ///< The scene, once it has arrived. With none, all stay.
    double most_seconds = 0;
    std::function<void(const Crowd&)> after_step;
};

struct Observed {
    std::vector<double> arrivals;  ///< For each walker, in seconds. Infinite if it did not arrive.
    double overlap = 0;
    double oscillation = 0;
    std::vector<double> step_milliseconds;
    Plot tracks;
};

[[nodiscard]] Observed observe(Scenario scenario);
/// The same, and it records the walkers as an input and makes the first three checks.
Observed observe_and_check(Run& run, Scenario scenario);

/// How many have arrived by each time.
[[nodiscard]] Series arrival_curve(std::string name, std::vector<double> arrivals);

/// On a lattice that fills the box, shaken by the seed, with free speeds around Weidmann's mean of 1.34 m/s.
[[nodiscard]] std::vector<Walker> fill_with_people(const Box<DVec2>& box, std::size_t count, std::uint64_t seed);

/// Steps square crowds of one density and growing size, up to 10,000. `direct` gives each its aim, and any walls.
void check_cost_is_linear(Run& run, const Model& model, const std::function<void(Crowd&, double side)>& direct);

}  // namespace ludus::bench::crowds_suite
