#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "cases.h"
#include "drivers/bare_jolt.h"
#include "ludus/core/parallel.h"

namespace ludus::bench::physics_suite {
namespace {

constexpr Check kSameWork{"distance between any box and its twin in bare Jolt", at_most(0), "m"};

/// They take turns of this many steps: long enough for the other's idle workers to fall asleep.
constexpr int kTurn = 20;

void race(Run& run, std::span<const Vec3> centres, int turns) {
    // Jolt's own number, which is also our default at full size.
    Physics world = unwrap(Physics::create({.iterations = 10}));
    add_floor(world);
    std::vector<BodyId> boxes;
    boxes.reserve(centres.size());
    for (const Vec3& centre : centres)
        boxes.push_back(unwrap(world.add(RigidBody{.pose = {centre}, .may_sleep = false})));
    BareJolt bare(centres, thread_count(), run.planted("other-friction") ? 0.2F : RigidBody().friction);

    const std::array<std::function<void()>, 2> steps{[&] { unwrap(world.step(kTick)); }, [&] { bare.step(kTick); }};
    std::array<std::vector<double>, 2> milliseconds;
    for (int turn = 0; turn < turns; ++turn)
        for (const int who : {turn % 2, 1 - turn % 2})
            for (int i = 0; i < kTurn; ++i) milliseconds[who].push_back(1000 * seconds_of(steps[who]));

    const std::string threads = thread_count() == 1 ? "1 thread" : fmt::format("{} threads", thread_count());
    const std::vector<Vec3> twins = bare.centres();
    float apart = 0;
    for (std::size_t i = 0; i < boxes.size(); ++i)
        apart = std::max(distance(pose_of(world, boxes[i]).position, twins[i]), apart);
    run.check(kSameWork, apart, threads);

    std::vector<double> ratios(milliseconds[0].size());
    for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] = milliseconds[0][i] / milliseconds[1][i];
    run.measure({"step time over bare Jolt's, " + threads, "ratio", Better::Lower, 1.05}, ratios);
    run.measure({"step time, " + threads, "ms"}, milliseconds[0]);
    run.measure({"bare Jolt's step time, " + threads, "ms", Better::Neither}, milliseconds[1]);
    if (thread_count() == 1) snapshot(run, "The heap at the end", world, {{20, 17, 30}, {0, 2, 0}});
}

/// Jolt would search bodies that were added one by one as a list, in quadratic time.
void time_first_step(Run& run, Random& random) {
    Physics world = unwrap(Physics::create());
    for (auto left = run.size("scattered-bodies", 500U, 20'000U); left > 0; --left)
        unwrap(world.add(RigidBody{.pose = {500.0F * random_vector(random)}}));
    const auto step = [&] { return seconds_of([&] { unwrap(world.step(kTick)); }); };
    const double first = step();
    run.measure({"the first step of scattered bodies over the second", "ratio"}, first / step());
}

void race_bare_jolt(Run& run) {
    run.backend(Physics::engine());
    Random random(run.seed());
    std::vector<Vec3> centres(run.size("bodies", 64U, 1000U));
    const auto side = static_cast<std::size_t>(std::round(std::cbrt(centres.size())));
    for (std::size_t i = 0; i < centres.size(); ++i) {
        const Vec3 cell(i % side, i / side / side, i / side % side);
        centres[i] = 1.7F * (cell - Vec3(side / 2, -0.5F, side / 2)) + 0.35F * random_vector(random);
    }
    run.input("the boxes' centres", bytes_of(centres));
    const int turns = run.size("turns", 4, 20);
    tbb::task_arena(1).execute([&] { race(run, centres, turns); });
    if (thread_count() > 1) race(run, centres, turns);
    time_first_step(run, random);
}

}  // namespace

Case step_cost() {
    return {.id = "physics/step-cost",
            .topic = Topic::RigidBodies,
            .contract = "The runtime gives the results of Jolt alone, bit for bit, and should take at most 5% longer.",
            .inputs = "Generated: boxes that fall into a heap.",
            .workload = "1,000 boxes for 400 steps on each side, in turns, on one thread and on all",
            .checks = {kSameWork},
            .faults = {{"other-friction", {kSameWork}}},
            .run = race_bare_jolt};
}

}  // namespace ludus::bench::physics_suite
