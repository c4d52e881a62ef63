// These need a GPU. CTest runs them as a test of their own, which is skipped where there is none.

#include <catch2/catch_test_macros.hpp>

#include "rendering.h"
#include "scenes.h"

using namespace ludus;

namespace {

RenderSettings on_gpu(RenderSettings settings) {
    settings.device = Device::Cuda;
    return settings;
}

std::optional<Diagnostic> why_no_gpu() {
    const auto renderer =
        Renderer::create(test::cook_file(test::scene_path("cornell_box/cornell-box")), on_gpu(test::small(1, 1, 1)));
    return renderer || renderer.error().code != code::kDeviceUnavailable ? std::nullopt
                                                                         : std::optional(renderer.error());
}

std::vector<std::filesystem::path> all_scenes() {
    std::vector<std::filesystem::path> scenes;
    for (const auto& root : {test::scene_path("any").parent_path(), std::filesystem::path("tests/parity")}) {
        for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
            if (file.path().extension() == ".json" || file.path().extension() == ".pbrt") scenes.push_back(file.path());
        }
    }
    return scenes;
}

}  // namespace

TEST_CASE("the GPU and the CPU agree within their standard errors", "[.gpu]") {
    if (const auto reason = why_no_gpu()) SKIP(reason->message);
    const auto deviation = [](const Bundle& bundle, transport::Estimator estimator) {
        RenderSettings settings = test::small(48, 32, 512);
        settings.layers = true;
        settings.estimator = estimator;
        const Picture cpu = test::render(bundle, settings);
        settings.seed = 1;
        return test::largest_deviation(cpu, test::render(bundle, on_gpu(settings)));
    };
    REQUIRE(all_scenes().size() >= 26);
    for (const std::filesystem::path& scene : all_scenes()) {
        INFO(scene);
        CHECK(deviation(test::cook_file(scene), transport::Estimator::Mis) < 5);
    }
    CHECK(deviation(test::cook_text(test::instanced_scene()), transport::Estimator::Mis) < 5);
    CHECK(deviation(test::cook_file(test::scene_path("many_lights/many-emitter-room")),
                    transport::Estimator::Resampled) < 5);
}

TEST_CASE("on the GPU a seed repeats exactly, and gives the CPU's layers", "[.gpu]") {
    if (const auto reason = why_no_gpu()) SKIP(reason->message);
    const Bundle bundle = test::cook_text(test::instanced_scene());
    RenderSettings settings = test::small(200, 120, 16);
    settings.layers = true;
    const Picture first = test::render(bundle, on_gpu(settings));
    CHECK(test::render(bundle, on_gpu(settings)).color().pixels == first.color().pixels);
    const Picture cpu = test::render(bundle, settings);
    for (const Layer layer : {Layer::Albedo, Layer::Normal}) {
        double sum = 0;
        for (std::size_t i = 0; i < test::pixels_of(cpu).size(); ++i)
            sum += distance(test::pixels_of(cpu, layer)[i], test::pixels_of(first, layer)[i]);
        CHECK(sum / static_cast<double>(test::pixels_of(cpu).size()) < 1e-3);
    }
}

TEST_CASE("a scene that does not fit the GPU is refused with both sizes, or goes to the CPU", "[.gpu]") {
    if (const auto reason = why_no_gpu()) SKIP(reason->message);
    const Bundle bundle = test::cook_file(test::scene_path("line_sampling/large-line-grid"));
    RenderSettings settings = on_gpu(test::small(8, 8, 1));
    settings.gpu_bytes = 2U << 20U;
    const std::string message = Renderer::create(bundle, settings).error().message;
    CHECK(message.starts_with("the scene needs "));
    CHECK(message.ends_with("has 2 MiB to give"));
    settings.device = Device::Auto;
    const Renderer renderer = unwrap(Renderer::create(bundle, settings));
    CHECK(renderer.device().contains("CPU"));
    CHECK(renderer.notes().at(0).contains(message));
}

TEST_CASE("the device is the GPU exactly where there is one") {
    RenderSettings settings = test::small(1, 1, 1);
    settings.device = Device::Auto;
    const Renderer renderer =
        unwrap(Renderer::create(test::cook_file(test::scene_path("cornell_box/cornell-box")), settings));
    CHECK(renderer.device().contains("CPU") == why_no_gpu().has_value());
}
