#pragma once

#include <cmath>
#include <functional>
#include <numeric>
#include <span>

namespace ludus::bench {

/// Euclidean.
[[nodiscard]] inline double norm_of(std::span<const double> values) {
    return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// The norm of the difference of two lists of one length.
[[nodiscard]] inline double error_of(std::span<const double> values, std::span<const double> reference) {
    const auto squared = [](double value, double right) { return (value - right) * (value - right); };
    return std::sqrt(std::inner_product(values.begin(), values.end(), reference.begin(), 0.0, std::plus(), squared));
}

[[nodiscard]] inline double nrmse_of(std::span<const double> values, std::span<const double> reference) {
    return error_of(values, reference) / norm_of(reference);
}

}  // namespace ludus::bench
