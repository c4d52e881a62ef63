#include "ludus/bench/figures.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ludus::bench {

Distribution distribution_of(std::vector<double> samples) {
    // A figure of only the finite samples, or of none, would let a check pass on a result that is broken.
    if (samples.empty() || !std::ranges::all_of(samples, [](double sample) { return std::isfinite(sample); })) {
        const double none = std::nan("");
        return {samples.size(), none, none, none, none, none, none, none, none, none};
    }
    std::ranges::sort(samples);
    const auto count = static_cast<double>(samples.size());
    const auto quantile = [&](double share) {
        const double place = share * (count - 1);
        const auto below = static_cast<std::size_t>(place);
        return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], place - std::floor(place));
    };
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples) squares += (sample - mean) * (sample - mean);
    return {.count = samples.size(),
            .least = samples.front(),
            .p25 = quantile(0.25),
            .median = quantile(0.5),
            .p75 = quantile(0.75),
            .p95 = quantile(0.95),
            .p99 = quantile(0.99),
            .most = samples.back(),
            .mean = mean,
            .deviation = std::sqrt(squares / std::max(1.0, count - 1))};
}

}  // namespace ludus::bench
