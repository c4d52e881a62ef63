// Lengths are in widths of the column, a, and times in √(a / g).

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "cases.h"
#include "film.h"

namespace ludus::bench::fluids_suite {
namespace {

// No real gate vanishes at once, so the measured front is late. The second check leaves that delay out.
constexpr Check kFront{"position of the front", within_percent(20), "a"};
constexpr Check kAlignedFront{"position of the front, timed from Z = 1.44", within_percent(10), "a"};
constexpr Check kDensity{"error of the density, 99th percentile of the particles", at_most(2), "%"};
constexpr Check kLevel{"final level, from the volume released, poured and displaced", within_percent(3), "a"};
constexpr Check kDraught{"draught of the floating solid", within(0.5), "spacings"};
constexpr Check kTight{"no particle is in a wall or in the solid at the end"};

// J. C. Martin and W. J. Moyce, "An experimental study of the collapse of liquid columns on a rigid horizontal plane",
// Phil. Trans. R. Soc. A 244 (1952), for a column twice as high as wide: T = t √(2g / a) and the front Z = x / a.
// The figures are those that the Ocellaris solver's scripts/plot_dam_break.py quotes from the paper's tables.
constexpr auto kMeasured = std::to_array<Series::Point>({{0.41, 1.11},
                                                         {0.84, 1.22},
                                                         {1.19, 1.44},
                                                         {1.43, 1.67},
                                                         {1.63, 1.89},
                                                         {1.83, 2.11},
                                                         {1.98, 2.33},
                                                         {2.20, 2.56},
                                                         {2.32, 2.78},
                                                         {2.51, 3.00},
                                                         {2.65, 3.22},
                                                         {2.83, 3.44},
                                                         {2.98, 3.67},
                                                         {3.11, 3.89},
                                                         {3.33, 4.11}});
constexpr Series::Point kAlignedAt = kMeasured[2];

constexpr DVec2 kColumn(1, 2);
constexpr Domain kTank{{5, 4}};
constexpr Solid kBox{.size = {1, 0.4}, .density = 0.5, .centre = {3, 1.3}, .is_held = true};

// Once the front has crossed the tank, a nozzle pours, the box is let go, and a drag stills the water.
constexpr DVec2 kNozzle(0.6, 1.6);
constexpr double kNozzleWidth = 0.4;
constexpr double kNozzleSpeed = 1;
constexpr double kPourStart = 4;
constexpr double kPourEnd = 7;
constexpr double kDragStart = 6;
constexpr double kRelease = 8;
constexpr double kEnd = 20;
constexpr auto kFrameTimes = std::to_array<double>({0, 1, 2, 3.5, 5, 6.5, 8.5, 10, kEnd});

Solver column(Run& run, int across) {
    // Ten times the fastest flow: the front, which Ritter's solution puts at 2 √(g H).
    const double sound_speed = 10 * 2 * std::sqrt(kColumn.y) / (run.planted("sound-too-slow") ? 7 : 1);
    const double spacing = 1.0 / across;
    // Water's own, 2e-5, is far too little to damp the particles' noise. This vanishes with the spacing.
    const double viscosity = run.planted("syrup") ? 1 : 0.004 * spacing * sound_speed;
    Solver solver({.spacing = spacing, .sound_speed = sound_speed, .viscosity = viscosity, .gravity = {0, -1}}, kTank);
    Solid box = kBox;
    if (run.planted("waterlogged-box")) box.density = 0.8;
    solver.add_solid(box);
    for (const DVec2& place : solver.lattice(DVec2(0), kColumn)) solver.add_fluid(place, DVec2(0), kColumn.y - place.y);
    return solver;
}

/// Adds a row of particles whenever the last has moved on by a spacing.
class Emitter {
public:
    void pour_until(double time, Solver& solver) {
        const double spacing = solver.fluid.spacing;
        const double poured = (time - kPourStart) * kNozzleSpeed;
        for (; (rows_ + 0.5) * spacing < std::min(poured, (kPourEnd - kPourStart) * kNozzleSpeed); ++rows_) {
            const DVec2 corner = kNozzle - DVec2(0, poured - rows_ * spacing);
            for (const DVec2& place : solver.lattice(corner, corner + DVec2(kNozzleWidth, spacing)))
                solver.add_fluid(place, {0, -kNozzleSpeed}, 0);
        }
    }

private:
    int rows_ = 0;
};

double front_of(const Solver& solver) {
    double front = 0;
    for (const Particle& particle : solver.particles()) {
        if (particle.kind == Kind::Fluid) front = std::max(front, particle.position.x + solver.fluid.spacing / 2);
    }
    return front;
}

double density_error(const Solver& solver) {
    std::vector<double> errors;
    for (const Particle& particle : solver.particles()) {
        if (particle.kind == Kind::Fluid) errors.push_back(100 * std::abs(particle.density - 1));
    }
    return distribution_of(std::move(errors)).p99;
}

/// Twice the mean height of the water that is clear of the box. It rests on where particles are, not on their density.
double level_of(const Solver& solver) {
    double sum = 0;
    double count = 0;
    for (const Particle& particle : solver.particles()) {
        if (particle.kind != Kind::Fluid || std::abs(particle.position.x - solver.solid->centre.x) < 0.7 * kBox.size.x)
            continue;
        sum += particle.position.y;
        ++count;
    }
    return 2 * sum / count;
}

struct History {
    Series front{"simulated"};
    Series density{"99th percentile"};
    Series box{"the box's bottom"};
    Series level{"the water's mean level"};
};

History simulate(Run& run, Solver& solver) {
    constexpr int kObservations = 400;
    const double interval = kEnd / kObservations;
    const auto steps = static_cast<int>(std::ceil(interval / solver.time_step()));
    Film film({kTank.size.x, 2.6}, {3, 3}, 2);
    Emitter emitter;
    History history;
    std::vector<double> milliseconds;
    for (int i = 0; i <= kObservations; ++i) {
        const double time = i * interval;
        if (std::ranges::any_of(kFrameTimes, [&](double shown) { return std::abs(shown - time) < interval / 2; }))
            film.add_frame(solver, kTank);
        if (time < kPourStart) history.front.points.push_back({time * std::numbers::sqrt2, front_of(solver)});
        history.density.points.push_back({time, density_error(solver)});
        history.box.points.push_back({time, solver.solid->centre.y - kBox.size.y / 2});
        if (time >= kRelease) history.level.points.push_back({time, level_of(solver)});
        solver.fluid.drag = time < kDragStart ? 0 : 1;
        solver.solid->is_held = time < kRelease;
        milliseconds.push_back(1000.0 / steps * seconds_of([&] {
                                   for (int step = 0; step < steps; ++step) {
                                       emitter.pour_until(time + step * interval / steps, solver);
                                       solver.step(interval / steps);
                                   }
                               }));
    }
    run.measure({"step", "ms"}, milliseconds);
    run.picture("Speed at t = 0, 1, 2, 3.5, 5, 6.5, 8.5, 10 and 20, in units of √(a / g)", film.view());
    return history;
}

/// The `to` of a curve, where its `from` first reaches `value`.
double crossing(std::span<const Series::Point> curve, double Series::Point::* from, double value,
                double Series::Point::* to) {
    for (std::size_t i = 1; i < curve.size(); ++i) {
        const Series::Point& before = curve[i - 1];
        const Series::Point& after = curve[i];
        if (after.*from >= value)
            return std::lerp(before.*to, after.*to, (value - before.*from) / (after.*from - before.*from));
    }
    return std::nan("");
}

void check_front(Run& run, const Series& front) {
    using Point = Series::Point;
    const double lead = kAlignedAt.x - crossing(front.points, &Point::y, kAlignedAt.y, &Point::x);
    for (const auto [time, measured] : kMeasured) {
        const std::string where = fmt::format("T = {}", time);
        run.compare(kFront, crossing(front.points, &Point::x, time, &Point::y), measured, where);
        if (time > kAlignedAt.x)
            run.compare(kAlignedFront, crossing(front.points, &Point::x, time - lead, &Point::y), measured, where);
    }
    run.measure({"lead over the experiment at Z = 1.44", "T", Better::Neither}, lead);
    Series aligned{"simulated, timed from Z = 1.44", front.points, Series::Style::Dashed};
    for (Point& point : aligned.points) point.x += lead;
    const Series measured{"Martin and Moyce", {kMeasured.begin(), kMeasured.end()}, Series::Style::Points};
    run.plot({"The front", {"T = t √(2g / a)"}, {"Z = x / a"}, {front, aligned, measured}});
}

void check_rest(Run& run, const Solver& solver, const History& history) {
    const double draught = kBox.density * kBox.size.y;
    const double poured = kNozzleWidth * kNozzleSpeed * (kPourEnd - kPourStart);
    const double expected = (kColumn.x * kColumn.y + poured + kBox.density * kBox.size.x * kBox.size.y) / kTank.size.x;
    const double level = history.level.points.back().y;
    run.compare(kLevel, level, expected);
    run.measure({"error of the volume", "%"}, 100 * std::abs(level / expected - 1));
    run.compare(kDraught, (level - history.box.points.back().y) / solver.fluid.spacing, draught / solver.fluid.spacing);
    run.require(kTight, std::ranges::none_of(solver.particles(), [&](const Particle& particle) {
                    const DVec2& place = particle.position;
                    return particle.kind == Kind::Fluid &&
                           (place != clamp(place, DVec2(0), kTank.size) || solver.solid->contains(place));
                }));
    const auto line = [](const char* name, double height) {
        return Series{name, {{kRelease, height}, {kEnd, height}}, Series::Style::Dashed};
    };
    run.plot(
        {"Coming to rest",
         {"time (√(a / g))"},
         {"height (a)"},
         {history.level, history.box, line("level by volume", expected), line("by Archimedes", expected - draught)}});
}

void body(Run& run) {
    // In fives, so that the box and the nozzle are whole numbers of particles wide.
    Solver solver = column(run, 5 * std::max(run.size("particles across the column", 10, 25) / 5, 1));
    const History history = simulate(run, solver);
    check_front(run, history.front);
    const Series::Point worst = std::ranges::max(history.density.points, {}, &Series::Point::y);
    run.check(kDensity, worst.y, fmt::format("t = {:.2f}", worst.x));
    run.plot({"Error of the density", {"time (√(a / g))"}, {"error (%)"}, {history.density}});
    check_rest(run, solver, history);
}

}  // namespace

Case dam_break() {
    return {.id = "fluids/dam-break",
            .topic = Topic::Fluids,
            .contract =
                "A collapsing column's front runs as Martin and Moyce measured. After an emitter has poured and a box "
                "has been dropped, the water has kept its density and volume, and the box floats by Archimedes' law.",
            .inputs =
                "Martin and Moyce (1952), for a column twice as high as wide, as the Ocellaris solver's scripts quote "
                "their tables.",
            .workload = "1,250 particles and 750 poured, in a tank of 5 by 4 column widths, on one thread.",
            .checks = {kFront, kAlignedFront, kDensity, kLevel, kDraught, kTight},
            .faults = {{"syrup", {kFront, kAlignedFront}},
                       {"sound-too-slow", {kDensity, kLevel}},
                       {"waterlogged-box", {kDraught}}},
            .limitations = {"It is two-dimensional, with walls that do not brake, and without air or surface tension.",
                            "A drag stills the water, so the time that it takes to settle means nothing."},
            .run = body};
}

}  // namespace ludus::bench::fluids_suite
