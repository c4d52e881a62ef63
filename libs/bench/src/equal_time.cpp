#include "ludus/bench/equal_time.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ludus/bench/norms.h"
#include "ludus/image/compare.h"

namespace ludus::bench {
namespace {

// The error is sampled when the time spent reaches these shares of the budget.
constexpr std::array kMilestones{1.0 / 64, 1.0 / 16, 1.0 / 4, 1.0};
// Keeps the seeds of trials, of estimators and of a case's own use, such as its reference, apart.
constexpr std::uint64_t kSeedStride = 1009;
// A case may hold one contest by each clock, and they must not share samples.
constexpr std::uint64_t kGpuClockSeeds = 500'009;
// A share of the budget that is not worth another step.
constexpr double kCloseEnough = 0.002;

double share(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// One estimator in one trial.
class Runner {
public:
    Runner(const Estimator& estimator, std::uint64_t seed, Clock clock)
        : accumulator_(estimator.start(seed)), clock_(clock) {}

    [[nodiscard]] double spent() const { return clock_ == Clock::Gpu ? trial_.gpu_seconds : trial_.wall_seconds; }

    void advance(std::uint32_t rounds) {
        trial_.wall_seconds += seconds_of([&] { trial_.gpu_seconds += accumulator_->advance(rounds); });
        rounds_ += rounds;
        if (spent() == 0) fail(code::kInternalError, {}, "an estimator on the GPU's clock reported no time");
    }

    /// Steps are sized by the pace so far, and never by the error. They grow only so fast, and aim a little short,
    /// so that a wrong guess of the pace does not overrun the budget.
    void advance_to(double seconds) {
        if (rounds_ == 0) advance(1);
        while (spent() < seconds * (1 - kCloseEnough)) {
            const double fitting = (seconds - spent()) * rounds_ / spent();
            if (fitting < 0.5) return;
            advance(static_cast<std::uint32_t>(std::clamp(0.9 * fitting, 1.0, std::min(8 * rounds_, 1e9))));
        }
    }

    const Trial& judge(const Estimate& reference) {
        trial_.estimate = accumulator_->estimate();
        const std::vector<double>& values = trial_.estimate.values;
        if (values.size() != reference.values.size())
            fail(code::kInternalError, {}, "an estimate and its reference differ in size");
        trial_.rmse = error_of(values, reference.values) / std::sqrt(static_cast<double>(values.size()));
        trial_.nrmse = nrmse_of(values, reference.values);
        return trial_;
    }

private:
    std::unique_ptr<Accumulator> accumulator_;
    Clock clock_;
    double rounds_ = 0;
    Trial trial_;
};

Image picture_of(const Estimate& estimate, std::uint32_t width) {
    Image image({width, static_cast<std::uint32_t>(estimate.values.size() / 3 / width), {SampleType::F32, 3}});
    std::ranges::transform(estimate.values, image.samples<float>().begin(),
                           [](double value) { return static_cast<float>(value); });
    return image;
}

template <class Figure>
std::vector<double> over_trials(const Standing& standing, const Figure& figure) {
    std::vector<double> values(standing.trials.size());
    std::ranges::transform(standing.trials, values.begin(), figure);
    return values;
}

class Contest {
public:
    Contest(Run& run, const EqualTime& rules, std::span<const Estimator> estimators, const Estimate& reference)
        : run_(run), rules_(rules), estimators_(estimators), reference_(reference) {
        convergence_ = {rules.title + ": error against time",
                        {rules.clock == Clock::Gpu ? "GPU seconds" : "wall seconds", true},
                        {"RMSE", true}};
        for (const Estimator& estimator : estimators) {
            standings_.push_back({estimator.name});
            convergence_.series.push_back({estimator.name});
        }
    }

    std::vector<Standing> hold() {
        for (const Estimator& estimator : estimators_)
            set_up_seconds_.push_back(seconds_of([&] { Runner(estimator, run_.seed(), rules_.clock).advance(1); }));
        const unsigned trials = run_.quick() ? 1 : rules_.trials;
        for (unsigned trial = 0; trial < trials; ++trial) hold_trial(trial);
        record_figures();
        run_.plot(convergence_);
        if (rules_.picture_width != 0) record_pictures(trials / 2);
        return std::move(standings_);
    }

private:
    void hold_trial(unsigned trial) {
        const std::size_t count = estimators_.size();
        std::vector<std::optional<Runner>> runners(count);
        for (std::size_t turn = 0; turn < count; ++turn) {
            const std::size_t i = (trial + turn) % count;
            const std::uint64_t seed =
                run_.seed() + kSeedStride * (1 + trial * count + i) + (rules_.clock == Clock::Gpu ? kGpuClockSeeds : 0);
            Runner& runner = runners[i].emplace(estimators_[i], seed, rules_.clock);
            std::uint32_t done = 0;
            for (const double milestone : kMilestones) {
                const auto due = static_cast<std::uint32_t>(std::ceil(milestone * rules_.quick_rounds));
                if (!run_.quick()) runner.advance_to(milestone * rules_.seconds);
                if (run_.quick() && due > done) runner.advance(due - std::exchange(done, due));
                if (trial == 0)
                    convergence_.series[i].points.push_back({runner.spent(), runner.judge(reference_).rmse});
            }
        }
        // Where one overran, the others get as long.
        const auto spent = [](const std::optional<Runner>& runner) { return runner->spent(); };
        const double longest = spent(*std::ranges::max_element(runners, {}, spent));
        for (std::size_t i = 0; i < count; ++i) {
            if (!run_.quick()) runners[i]->advance_to(longest);
            standings_[i].trials.push_back(runners[i]->judge(reference_));
        }
        const auto [least, most] = std::ranges::minmax_element(runners, {}, spent);
        mismatches_.push_back(100 * (spent(*most) / spent(*least) - 1));
    }

    void record_figures() {
        Table table{rules_.title + (run_.quick() ? ": equal rounds, not equal time" : ": medians at equal time"),
                    {"estimator", "RMSE", "NRMSE", "samples", "null", "capped", "wall s", "GPU s", "set-up s"}};
        for (std::size_t i = 0; i < standings_.size(); ++i) {
            Standing& standing = standings_[i];
            const auto median = [&](const auto& figure) {
                return distribution_of(over_trials(standing, figure)).median;
            };
            const Metric error{fmt::format("{}: RMSE of {}", rules_.title, standing.name)};
            standing.rmse = run_.measure(error, over_trials(standing, &Trial::rmse)).median;
            standing.nrmse = median(&Trial::nrmse);
            standing.null_rate = median([](const Trial& t) { return share(t.estimate.nulls, t.estimate.samples); });
            std::uint64_t capped = 0;
            for (const Trial& trial : standing.trials) capped += trial.estimate.capped;
            table.rows.push_back(
                {standing.name, fmt::format("{:.3g}", standing.rmse), fmt::format("{:.3g}%", 100 * standing.nrmse),
                 fmt::format("{:.4g}", median([](const Trial& t) { return static_cast<double>(t.estimate.samples); })),
                 fmt::format("{:.1f}%", 100 * standing.null_rate), fmt::format("{} in all", capped),
                 fmt::format("{:.4g}", median(&Trial::wall_seconds)),
                 fmt::format("{:.4g}", median(&Trial::gpu_seconds)), fmt::format("{:.3g}", set_up_seconds_[i])});
        }
        run_.table(std::move(table));
        if (!run_.quick()) run_.measure({rules_.title + ": time mismatch", "%", Better::Neither}, mismatches_);
        run_.measure({rules_.title + ": uncertainty of the reference, as NRMSE", "%", Better::Neither},
                     reference_.standard_errors.empty()
                         ? std::nan("")
                         : 100 * norm_of(reference_.standard_errors) / norm_of(reference_.values));
    }

    void record_pictures(unsigned trial) {
        const Image reference = picture_of(reference_, rules_.picture_width);
        run_.picture(rules_.title + ": reference", reference.view(), rules_.exposure);
        for (const Standing& standing : standings_) {
            const Image picture = picture_of(standing.trials[trial].estimate, rules_.picture_width);
            run_.picture(fmt::format("{}: {}", rules_.title, standing.name), picture.view(), rules_.exposure);
            // One that is not finite has no map, and an error that says so.
            if (const Result<Image> map = error_map(picture.view(), reference.view()))
                run_.picture(fmt::format("{}: error of {}", rules_.title, standing.name), map->view());
        }
    }

    Run& run_;
    const EqualTime& rules_;
    std::span<const Estimator> estimators_;
    const Estimate& reference_;
    std::vector<Standing> standings_;
    std::vector<double> set_up_seconds_;
    std::vector<double> mismatches_;
    Plot convergence_;
};

}  // namespace

std::vector<Standing> compare_at_equal_time(Run& run, const EqualTime& rules, std::span<const Estimator> estimators,
                                            const Estimate& reference) {
    return Contest(run, rules, estimators, reference).hold();
}

double worst_deviation(const Estimate& estimate, const Estimate& reference, double slack) {
    const auto noise_of = [](const Estimate& of, std::size_t i) {
        return of.standard_errors.empty() ? 0 : of.standard_errors[i];
    };
    double worst = 0;
    for (std::size_t i = 0; i < reference.values.size(); ++i) {
        const double excess = std::abs(estimate.values[i] - reference.values[i]) - slack;
        if (excess <= 0) continue;
        const double deviation = excess / std::hypot(noise_of(estimate, i), noise_of(reference, i));
        if (std::isnan(deviation)) return deviation;
        worst = std::max(worst, deviation);
    }
    return worst;
}

}  // namespace ludus::bench
