#include "chi_square.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "ludus/core/parallel.h"

namespace ludus::test {
namespace {

constexpr std::size_t kRows = 24;
constexpr std::size_t kColumns = 48;
constexpr int kDraws = 200'000;
constexpr double kPi = std::numbers::pi;

std::size_t cell_of(const Vec3& direction) {
    const double row = std::acos(std::clamp(direction.z, -1.0F, 1.0F)) / kPi * kRows;
    const double column = (std::atan2(direction.y, direction.x) / (2 * kPi) + 0.5) * kColumns;
    return std::min(static_cast<std::size_t>(row), kRows - 1) * kColumns + static_cast<std::size_t>(column) % kColumns;
}

/// By a Fibonacci lattice, which copes with the edges of lights better than a grid.
double integrate_cell(const std::function<float(const Vec3&)>& pdf, std::size_t cell) {
    constexpr int kPoints = 610;
    constexpr int kStride = 377;
    const std::size_t row = cell / kColumns;
    double sum = 0;
    for (int i = 0; i < kPoints; ++i) {
        const double polar = (static_cast<double>(row) + (i + 0.5) / kPoints) * kPi / kRows;
        const double azimuth =
            (static_cast<double>(cell % kColumns) + (i * kStride % kPoints + 0.5) / kPoints) * 2 * kPi / kColumns - kPi;
        sum += std::sin(polar) *
               pdf(DVec3(std::sin(polar) * std::cos(azimuth), std::sin(polar) * std::sin(azimuth), std::cos(polar)));
    }
    return sum / kPoints * (kPi / kRows) * (2 * kPi / kColumns);
}

}  // namespace

double chi_square_p_value(const std::function<std::optional<Vec3>(Random&)>& sample,
                          const std::function<float(const Vec3&)>& pdf) {
    // The last cell counts the draws that gave nothing.
    std::vector<double> observed(kRows * kColumns + 1);
    std::vector<double> expected(observed.size());
    Random random;
    for (int i = 0; i < kDraws; ++i) {
        const std::optional<Vec3> direction = sample(random);
        ++observed[direction ? cell_of(*direction) : observed.size() - 1];
    }
    parallel_for(kRows * kColumns, [&](std::size_t cell) { expected[cell] = kDraws * integrate_cell(pdf, cell); });
    expected.back() = kDraws - std::accumulate(expected.begin(), expected.end(), 0.0);

    // Cells that expect few draws are pooled. The pool also takes up the quadrature's error in the total.
    constexpr double kFewest = 5;
    constexpr double kQuadratureError = 2e-4 * kDraws;
    double statistic = 0;
    double freedom = 0;
    double pooled_excess = 0;
    double pooled = 0;
    for (std::size_t cell = 0; cell < observed.size(); ++cell) {
        if (expected[cell] < kFewest || cell + 1 == observed.size()) {
            pooled += expected[cell];
            pooled_excess += observed[cell] - expected[cell];
        } else {
            statistic += std::pow(observed[cell] - expected[cell], 2) / expected[cell];
            ++freedom;
        }
    }
    statistic += pooled_excess * pooled_excess / (std::max(pooled, 0.0) + kQuadratureError * kQuadratureError);
    // Wilson and Hilferty: the cube root of a chi-square variable is very nearly normal.
    const double variance = 2 / (9 * freedom);
    return 0.5 * std::erfc((std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(2 * variance));
}

}  // namespace ludus::test
