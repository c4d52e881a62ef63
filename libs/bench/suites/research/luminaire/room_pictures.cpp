#include "luminaire/room_pictures.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "luminaire/room_estimators.h"
#include "luminaire/room_oracle.h"
#include "shared/sizes.h"

namespace ludus::bench::research_suite::luminaire {
namespace {

constexpr std::size_t kSpots = 8;
/// Each run of the reference has this many times the samples of any picture that it judges.
constexpr double kReferenceLead = 8;
constexpr double kMostMismatch = 0.01;

/// The most rounds that any estimator is likely to fit into the time.
double fitting_rounds(std::span<const Estimator> estimators, double seconds) {
    double most = 0;
    for (const Estimator& estimator : estimators) {
        std::uint32_t rounds = 1;
        std::ignore = try_once(estimator, 0, rounds);
        double took = 0;
        for (; took < seconds / 10; rounds *= 4) took = seconds_spent(try_once(estimator, 0, rounds));
        most = std::max(most, seconds / took * rounds / 4);
    }
    return most;
}

/// The mean of two independent runs, whose difference stands for its noise.
Estimate slice_reference(Run& run, Processor processor, const Stage& stage, std::uint32_t rounds) {
    const Estimator slice = panel_estimator(processor, stage, kDefensiveSlice);
    Estimate reference;
    const double seconds = seconds_of([&] {
        reference = try_once(slice, run.seed() + 1, rounds).estimate;
        const Estimate second = try_once(slice, run.seed() + 2, rounds).estimate;
        for (std::size_t i = 0; i < reference.values.size(); ++i) {
            reference.standard_errors[i] = std::abs(reference.values[i] - second.values[i]) / 2;
            reference.values[i] = std::midpoint(reference.values[i], second.values[i]);
        }
    });
    run.measure({fmt::format("{}: making the reference", to_string(processor)), "s", Better::Neither}, seconds);
    return reference;
}

/// Eight of a picture's brightest pixels, spread over them.
std::vector<std::uint32_t> lit_pixels(std::span<const double> picture) {
    // Most of what the beams light, less their fringes, whose noise is too great for the check.
    constexpr std::size_t kBrightShare = 60;
    std::vector<std::uint32_t> pixels(picture.size() / 3);
    std::ranges::iota(pixels, 0);
    std::ranges::stable_sort(pixels, std::greater(), [&](std::uint32_t pixel) { return color_at(picture, pixel).g; });
    pixels.resize(std::max(kSpots, pixels.size() / kBrightShare));
    std::ranges::sort(pixels);
    std::vector<std::uint32_t> spots(kSpots);
    for (std::size_t i = 0; i < kSpots; ++i) spots[i] = pixels[(2 * i + 1) * pixels.size() / (2 * kSpots)];
    return spots;
}

bool check_spots(Run& run, Processor processor, std::uint32_t extent, const Estimate& reference) {
    const RoomOracle oracle(room_fixture());
    const std::vector<std::uint32_t> pixels = lit_pixels(reference.values);
    const std::array rules{gauss_legendre(128), gauss_legendre(256)};
    std::vector<DVec3> exact(2 * pixels.size(), DVec3(0));
    const auto place_of = [&](std::size_t spot) { return glm::uvec2(pixels[spot] % extent, pixels[spot] / extent); };
    parallel_for(exact.size(), [&](std::size_t i) {
        if (const auto site = oracle.seen_at((glm::dvec2(place_of(i / 2)) + 0.5) / static_cast<double>(extent)))
            exact[i] = oracle.leaving(*site, rules.at(i % 2), true);
    });
    bool passed = true;
    for (std::size_t spot = 0; spot < pixels.size(); ++spot) {
        const DVec3 found = color_at(reference.values, pixels[spot]);
        for (int c = 0; c < 3; ++c) {
            const std::string where = fmt::format("{}, pixel {}, {}, {}", to_string(processor), place_of(spot).x,
                                                  place_of(spot).y, std::string_view("RGB").at(c));
            passed &= run.compare(kSpotOrders, exact[2 * spot][c], exact[2 * spot + 1][c], where);
            passed &= run.compare(kSpotReference, found[c], exact[2 * spot + 1][c], where);
        }
    }
    return passed;
}

/// What depends on the machine's pace fails no check, but is said.
void record_fairness(Run& run, const std::string& title, std::span<const Standing> standings,
                     const Estimate& reference) {
    std::uint64_t most_samples = 0;
    for (std::size_t trial = 0; trial < standings.front().trials.size(); ++trial) {
        const auto time_of = [&](const Standing& standing) { return seconds_spent(standing.trials[trial]); };
        const auto [least, most] = std::ranges::minmax_element(standings, {}, time_of);
        if (time_of(*most) > time_of(*least) * (1 + kMostMismatch)) {
            run.limitation(
                fmt::format("{}: the times of trial {} differ by more than 1%, so it is rejected as a "
                            "comparison at equal time. Run it again on a quiet machine.",
                            title, trial + 1));
        }
        for (const Standing& standing : standings)
            most_samples = std::max(most_samples, standing.trials[trial].estimate.samples);
    }
    run.measure({title + ": samples of each run of the reference, over the most of any picture", "x", Better::Higher,
                 kReferenceLead},
                static_cast<double>(reference.samples) / static_cast<double>(most_samples));
}

}  // namespace

Stage choose_picture(Run& run, Processor processor, const Fixture& fixture, std::uint32_t cpu_extent) {
    constexpr std::uint32_t kLeast = 24;
    constexpr std::uint32_t kMost = 2048;
    const bool on_gpu = processor == Processor::Gpu;
    const std::string_view name = on_gpu ? "gpu_extent" : "cpu_extent";
    return picture_stage(fixture, size_within(run, name, kLeast, on_gpu ? 128 : cpu_extent, kLeast, kMost));
}

std::optional<Estimate> compare_pictures(Run& run, Processor processor, const Stage& stage,
                                         std::span<const Estimator> estimators, double seconds) {
    constexpr double kPaceMargin = 1.2;
    const bool on_gpu = processor == Processor::Gpu;
    double rounds =
        on_gpu ? run.size("gpu_reference_samples", 8192, 65536) : run.size("cpu_reference_samples", 8192, 16384);
    if (!run.quick())
        rounds = std::clamp(kReferenceLead * kPaceMargin * fitting_rounds(estimators, seconds), rounds, 4e9);
    Estimate reference = slice_reference(run, processor, stage, static_cast<std::uint32_t>(rounds));
    if (!check_spots(run, processor, stage.extent, reference)) return std::nullopt;

    const EqualTime rules{.title = fmt::format("{0}, {1} x {1} pixels", to_string(processor), stage.extent),
                          .clock = on_gpu ? Clock::Gpu : Clock::Wall,
                          .seconds = seconds,
                          .picture_width = stage.extent};
    const std::vector<Standing> standings = compare_at_equal_time(run, rules, estimators, reference);
    if (!run.quick()) record_fairness(run, rules.title, standings, reference);
    return reference;
}

}  // namespace ludus::bench::research_suite::luminaire
