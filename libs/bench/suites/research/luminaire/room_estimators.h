#pragma once

#include "ludus/bench/equal_time.h"
#include "ludus/bench/norms.h"
#include "luminaire/room_samplers.h"

namespace ludus::bench::research_suite::luminaire {

/// A round is one draw for each of the stage's integrals.
[[nodiscard]] Estimator panel_estimator(Processor processor, const Stage& stage, const Method& method);
/// Of the panel's area, in square half extents.
[[nodiscard]] Estimator area_estimator(Processor processor, const Stage& stage, const Method& method);

/// One estimate of so many rounds, with its times and, given a reference, its error.
[[nodiscard]] Trial try_once(const Estimator& estimator, std::uint64_t seed, std::uint32_t rounds,
                             const Estimate& reference = {});

/// By its processor's own clock.
[[nodiscard]] inline double seconds_spent(const Trial& trial) {
    return trial.gpu_seconds > 0 ? trial.gpu_seconds : trial.wall_seconds;
}
/// As a percentage.
[[nodiscard]] double null_rate_of(const Estimate& estimate);
[[nodiscard]] inline DVec3 color_at(std::span<const double> values, std::size_t integral) {
    return {values[3 * integral], values[3 * integral + 1], values[3 * integral + 2]};
}

}  // namespace ludus::bench::research_suite::luminaire
