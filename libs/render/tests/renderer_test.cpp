#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "ludus/image/compare.h"
#include "ludus/image/display.h"
#include "ludus/render/denoise.h"
#include "rendering.h"
#include "scenes.h"
#include "scratch.h"

using namespace ludus;

namespace {

Bundle room() { return test::cook_file(test::scene_path("cornell_box/cornell-box")); }

double difference(const Picture& a, const Picture& b, Layer layer = Layer::Color) {
    return unwrap(compare_images(a.layers.at(layer).view(), b.layers.at(layer).view())).nrmse;
}

}  // namespace

TEST_CASE("a seed gives the same picture on any number of threads, and another seed another") {
    const Bundle bundle = test::cook_text(test::instanced_scene());
    RenderSettings settings = test::small(50, 30, 5);
    const Picture first = test::render(bundle, settings);
    const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 7);
    for (const int threads : {1, 3, 7}) {
        CHECK(tbb::task_arena(threads).execute([&] { return test::render(bundle, settings); }).color().pixels ==
              first.color().pixels);
    }
    settings.seed = 1;
    CHECK(test::render(bundle, settings).color().pixels != first.color().pixels);
}

TEST_CASE("samples that are added in portions make the same picture, and stop at the settings' number") {
    const RenderSettings settings = test::small(16, 16, 8);
    Renderer renderer = unwrap(Renderer::create(room(), settings));
    CHECK(unwrap(renderer.add_samples(3)).fraction == 0.375);
    CHECK(unwrap(renderer.picture()).sample_count() == 3);
    CHECK(unwrap(renderer.add_samples(100)).samples == 5);
    CHECK(unwrap(renderer.add_samples(1)).samples == 0);
    CHECK(unwrap(renderer.picture()).color().pixels == test::render(room(), settings).color().pixels);
}

TEST_CASE("a restarted renderer gives the picture of a new one") {
    Renderer renderer = unwrap(Renderer::create(room(), test::small(16, 16, 4)));
    REQUIRE(renderer.run());
    RenderSettings settings = test::small(24, 8, 4);
    settings.camera = {.eye = {0.3, 0, 2}};
    for (const NeutralSky sky : {NeutralSky::Off, NeutralSky::On}) {
        settings.sky = sky;
        REQUIRE(renderer.restart(settings));
        REQUIRE(renderer.run());
        CHECK(difference(unwrap(renderer.picture()), test::render(room(), settings)) < 1e-6);
    }
}

TEST_CASE("shards merge, through their files and in any order, into the whole picture") {
    RenderSettings settings = test::small(24, 16, 32);
    settings.layers = true;
    const Picture whole = test::render(room(), settings);
    const auto shard = [&](std::uint32_t index) {
        settings.shard = {index, 3};
        return unwrap(from_exr(unwrap(to_exr(test::render(room(), settings))), "shard.exr"));
    };
    Picture merged = shard(2);
    REQUIRE(merge(merged, shard(0), "0"));
    REQUIRE(merge(merged, shard(1), "1"));
    CHECK(merged.samples == std::vector<SampleRange>{{0, 32}});
    CHECK(difference(merged, whole) < 1e-6);
    CHECK(difference(merged, whole, Layer::Albedo) < 1e-6);

    CHECK(merge(merged, shard(1), "1").error().message.starts_with("repeats samples 10 to 20"));
    const Bundle other = test::cook_file(test::scene_path("cornell_box/cornell-box-glossy"));
    CHECK(merge(merged, test::render(other, settings), "x").error().message == "is a picture of another scene");
    settings.seed = 5;
    CHECK(merge(merged, shard(1), "1").error().message.starts_with("was rendered with other settings"));
}

TEST_CASE("a render that was stopped resumes from its checkpoint") {
    const test::Scratch folder;
    RenderSettings settings = test::small(24, 16, 32);
    const Picture whole = test::render(room(), settings);
    settings.checkpoint = folder / "so-far.exr";
    settings.seconds = 1000;
    const auto stop_early = [](const RenderStatus& status) { return status.samples < 8; };
    CHECK(unwrap(unwrap(Renderer::create(room(), settings)).run(stop_early)).samples == 8);

    Renderer resumed = unwrap(Renderer::create(room(), settings));
    CHECK(unwrap(resumed.run()).samples == 24);
    CHECK(difference(unwrap(resumed.picture()), whole) < 1e-6);
    CHECK(difference(test::render(room(), settings), whole) < 1e-6);
    settings.max_depth = 1;
    CHECK_FALSE(Renderer::create(room(), settings));
}

TEST_CASE("a render to a target error stops there, and is at least that close", "[statistical]") {
    RenderSettings settings = test::small(24, 16, 8192);
    const Picture converged = test::render(room(), settings);
    settings.samples.reset();
    settings.seed = 1;
    settings.target_error = 0.03;
    const Picture picture = test::render(room(), settings);
    CHECK(picture.estimated_error() <= 0.03);
    CHECK(picture.estimated_error() > 0.015);
    CHECK(std::sqrt(unwrap(compare_images(picture.color().view(), converged.color().view())).relative_mse) < 0.03);
}

TEST_CASE("impossible settings are refused before anything is rendered") {
    const auto refusal = [](const RenderSettings& settings) { return Renderer::create(room(), settings).error().code; };
    CHECK(refusal(test::small(0, 4, 1)) == code::kInvalidArgument);
    CHECK(refusal(test::small(40000, 4, 1)) == code::kLimitExceeded);
    CHECK(refusal(test::small(30000, 30000, 1)) == code::kLimitExceeded);
    CHECK(refusal(test::small(4, 4, 0)) == code::kInvalidArgument);
    CHECK(refusal({.camera = Camera{.eye = DVec3(0), .target = DVec3(0)}}) == code::kInvalidArgument);
    CHECK(refusal({.seconds = -1}) == code::kInvalidArgument);
    CHECK(refusal({.shard = {2, 2}}) == code::kInvalidArgument);
    CHECK(refusal({.checkpoint = "/no/such/folder/a.exr"}) == code::kWriteFailed);
}

TEST_CASE("a scene too large or too small for single precision is refused") {
    for (const std::string scale : {"1e19 1e19 1e19", "1e-15 1e-15 1e-15"}) {
        const Bundle bundle = test::cook_text("WorldBegin Scale " + scale + R"( Shape "sphere")");
        CHECK(Renderer::create(bundle, test::small(2, 2, 1)).error().code == code::kLimitExceeded);
    }
}

TEST_CASE("a scene without a light is shown under a neutral sky, with a note") {
    const Bundle bundle = test::cook_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    RenderSettings settings = test::small(8, 8, 4);
    CHECK(unwrap(Renderer::create(bundle, settings)).notes().at(0).contains("neutral sky"));
    CHECK(std::ranges::all_of(test::pixels_of(test::render(bundle, settings)),
                              [](const Vec3& pixel) { return pixel.g > 0.1F; }));
    CHECK(unwrap(Renderer::create(room(), settings)).notes().empty());
    settings.sky = NeutralSky::Off;
    CHECK(test::mean_of(test::render(bundle, settings)) == DVec3(0));
}

TEST_CASE("exposure is left alone unless the picture would be black or white") {
    const auto exposed = [](float radiance) {
        Image image({4, 4, {SampleType::F32, 3}});
        std::ranges::fill(image.samples<float>(), radiance);
        return static_cast<int>(to_display(image, readable_exposure(image, 1)).pixels[0]);
    };
    CHECK(exposed(0.214F) == 127);
    CHECK(exposed(0x1p-20F) == 188);
    CHECK(exposed(0x1p20F) == 188);
    CHECK(exposed(0) == 0);
}

TEST_CASE("denoising brings a noisy picture closer, and makes it unfit for merging", "[statistical]") {
    RenderSettings settings = test::small(48, 48, 512);
    const Picture converged = test::render(room(), settings);
    settings.samples = 2;
    settings.layers = true;
    Picture picture = test::render(room(), settings);
    const auto error = [&] {
        return unwrap(compare_images(picture.color().view(), converged.color().view())).relative_mse;
    };
    const double noisy = error();
    REQUIRE(denoise(picture));
    CHECK(error() < noisy / 2);
    CHECK_FALSE(from_exr(unwrap(to_exr(picture)), "clean.exr"));
}
