// Each folder of tests/parity against pbrt-v4's picture of it, by the method of its README.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "ludus/image/decode.h"
#include "rendering.h"

using namespace ludus;

namespace {

std::vector<double> block_means(const ImageView& image) {
    constexpr std::size_t kBlock = 8;
    const std::size_t width = image.shape.width;
    std::vector<double> means(3 * image.shape.pixel_count() / (kBlock * kBlock));
    for (std::size_t i = 0; i < 3 * image.shape.pixel_count(); ++i) {
        const std::size_t block = i / 3 / width / kBlock * (width / kBlock) + i / 3 % width / kBlock;
        means[3 * block + i % 3] += image.samples<float>()[i] / (kBlock * kBlock);
    }
    return means;
}

}  // namespace

TEST_CASE("every family of pbrt's features gives pbrt-v4's picture", "[statistical]") {
    int scenes = 0;
    for (const auto& folder : std::filesystem::directory_iterator("tests/parity")) {
        if (!folder.is_directory()) continue;
        const Image reference =
            unwrap(decode_image(InputFile(folder.path() / "reference.pfm").read_all(), "reference.pfm"));
        const Picture picture = test::render(test::cook_file(folder.path() / "scene.pbrt"),
                                             test::small(reference.shape.width, reference.shape.height, 256));
        const std::vector<double> got = block_means(picture.color().view());
        const std::vector<double> wanted = block_means(reference.view());
        const auto count = static_cast<double>(wanted.size());
        const double mean = std::ranges::fold_left(wanted, 0.0, std::plus()) / count;
        double squares = 0;
        double worst = 0;
        for (std::size_t i = 0; i < got.size(); ++i) {
            const double error = std::abs(got[i] - wanted[i]) / (wanted[i] + 0.1 * mean);
            squares += error * error;
            worst = std::max(worst, error);
        }
        INFO(folder.path());
        CHECK(std::abs(std::ranges::fold_left(got, 0.0, std::plus()) / count / mean - 1) <= 0.015);
        CHECK(std::sqrt(squares / count) <= 0.03);
        CHECK(worst <= 0.12);
        ++scenes;
    }
    CHECK(scenes >= 16);
}
