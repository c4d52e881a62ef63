#pragma once

#include <functional>
#include <optional>
#include <random>

#include "ludus/core/math.h"

namespace ludus::test {

/// Independent random numbers, which is what the test's statistics assume.
class Random {
public:
    float operator()() { return static_cast<float>(engine_() >> 8U) * 0x1p-24F; }
    Vec2 pair() {
        const float first = (*this)();
        return {first, (*this)()};
    }

private:
    std::mt19937 engine_{2027};
};

/// Below this a sampler fails: a significance of 0.01, with Šidák's correction for a hundred tests.
inline constexpr double kLeastPValue = 1e-4;

/// Pearson's test of whether `sample` gives directions with the density `pdf`, by solid angle. A draw may give none,
/// which must happen as often as the density falls short of 1. Returns the p-value.
[[nodiscard]] double chi_square_p_value(const std::function<std::optional<Vec3>(Random&)>& sample,
                                        const std::function<float(const Vec3&)>& pdf);

}  // namespace ludus::test
