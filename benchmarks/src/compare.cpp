#include "compare.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/file.h"
#include "ludus/core/hash.h"
#include "ludus/image/compare.h"
#include "ludus/image/decode.h"

namespace ludus::bench {
namespace {

// Far from the seeds of the rounds, so that no timed picture shares samples with a reference.
constexpr unsigned kReferenceSeed = 1'000'003;

Row not_run(const std::string& name, std::string_view reason) { return {name, {fmt::format("not run: {}", reason)}}; }
Row failed(const std::string& name, const Diagnostic& failure) { return {name, {"failed"}, failure}; }

// `ours` is 0 where our own program failed.
std::string ratio(double theirs, double ours) { return ours > 0 ? fmt::format("{:.2f}", theirs / ours) : ""; }

Image read_image(const Path& file) { return unwrap(decode_image(InputFile(file).read_all(), file)); }

// Rendered again when the program, the scene's entry file or the settings change.
Image converged_image(const Renderer& renderer, const Sampling& sampling) {
    const std::string identity = fmt::format("{} {} {}x{} {}", InputFile(renderer.program).stamp().modified_ns,
                                             to_string(content_digest(InputFile(renderer.scene).read_all())),
                                             sampling.film.width, sampling.film.height, sampling.reference_samples);
    const Path kept = sampling.references / (to_string(hash_block(bytes_of(identity))) + ".exr");
    if (!exists(kept)) {
        const Command command = renderer.command(sampling.reference_samples, kReferenceSeed);
        run(command);
        create_directories(sampling.references);
        rename(command.output, kept);
    }
    return read_image(kept);
}

/// One renderer's runs.
class RenderTrial {
public:
    RenderTrial(const Renderer& renderer, const Sampling& sampling) : renderer_(&renderer), sampling_(&sampling) {}

    /// Starting, loading and building cost the same for one sample a pixel as for many, so the difference is
    /// rendering alone. Round 0 leaves a renderer's compiled kernels in its cache.
    Usage operator()(unsigned round) {
        if (round == 0) reference_ = converged_image(*renderer_, *sampling_);
        const double samples = sampling_->samples;
        const double for_one = run(renderer_->command(1, round)).wall_seconds;
        const Command command = renderer_->command(sampling_->samples, round);
        const double for_all = run(command).wall_seconds;
        errors_.push_back(unwrap(compare_images(read_image(command.output).view(), reference_.view())).relative_mse);
        return {.wall_seconds = (for_all - for_one) * samples / (samples - 1)};
    }

    [[nodiscard]] double error() const { return median(errors_); }

private:
    const Renderer* renderer_;
    const Sampling* sampling_;
    Image reference_;
    std::vector<double> errors_;
};

Usage run_less_baseline(const Contender& contender) {
    const Usage baseline = contender.baseline ? run(*contender.baseline) : Usage{};
    Usage usage = run(contender.command);
    usage.wall_seconds -= baseline.wall_seconds;
    usage.cpu_seconds -= baseline.cpu_seconds;
    return usage;
}

bool can_run(const Renderer& renderer) { return !renderer.program.empty() && !renderer.scene.empty(); }

}  // namespace

Rows compare_usage(std::span<const Contender> contenders, unsigned rounds) {
    std::vector<Trial> trials;
    for (const Contender& contender : contenders) {
        if (!contender.command.program.empty())
            trials.emplace_back([&](unsigned) { return run_less_baseline(contender); });
    }
    const std::vector<Result<Usage>> results = race(trials, rounds);
    const Usage ours = results.front().value_or(Usage{});

    Rows rows;
    auto next = results.begin();
    for (const auto& [name, command, baseline] : contenders) {
        if (command.program.empty()) {
            rows.push_back(not_run(name, "not installed"));
        } else if (const Result<Usage>& usage = *next++; !usage) {
            rows.push_back(failed(name, usage.error()));
        } else {
            rows.push_back({name,
                            {fmt::format("{:.4f}", usage->wall_seconds), fmt::format("{:.3f}", usage->cpu_seconds),
                             fmt::format("{:.0f}", usage->peak_mib), fmt::format("{:.0f}", usage->output_mib),
                             ratio(usage->wall_seconds, ours.wall_seconds), ratio(usage->peak_mib, ours.peak_mib)}});
        }
    }
    return rows;
}

Rows compare_error(std::span<const Renderer> renderers, const Sampling& sampling) {
    std::vector<RenderTrial> runs;
    for (const Renderer& renderer : renderers) {
        if (can_run(renderer)) runs.emplace_back(renderer, sampling);
    }
    std::vector<Trial> trials(runs.size());
    std::ranges::transform(runs, trials.begin(), [](RenderTrial& trial) { return std::ref(trial); });
    const std::vector<Result<Usage>> results = race(trials, sampling.rounds);
    const double our_seconds = results.front().value_or(Usage{}).wall_seconds;
    const double our_error = results.front() ? runs.front().error() : 0;
    const double million_samples = 1e-6 * sampling.film.width * sampling.film.height * sampling.samples;

    Rows rows;
    std::size_t next = 0;
    for (const Renderer& renderer : renderers) {
        if (!can_run(renderer)) {
            rows.push_back(
                not_run(renderer.name, renderer.program.empty() ? "not installed" : "no scene in its format"));
        } else if (const std::size_t i = next++; !results[i]) {
            rows.push_back(failed(renderer.name, results[i].error()));
        } else if (const double seconds = results[i]->wall_seconds; seconds <= 0) {
            rows.push_back({renderer.name, {"too short to time: raise --spp"}});
        } else {
            // Error falls as 1 / time, so their product is the time to reach a given error, up to a common factor.
            const double error = runs[i].error();
            rows.push_back({renderer.name,
                            {fmt::format("{:.3f}", seconds), fmt::format("{:.2f}", million_samples / seconds),
                             fmt::format("{:.3g}", error), ratio(seconds, our_seconds),
                             ratio(seconds * error, our_seconds * our_error)}});
        }
    }
    return rows;
}

}  // namespace ludus::bench
