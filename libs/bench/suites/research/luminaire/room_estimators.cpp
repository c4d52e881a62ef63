#include "luminaire/room_estimators.h"

#include "shared/processors.h"

namespace ludus::bench::research_suite::luminaire {

Estimator panel_estimator(Processor processor, const Stage& stage, const Method& method) {
    return estimator_of(method.name, PanelSampler{stage, method.uniform_share}, {processor, stage.integrals()});
}

Estimator area_estimator(Processor processor, const Stage& stage, const Method& method) {
    return estimator_of(method.name, PanelSampler{stage, method.uniform_share, true},
                        {processor, stage.integrals(), 1});
}

Trial try_once(const Estimator& estimator, std::uint64_t seed, std::uint32_t rounds, const Estimate& reference) {
    const std::unique_ptr<Accumulator> accumulator = estimator.start(seed);
    Trial trial;
    trial.wall_seconds = seconds_of([&] { trial.gpu_seconds = accumulator->advance(rounds); });
    trial.estimate = accumulator->estimate();
    if (!reference.values.empty()) trial.nrmse = nrmse_of(trial.estimate.values, reference.values);
    return trial;
}

double null_rate_of(const Estimate& estimate) {
    return 100 * static_cast<double>(estimate.nulls) / static_cast<double>(estimate.samples);
}

}  // namespace ludus::bench::research_suite::luminaire
