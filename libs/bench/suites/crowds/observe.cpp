#include "observe.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ludus/runtime/random.h"

namespace ludus::bench::crowds_suite {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr std::size_t kDrawnTracks = 60;

/// By a sweep along x, so as to share nothing with the crowd's own search for neighbours.
double deepest_overlap(const Crowd& crowd) {
    const double radius = crowd.model.radius;
    std::vector<DVec2> places(crowd.walkers.size());
    std::ranges::transform(crowd.walkers, places.begin(), &Walker::position);
    std::ranges::sort(places, {}, [](const DVec2& place) { return place.x; });
    double deepest = 0;
    for (auto a = places.begin(); a != places.end(); ++a) {
        for (auto b = a + 1; b != places.end() && b->x - a->x < 2 * radius; ++b)
            deepest = std::max(deepest, 2 * radius - distance(*a, *b));
        for (const Wall& wall : crowd.walls) deepest = std::max(deepest, radius - distance(*a, wall.nearest_to(*a)));
    }
    return deepest / radius;
}

/// What is remembered of one walker.
struct Watch {
    DVec2 velocity{0};
    DVec2 swerve{0};
    std::vector<DVec2> track;

    bool oscillates(const Walker& walker) {
        const DVec2 change = walker.velocity - std::exchange(velocity, walker.velocity);
        const DVec2 earlier = std::exchange(swerve, change);
        return dot(change, earlier) < 0 && std::min(length(change), length(earlier)) > walker.free_speed / 5;
    }
};

Plot plot_tracks(const Scenario& scenario, std::span<const Walker> at_start, std::span<const Watch> watches) {
    Plot plot{scenario.name + ": some of the tracks", {"x, m"}, {"y, m"}, std::vector<Series>(3), true};
    const auto draw = [&](std::size_t series, std::span<const DVec2> line) {
        for (const DVec2& point : line) plot.series[series].points.push_back({point.x, point.y});
        plot.series[series].points.push_back({0, kNever});
    };
    for (const Walker& walker : at_start) draw(static_cast<std::size_t>(walker.group % 2), watches[walker.id].track);
    for (const Wall& wall : scenario.crowd.walls) draw(2, std::array{wall.from, wall.to});
    return plot;
}

}  // namespace

Model as_planted(Run& run, Model model) {
    if (run.planted("selfish")) {
        // Plain velocity obstacles: each expects the other to keep its course.
        model.share = 1;
        model.keeps_apart = false;
        model.time_gap = 0;
    }
    if (run.planted("one-cell")) model.cell_size = 1e6;
    return model;
}

Observed observe(Scenario scenario) {
    Crowd& crowd = scenario.crowd;
    for (std::size_t i = 0; i < crowd.walkers.size(); ++i) crowd.walkers[i].id = i;
    const std::vector<Walker> at_start = crowd.walkers;
    const std::size_t drawn_one_in = 1 + at_start.size() / kDrawnTracks;
    Observed observed{std::vector(at_start.size(), kNever)};
    std::vector<Watch> watches(at_start.size());
    double steps = 0;
    for (int step = 1;
         step * crowd.model.step_seconds <= scenario.most_seconds && std::ranges::contains(observed.arrivals, kNever);
         ++step) {
        observed.step_milliseconds.push_back(1000 * seconds_of([&] { crowd.step(); }));
        observed.overlap = std::max(observed.overlap, deepest_overlap(crowd));
        for (const Walker& walker : crowd.walkers) {
            Watch& watch = watches[walker.id];
            const bool has_moved =
                watch.track.empty() || distance(watch.track.back(), walker.position) > crowd.model.radius;
            if (walker.id % drawn_one_in == 0 && has_moved) watch.track.push_back(walker.position);
            if (observed.arrivals[walker.id] != kNever) continue;
            ++steps;
            observed.oscillation += watch.oscillates(walker) ? 1 : 0;
            if (scenario.has_arrived(walker)) observed.arrivals[walker.id] = step * crowd.model.step_seconds;
        }
        if (scenario.after_step) scenario.after_step(crowd);
        if (scenario.leaves) std::erase_if(crowd.walkers, scenario.leaves);
    }
    observed.oscillation *= 100 / steps;
    observed.tracks = plot_tracks(scenario, at_start, watches);
    return observed;
}

Observed observe_and_check(Run& run, Scenario scenario) {
    const std::string name = scenario.name;
    std::vector<double> start;
    for (const Walker& walker : scenario.crowd.walkers)
        start.insert(start.end(), {walker.position.x, walker.position.y, walker.free_speed});
    run.input(name, bytes_of(start));
    Observed observed = observe(std::move(scenario));
    run.check(kOverlap, observed.overlap, name);
    run.check(kOscillation, observed.oscillation, name);
    run.check(kArrived, static_cast<double>(std::ranges::count(observed.arrivals, kNever)), name);
    return observed;
}

Series arrival_curve(std::string name, std::vector<double> arrivals) {
    std::ranges::sort(arrivals);
    Series curve{std::move(name)};
    for (const double time : arrivals) curve.points.push_back({time, static_cast<double>(curve.points.size() + 1)});
    return curve;
}

std::vector<Walker> fill_with_people(const Box<DVec2>& box, std::size_t count, std::uint64_t seed) {
    const double columns = std::ceil(std::sqrt(static_cast<double>(count) * box.size().x / box.size().y));
    const DVec2 pitch = box.size() / DVec2(columns, std::ceil(static_cast<double>(count) / columns));
    const DVec2 play = max(pitch / 2.0 - Model().radius, 0.0);
    runtime::Random random(seed);
    std::vector<Walker> people(count);
    for (std::size_t i = 0; i < count; ++i) {
        const DVec2 place(std::fmod(static_cast<double>(i), columns), std::floor(static_cast<double>(i) / columns));
        const DVec2 shake{random.uniform(-1, 1), random.uniform(-1, 1)};
        people[i] = {box.lower + (place + 0.5) * pitch + shake * play, random.uniform(1.14, 1.54)};
    }
    return people;
}

void check_cost_is_linear(Run& run, const Model& model, const std::function<void(Crowd&, double)>& direct) {
    constexpr double kPitchInRadii = 4;
    // In a smaller crowd, so many are at its rim and have fewer neighbours that even a linear cost would seem not to
    // be.
    const double largest = std::max(run.size("largest-crowd", 5000.0, 10'000.0), 8.0);
    Plot plot{"The cost of a step",
              {"walkers", true},
              {"ms", true},
              {{"median", {}, Series::Style::Points}, {"in proportion", {}, Series::Style::Dashed}}};
    std::vector<double> pairs;
    std::vector<double> times(run.size<std::size_t>("timed-steps", 2, 40));
    for (const double count : {largest / 8, largest / 4, largest / 2, largest}) {
        const double side = std::sqrt(count) * kPitchInRadii * model.radius;
        Crowd crowd{model,
                    fill_with_people({DVec2(-side / 2), DVec2(side / 2)}, static_cast<std::size_t>(count), run.seed())};
        direct(crowd, side);
        for (double& time : times) time = 1000 * seconds_of([&] { crowd.step(); });
        pairs.push_back(static_cast<double>(crowd.pairs_examined));
        plot.series[0].points.push_back({count, distribution_of(times).median});
    }
    const auto [fewest, quickest] = plot.series[0].points.front();
    plot.series[1].points = {{fewest, quickest}, {largest, 8 * quickest}};
    run.check(kLinear, std::log2(pairs.back() / pairs.front()) / 3);
    const double slowest = run.measure({"step of the largest crowd, on one thread", "ms"}, times).median;
    run.measure({"exponent with which the time grows", "", Better::Lower, kLinear.tolerance.bound},
                std::log2(slowest / quickest) / 3);
    run.plot(plot);
}

}  // namespace ludus::bench::crowds_suite
