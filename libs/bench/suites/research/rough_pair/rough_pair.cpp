#include <numeric>

#include <fmt/format.h>

#include "cases.h"
#include "rough_pair/pair_cache_runner.h"
#include "rough_pair/pair_oracle.h"
#include "rough_pair/pair_probes.h"
#include "shared/sizes.h"

namespace ludus::bench::research_suite {
namespace pair {
namespace {

constexpr std::string_view kTimed = "with the timed stages";

constexpr Check kMembership{"draws that the oracle judges otherwise, as null or as shared", at_most(0)};
constexpr Check kPositions{"vertices against bisection", at_most(2e-5), "units"};
constexpr Check kDensities{"densities against central differences", at_most(0.1), "%"};
constexpr Check kContributions{"raw contributions against the oracle's", at_most(0.1), "%"};
constexpr Check kRoundTrips{"a shift and its reverse return to the source", at_most(2e-5), "units"};
constexpr Check kJacobians{"shift Jacobians against central differences", at_most(1e-4)};
constexpr Check kCoverage{"the probe meets shifts, null sources, off-target shifts and fresh-only paths"};
constexpr Check kResolved{"unresolved solves", at_most(0)};
constexpr Check kQuadrature{"change between the two quadrature orders", at_most(1e-8), "", kTimed};
constexpr Check kUnbiased{"worst receiver against quadrature, beyond 1e-5", at_most(6), "standard errors", kTimed};
constexpr Check kNullRate{"null rate against the published one", within(0.5), "%", kTimed};
constexpr Check kVariance{"variance of a round against the published one", within_percent(5), "", kTimed};

constexpr double kAbsoluteTolerance = 1e-5;

// What the Ludus engine published of this experiment, on an Apple M5. Estimators come in the order of estimators().
constexpr std::array<std::optional<double>, 4> kPublishedNullPercent{13.2, 90.5, 19.5, std::nullopt};
constexpr std::array<std::optional<double>, 4> kPublishedVariance{6.26e-5, std::nullopt, std::nullopt, 4.99e-5};
constexpr double kPublishedGain = 49;
constexpr double kPublishedGpuRmse = 6.93e-6;

Fixture fixture_for(const Run& run) {
    Fixture fixture;
    if (run.planted("weaker-warp")) fixture.bend = 0.5F;
    if (run.planted("one-newton-step")) fixture.most_newton_steps = 1;
    return fixture;
}

void check_probes(Run& run, Processor processor, const Fixture& fixture) {
    std::vector<Parity> probes =
        probe_samplers(processor, fixture, run.seed(), size_within(run, "probe-draws", 4096, 4096, 1, 1U << 20U));
    probes.push_back(
        probe_cache(processor, fixture, run.seed(), size_within(run, "cache-probe-lanes", 8, 32, 1, 4096)));
    Table table{fmt::format("{}: largest differences from the oracle", to_string(processor)),
                {"estimator", "draws", "on an edge", "shifts", "fresh only", "position", "density", "contribution",
                 "Jacobian"}};
    for (const Parity& parity : probes) {
        const std::string where = fmt::format("{}, {}", to_string(processor), parity.name);
        run.check(kMembership, parity.misjudged, where);
        run.check(kResolved, parity.unresolved, where);
        run.check(kPositions, parity.position.value, where);
        run.check(kDensities, 100 * parity.density.value, where);
        run.check(kContributions, 100 * parity.value.value, where);
        table.rows.push_back({parity.name, fmt::to_string(parity.draws), fmt::to_string(parity.on_edges),
                              fmt::to_string(parity.shifts), fmt::to_string(parity.fresh_only)});
        for (const Worst& worst : {parity.position, parity.density, parity.value, parity.jacobian})
            table.rows.back().push_back(fmt::format("{:.2g}", worst.value));
    }
    const auto shifting = std::span(probes).last(2);
    run.check(kRoundTrips, shifting.front().round_trip.value, to_string(processor));
    for (const Parity& parity : shifting) {
        const std::string where = fmt::format("{}, {}", to_string(processor), parity.name);
        run.check(kJacobians, parity.jacobian.value, where);
        run.require(kCoverage, std::min({parity.shifts, parity.fresh_only, parity.null_sources, parity.off_target}) > 0,
                    where);
    }
    run.table(std::move(table));
}

/// The finer of two quadratures, whose difference stands for its uncertainty.
Estimate reference_for(Run& run, const Fixture& fixture) {
    const unsigned order = run.planted("coarse-quadrature") ? 6 : size_within(run, "quadrature-order", 30, 30, 1, 64);
    const std::vector<double> coarse = oracle::integrate(fixture.width, order);
    Estimate reference{oracle::integrate(fixture.width, order + 4)};
    for (std::size_t i = 0; i < coarse.size(); ++i)
        reference.standard_errors.push_back(std::abs(reference.values[i] - coarse[i]));
    run.check(kQuadrature, std::ranges::max(reference.standard_errors), fmt::format("{} and {}", order, order + 4));
    return reference;
}

std::vector<Estimator> estimators(Processor processor, const Fixture& fixture) {
    const Workload workload{processor, fixture.receivers(), 1, processor == Processor::Gpu ? 16384U : 64U};
    Workload longer = workload;  // A quick run gives all the same rounds, and few of BDPT's draws matter.
    longer.draws_per_round *= 8;
    const auto cached = [=](const Batch& batch, std::span<Moments> moments) {
        return run_cache<SumRounds>(processor, {fixture}, batch, moments);
    };
    return {estimator_of("fresh slice", FreshSlice{fixture}, workload),
            estimator_of("BDPT with MIS", Bidirectional{fixture}, longer),
            estimator_of("same-seed shift", SameSeedShift{fixture}, workload),
            {"cached neighbours", [=](std::uint64_t seed) { return accumulate_batches(workload, seed, cached); }}};
}

/// The mean over the receivers.
double variance_of_a_round(const Estimate& estimate) {
    const std::vector<double>& errors = estimate.standard_errors;
    const auto receivers = static_cast<double>(errors.size());
    return std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / receivers *
           (static_cast<double>(estimate.samples) / receivers);
}

void keep_raw_values(Run& run, const std::string& name, std::span<const Standing> standings,
                     const Estimate& reference) {
    std::string text = "estimator,trial,receiver,quadrature,estimate,standard error\n";
    for (const Standing& standing : standings) {
        for (std::size_t trial = 0; trial < standing.trials.size(); ++trial) {
            const Estimate& estimate = standing.trials[trial].estimate;
            for (std::size_t i = 0; i < reference.values.size(); ++i) {
                text += fmt::format("{},{},{},{},{},{}\n", standing.name, trial, i, reference.values[i],
                                    estimate.values[i], estimate.standard_errors[i]);
            }
        }
    }
    run.artifact(name + ".csv", bytes_of(text));
}

void compare_estimators(Run& run, Processor processor, Clock clock, const Fixture& fixture, const Estimate& reference) {
    const bool by_gpu = clock == Clock::Gpu;
    const std::string_view clock_name = by_gpu ? "device" : "wall";
    const EqualTime rules{.title = fmt::format("{}, {} time", to_string(processor), clock_name),
                          .clock = clock,
                          .seconds = by_gpu ? run.size("gpu-seconds", 0.25, 0.25) : run.size("wall-seconds", 0.5, 0.5),
                          .trials = size_within(run, "trials", 1, 7, 1, 1000),
                          .quick_rounds = 64};
    const std::vector<Standing> standings =
        compare_at_equal_time(run, rules, estimators(processor, fixture), reference);
    for (std::size_t i = 0; i < standings.size(); ++i) {
        const Standing& standing = standings[i];
        const std::string where = fmt::format("{}, {}", rules.title, standing.name);
        std::vector<double> variances;
        for (const Trial& trial : standing.trials) {
            run.check(kUnbiased, worst_deviation(trial.estimate, reference, kAbsoluteTolerance), where);
            run.check(kResolved, static_cast<double>(trial.estimate.capped), where);
            variances.push_back(variance_of_a_round(trial.estimate));
        }
        const double variance = run.measure({where + ": variance of a round", "", Better::Neither}, variances).median;
        if (kPublishedVariance[i]) run.compare(kVariance, variance, *kPublishedVariance[i], where);
        if (kPublishedNullPercent[i])
            run.compare(kNullRate, 100 * standing.null_rate, *kPublishedNullPercent[i], where);
    }
    keep_raw_values(run, fmt::format("{}-{}-time", to_string(processor), clock_name), standings, reference);
    run.measure({rules.title + ": deviation of BDPT's draws over that of fresh slice's", "x", Better::Neither},
                std::sqrt(variance_of_a_round(standings[1].trials[0].estimate) /
                          variance_of_a_round(standings[0].trials[0].estimate)));
    if (run.quick()) return;
    run.measure({rules.title + ": RMSE of BDPT over that of fresh slice", "x", Better::Higher, kPublishedGain},
                standings[1].rmse / standings[0].rmse);
    if (by_gpu) {
        run.measure({"fresh slice's RMSE over the published 6.93e-6", "x", Better::Lower, 0.25},
                    standings[0].rmse / kPublishedGpuRmse);
    }
}

bool only_probes(Run& run) {
    const std::string stages = run.parameter("stages").value_or("all");
    if (stages != "all" && stages != "probes")
        fail(code::kInvalidArgument, {}, fmt::format(R"(stages must be "all" or "probes", not "{}")", stages));
    return stages == "probes";
}

void run_experiment(Run& run) {
    const bool is_timed = !only_probes(run);
    const Fixture fixture = fixture_for(run);
    run.input("the fixture", bytes_of(std::span(&fixture, 1)));
    for (const Processor processor : run.processors()) check_probes(run, processor, fixture);
    run.plot(plot_draws(fixture, run.seed()));
    if (!is_timed) return;
    const Estimate reference = reference_for(run, fixture);
    for (const Processor processor : run.processors()) {
        if (processor == Processor::Gpu) compare_estimators(run, processor, Clock::Gpu, fixture, reference);
        compare_estimators(run, processor, Clock::Wall, fixture, reference);
    }
}

Case describe() {
    return {
        .id = "research/rough-pair",
        .topic = Topic::Research,
        .contract =
            "Four estimators of the light that reaches a receiver over two rough reflections agree with a "
            "float64 oracle draw by draw, and with quadrature in the mean. They are compared at equal time.",
        .inputs =
            "An analytic fixture from the Ludus engine, after Steinberg's draft \"Slice Sampling: Importance "
            "sampling with an auxiliary map\". The baseline is Veach's; the shift's support follows Lin et al.",
        .workload =
            "8 x 8 receivers. 4,096 matched draws of each sampler and 10,368 rounds of the cache; "
            "Gauss-Legendre at orders 30 and 34; seven trials of 0.25 s of GPU time and of 0.5 s of wall time.",
        .warm_up = "one round of each estimator, outside the budgets, as is the final readback",
        .seed = 1000,
        .checks = {kMembership, kPositions, kDensities, kContributions, kRoundTrips, kJacobians, kCoverage, kResolved,
                   kQuadrature, kUnbiased, kNullRate, kVariance},
        .faults = {{"weaker-warp",
                    {kMembership, kPositions, kDensities, kContributions, kJacobians, kUnbiased, kVariance}},
                   {"one-newton-step", {kResolved, kRoundTrips}},
                   {"coarse-quadrature", {kQuadrature}}},
        .parameters = {{"stages", R"("probes" makes only the draw-by-draw checks; the default is "all")"}},
        .limitations = {"It has one regular chart and a reciprocal analytic lobe. Curved geometry and real materials "
                        "need their roots enumerated, and a comparison with BDPT over a whole scene.",
                        "The cache is rebuilt every round, and a pair's two estimates are correlated. It says nothing "
                        "of spatial or temporal reservoirs, which need an estimator and checks of their own.",
                        "The cache's samples, null rate and variance are of whole rounds: a fresh and a shifted draw.",
                        "The same-seed shift draws its source paths on demand, within its budget."},
        .run = run_experiment};
}

}  // namespace
}  // namespace pair

Case rough_pair() { return pair::describe(); }

}  // namespace ludus::bench::research_suite
