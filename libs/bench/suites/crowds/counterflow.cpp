#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "cases.h"
#include "observe.h"

namespace ludus::bench::crowds_suite {
namespace {

constexpr Check kSlower{"the more come the other way, the later the last one arrives"};
constexpr Check kAlone{"time of one walker alone in the corridor, against its length over the speed", within_percent(2),
                       "s"};
constexpr Check kLanes{"order of the lanes of two equal crowds, from 0 when mixed to 1", at_least(0.8)};

constexpr double kCorridorEnd = 5;
constexpr double kRoomSide = 10;

/// 1 for those who go east, and −1 for the others.
double sense_of(const Walker& walker) { return walker.group == 0 ? 1 : -1; }

/// Lanes need walkers to see each other coming. Within one stream, nothing so far away matters.
Model far_sighted(Run& run) { return as_planted(run, {.sight = run.planted("short-sighted") ? 0.6 : 2.5}); }

/// Two rooms at the ends of a corridor that lies along x.
Scenario two_rooms(Run& run, std::string name, std::vector<Walker> walkers) {
    const double half_width = run.planted("narrow-corridor") ? 0.3 : 1;
    Crowd crowd{far_sighted(run), std::move(walkers)};
    for (const DVec2 flip : {DVec2(1, 1), DVec2(1, -1), DVec2(-1, 1), DVec2(-1, -1)}) {
        constexpr double kBack = kCorridorEnd + kRoomSide;
        const std::array<DVec2, 5> outline{{{0, half_width},
                                            {kCorridorEnd, half_width},
                                            {kCorridorEnd, kRoomSide / 2},
                                            {kBack, kRoomSide / 2},
                                            {kBack, 0}}};
        for (std::size_t i = 1; i < outline.size(); ++i)
            crowd.walls.push_back({flip * outline[i - 1], flip * outline[i]});
    }
    const double free = half_width - crowd.model.radius - crowd.model.comfort;
    crowd.aim = [free](const Walker& walker) {
        const DVec2 at = walker.position;
        const DVec2 mouth(-sense_of(walker) * kCorridorEnd, std::clamp(at.y, -free, free));
        const bool is_in_line = mouth.y == at.y || sense_of(walker) * at.x > -kCorridorEnd;
        return at + 2.0 * (is_in_line ? DVec2(sense_of(walker), 0) : normalize(mouth - at));
    };
    const auto beyond = [](double x) {
        return [x](const Walker& walker) { return sense_of(walker) * walker.position.x > x; };
    };
    const double most_seconds = 60 + 4 * static_cast<double>(crowd.walkers.size());
    return {std::move(name), std::move(crowd), beyond(kCorridorEnd), beyond(kCorridorEnd + 2), most_seconds};
}

/// At the back of their room, two and a half to the square metre.
std::vector<Walker> waiting(std::size_t count, int group, std::uint64_t seed) {
    const double depth = std::clamp(static_cast<double>(count) / 2.5 / kRoomSide, 1.0, kRoomSide);
    const double back = kCorridorEnd + kRoomSide;
    std::vector<Walker> people =
        fill_with_people({{-back, -kRoomSide / 2}, {depth - back, kRoomSide / 2}}, count, seed);
    for (Walker& walker : people) {
        walker.group = group;
        walker.position *= sense_of(walker);
    }
    return people;
}

/// Rex and Löwen's (2007) order parameter, over the steps in which both crowds have several in the corridor. For each
/// walker it is the square of (n₊ − n₋) / (n₊ + n₋), from those in line with it who go its way and the other.
class LaneOrder {
public:
    void add(const Crowd& crowd) {
        constexpr std::ptrdiff_t kSeveral = 5;
        std::vector<Walker> inside = crowd.walkers;
        std::erase_if(inside, [](const Walker& walker) { return std::abs(walker.position.x) > kCorridorEnd; });
        const std::ptrdiff_t eastward = std::ranges::count(inside, 0, &Walker::group);
        if (std::min(eastward, std::ssize(inside) - eastward) < kSeveral) return;
        for (const Walker& walker : inside) {
            double balance = 0;
            double in_line = 0;
            for (const Walker& other : inside) {
                if (std::abs(other.position.y - walker.position.y) > 1.5 * crowd.model.radius) continue;
                balance += sense_of(other);
                ++in_line;
            }
            sum_ += std::pow(balance / in_line, 2);
            ++count_;
        }
    }
    [[nodiscard]] double mean() const { return sum_ / std::max(count_, 1.0); }

private:
    double sum_ = 0;
    double count_ = 0;
};

void pass(Run& run) {
    const Walker alone{{-kCorridorEnd, 0}, 1};
    run.compare(kAlone, observe(two_rooms(run, "Alone", {alone})).arrivals[0], 2 * kCorridorEnd / alone.free_speed);

    const auto count = run.size<std::size_t>("walkers", 40, 100);
    Plot arrivals{"Arrivals in the eastern room", {"s"}, {"walkers"}};
    double last = 0;
    for (const std::size_t against : {std::size_t{0}, count / 10, count / 2, count}) {
        std::vector<Walker> walkers = waiting(count, 0, run.seed());
        std::ranges::copy(waiting(against, 1, run.seed() + 1), std::back_inserter(walkers));
        const std::string name = fmt::format("{} against {}", count, against);
        Scenario scenario = two_rooms(run, name, std::move(walkers));
        LaneOrder lanes;
        scenario.after_step = [&](const Crowd& crowd) { lanes.add(crowd); };
        Observed observed = observe_and_check(run, std::move(scenario));
        observed.arrivals.resize(count);
        const double earlier = std::exchange(last, std::ranges::max(observed.arrivals));
        run.require(kSlower, last > earlier, name);
        run.measure({name + ": the last one across", "s", Better::Neither}, last);
        arrivals.series.push_back(arrival_curve(name, observed.arrivals));
        if (against < count) continue;
        run.check(kLanes, lanes.mean());
        run.plot(observed.tracks);
        run.measure({"step", "ms"}, observed.step_milliseconds);
    }
    run.plot(arrivals);
    check_cost_is_linear(run, far_sighted(run), [](Crowd& crowd, double /*side*/) {
        for (std::size_t i = 0; i < crowd.walkers.size(); i += 2) crowd.walkers[i].group = 1;
        crowd.aim = [](const Walker& walker) { return walker.position + DVec2(2 * sense_of(walker), 0); };
    });
}

}  // namespace

Case counterflow() {
    return {
        .id = "crowds/counterflow",
        .topic = Topic::Crowds,
        .contract =
            "Two crowds pass each other in a corridor, in lanes, and the more come the other way, the "
            "longer it takes. None overlaps or oscillates. The cost is linear in the crowd.",
        .inputs =
            "After tests 1 and 8 of the IMO's guidelines for evacuation analysis: a set walking speed, and counterflow "
            "between two rooms.",
        .workload = "100 people against 0, 10, 50 and 100, in a corridor of 10 by 2 m; then up to 10,000 in the open.",
        .checks = {kAlone, kSlower, kLanes, kOverlap, kOscillation, kArrived, kLinear},
        .faults = {{"selfish", {kOverlap}},
                   {"narrow-corridor", {kSlower, kArrived}},
                   {"short-sighted", {kLanes}},
                   {"one-cell", {kLinear}}},
        .limitations = {"The reference for counterflow is an order of times, and not their values.",
                        "All walkers bear right, so there are two lanes, always on the same sides."},
        .run = pass};
}

}  // namespace ludus::bench::crowds_suite
