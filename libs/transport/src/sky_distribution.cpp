// The table from which an image of the sky is sampled.

#include <numeric>

#include "ludus/core/parallel.h"
#include "ludus/transport/light/sky.h"
#include "stages.h"

namespace ludus::transport {
namespace {

constexpr int kMostCells = 1024;

/// The cells of a sky's distribution.
struct Cells {
    std::uint32_t columns;
    std::uint32_t rows;
    Array<float> weights = Array<float>(std::size_t{columns} * rows);

    [[nodiscard]] std::span<float> row(std::size_t i) { return std::span(weights).subspan(i * columns, columns); }

    [[nodiscard]] float solid_angle(SkyMapping mapping, std::size_t row) const {
        const Vec2 centre(0.5F, (static_cast<float>(row) + 0.5F) / static_cast<float>(rows));
        return sky_point(mapping, centre).solid_angle / static_cast<float>(weights.size());
    }

    [[nodiscard]] float integral(SkyMapping mapping) {
        float sum = 0;
        for (std::size_t i = 0; i < rows; ++i)
            sum += std::reduce(row(i).begin(), row(i).end()) * solid_angle(mapping, i);
        return sum;
    }

    /// The root mean square is the weight that gives the least variance.
    [[nodiscard]] Cells halved() {
        Cells half{columns / 2, rows / 2};
        for (std::size_t y = 0; y < half.rows; ++y) {
            const std::span<const float> upper = row(2 * y);
            const std::span<const float> lower = row(2 * y + 1);
            for (std::size_t x = 0; x < half.columns; ++x)
                half.row(y)[x] = 0.5F * length(Vec4(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]));
        }
        return half;
    }
};

/// The mean of each cell's texels. A filtered image is brighter beside a bright texel, so its cells take in a border.
Cells cell_brightness(const SceneView& scene, const FarLight& sky) {
    const ImageData& image = scene.images[sky.image];
    const Texels texels(scene, sky.image, Channel::Mean, sky.encoding);
    const int border = sky.mapping == SkyMapping::LatLong ? 1 : 0;
    const auto covered = [&](std::size_t cell, std::uint32_t cells, int size) {
        const auto edge = [&](std::size_t i) { return static_cast<double>(i) * size / cells; };
        return glm::ivec2(std::max(0, static_cast<int>(edge(cell)) - border),
                          std::min(size, static_cast<int>(std::ceil(edge(cell + 1))) + border));
    };
    Cells cells{static_cast<std::uint32_t>(std::min(image.width, kMostCells)),
                static_cast<std::uint32_t>(std::min(image.height, kMostCells))};
    parallel_for(cells.rows, [&](std::size_t row) {
        const glm::ivec2 down = covered(row, cells.rows, image.height);
        for (std::size_t column = 0; column < cells.columns; ++column) {
            const glm::ivec2 across = covered(column, cells.columns, image.width);
            float sum = 0;
            for (int y = down.x; y < down.y; ++y) {
                for (int x = across.x; x < across.y; ++x) sum += std::max(0.0F, texels.at(x, y).x);
            }
            cells.row(row)[column] = sum / static_cast<float>((down.y - down.x) * (across.y - across.x));
        }
    });
    return cells;
}

/// Turns weights into cumulative shares that end in exactly 1, and returns their sum.
float accumulate(std::span<float> weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double sum = 0;
    for (float& weight : weights) {
        sum += weight;
        weight = is_positive_finite(static_cast<float>(total)) ? static_cast<float>(sum / total) : 1;
    }
    return static_cast<float>(total);
}

/// A search of a small table stays in the cache, so a smooth sky gets no more cells than it needs. Noise grows as the
/// integral does.
Cells coarsened(Cells cells, SkyMapping mapping) {
    constexpr float kMostGrowth = 1.05F;
    const float most = kMostGrowth * cells.integral(mapping);
    while (cells.columns % 2 == 0 && cells.rows % 2 == 0) {
        Cells half = cells.halved();
        if (!(half.integral(mapping) < most)) break;
        cells = std::move(half);
    }
    return cells;
}

}  // namespace

float distribute_sky(const SceneView& scene, FarLight& sky, bool compensate, Array<float>& shares) {
    constexpr float kKept = 0.1F;
    Cells cells = cell_brightness(scene, sky);
    const float mean = compensate ? cells.integral(sky.mapping) / (4 * kPi) : 0;
    for (float& cell : cells.weights) cell = std::max(cell - mean, kKept * cell);
    cells = coarsened(std::move(cells), sky.mapping);

    sky.columns = cells.columns;
    sky.rows = cells.rows;
    sky.first_share = static_cast<Index>(shares.size());
    Array<float> rows(cells.rows);
    parallel_for(cells.rows, [&](std::size_t row) {
        rows[row] = accumulate(cells.row(row)) * cells.solid_angle(sky.mapping, row);
    });
    const float integral = accumulate(rows);
    shares.insert(shares.end(), rows.begin(), rows.end());
    shares.insert(shares.end(), cells.weights.begin(), cells.weights.end());
    return integral;
}

}  // namespace ludus::transport
