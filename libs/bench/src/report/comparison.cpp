#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ludus/bench/results.h"
#include "report/evidence.h"

namespace ludus::bench {
namespace {

constexpr double kStandardErrors = 3;
// Successive steps of one run share its caches, clock speed and neighbours, so more of them tell no more than these.
constexpr double kMostIndependentSamples = 16;
// Stands for the noise of a figure that was taken once or twice, as a share of it.
constexpr double kUnknownNoise = 0.05;

/// The standard error of the median: 1.253 σ / √n, with σ from the quartiles, which outliers do not move.
double noise_of(const JsonValue& measured) {
    const double count = measured.at("count").number();
    if (count < 3) return kUnknownNoise * std::abs(measured.at("median").number());
    // A normal law's quartiles are 1.349 σ apart. Those of few samples lie nearer: 0.85 σ for three, 0.99 σ for five.
    const double sigmas_apart = 1.349 * (count - 1) / (count + 0.25);
    const double sigma = (measured.at("p75").number() - measured.at("p25").number()) / sigmas_apart;
    return 1.253 * sigma / std::sqrt(std::min(count, kMostIndependentSamples));
}

/// Why two runs' measurements cannot be held against each other, or nothing.
std::string obstacle(const Evidence& before, const Evidence& after) {
    for (const Evidence* evidence : {&before, &after}) {
        const std::string_view objection = evidence->text("not_a_baseline_because");
        if (!objection.empty()) return fmt::format("in the {} run, {}", evidence == &before ? "old" : "new", objection);
    }
    const auto differs = [&](std::string_view group, std::string_view name) {
        return before.at(group).at(name).minified() != after.at(group).at(name).minified();
    };
    if (differs("hardware", "processor") || differs("hardware", "threads")) return "the hardware differs";
    if (before.at("hardware").find("gpu") && after.at("hardware").find("gpu") && differs("hardware", "gpu"))
        return "the GPUs differ";
    if (differs("workload", "sizes") || before.at("quick").boolean() != after.at("quick").boolean())
        return "the workloads differ";
    return before.at("inputs").minified() != after.at("inputs").minified() ? "the inputs differ" : "";
}

void compare_measurement(Comparison& result, std::string_view id, const JsonValue& before, const JsonValue& after,
                         double tolerance) {
    const double old_median = before.at("median").number();
    const double rise = after.at("median").number() - old_median;
    const double allowed =
        tolerance * std::abs(old_median) + kStandardErrors * std::hypot(noise_of(before), noise_of(after));
    ++result.measurements;
    if (std::abs(rise) <= allowed) return;
    const bool is_worse = (rise > 0) == (before.at("better").string() == "lower");
    (is_worse ? result.regressions : result.improvements)
        .push_back(fmt::format("{}: {} went from {} to {} {}, by more than the {:.3g} that noise and tolerance allow",
                               id, before.at("name").string(), format_number(before.at("median")),
                               format_number(after.at("median")), before.at("unit").string(), allowed));
}

void compare_case(Comparison& result, const Evidence& before, const Evidence& after, double tolerance) {
    const std::string_view id = before.text("id");
    if (after.status() != Status::Passed) {
        (before.status() == Status::Passed ? result.regressions : result.remarks)
            .push_back(fmt::format("{}: was {} and is {}: {}", id, before.text("status"), after.text("status"),
                                   after.text("reason")));
        return;
    }
    if (const std::string reason = obstacle(before, after); !reason.empty()) {
        result.remarks.push_back(fmt::format("{}: its measurements were not compared, since {}", id, reason));
        return;
    }
    const std::vector<JsonValue> later = after.at("measurements").elements();
    const auto name_of = [](const JsonValue& measured) { return measured.at("name").string(); };
    for (const JsonValue& measured : before.at("measurements").elements()) {
        if (!measured.find("better")) continue;
        if (const auto match = std::ranges::find(later, name_of(measured), name_of); match != later.end()) {
            compare_measurement(result, id, measured, *match, tolerance);
        } else {
            result.remarks.push_back(fmt::format("{}: {} is no longer measured", id, name_of(measured)));
        }
    }
}

}  // namespace

Result<Comparison> compare_runs(const Path& old_folder, const Path& new_folder, double tolerance) {
    return guarded([&] {
        if (std::isnan(tolerance)) fail(code::kInvalidArgument, {}, "the tolerance must be a number");
        const std::vector<Evidence> old_run = read_run(old_folder);
        const std::vector<Evidence> new_run = read_run(new_folder);
        std::map<std::string_view, const Evidence*> unmatched;
        for (const Evidence& after : new_run) unmatched.emplace(after.text("id"), &after);
        Comparison result;
        for (const Evidence& before : old_run) {
            if (const auto after = unmatched.extract(before.text("id"))) {
                compare_case(result, before, *after.mapped(), tolerance);
            } else {
                result.remarks.push_back(fmt::format("{}: is not in the new run", before.text("id")));
            }
        }
        if (unmatched.size() == new_run.size())
            fail(code::kInvalidArgument, {new_folder}, "has no case in common with the old run");
        for (const auto& [id, after] : unmatched)
            result.remarks.push_back(fmt::format("{}: is not in the old run, and is {}", id, after->text("status")));
        return result;
    });
}

}  // namespace ludus::bench
