// Times the raster view without a display: from the start of main() to the first frame, and then along an orbit.

#include <algorithm>
#include <chrono>
#include <numbers>

#include <fmt/format.h>

#include "ludus/app/command_line.h"
#include "ludus/image/encode.h"
#include "ludus/viewport/navigation.h"
#include "ludus/viewport/offscreen.h"
#include "ludus/viewport/viewport.h"

namespace {

using namespace ludus;

struct Options {
    std::string bundle;
    std::string picture;
    std::array<std::uint32_t, 2> size{1920, 1080};
    std::size_t frames = 240;
};

class Stopwatch {
public:
    /// Milliseconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// A frame counts once the GPU has finished it.
FrameStats show(Viewport& viewport, const ViewSettings& settings) {
    const FrameStats stats = unwrap(viewport.draw(settings));
    viewport.present(settings.camera.exposure);
    Viewport::finish();
    return stats;
}

void save_picture(Viewport& viewport, ViewSettings settings, const std::string& path) {
    for (settings.sample = 0; settings.sample < 4; ++settings.sample) show(viewport, settings);
    const Bytes pixels = viewport.read_display();
    write_file(path, unwrap(encode_png({{settings.size.x, settings.size.y, {SampleType::U8, 3}}, pixels})));
}

/// Swings to either side of the start view, so that a camera in a room stays in it.
void time_orbit(Viewport& viewport, ViewSettings settings, std::size_t frames) {
    constexpr double kSwing = 0.1;
    if (const auto pick = viewport.pick(settings.size / 2U); pick && pick->position) {
        pivot_at(settings.camera, *pick->position);
    }
    const Camera start = settings.camera;
    std::vector<double> times;
    for (Stopwatch watch; times.size() < frames; times.push_back(watch.lap())) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(times.size()) / static_cast<double>(frames);
        settings.camera = start;
        orbit(settings.camera, Vec2(kSwing * std::sin(phase), 0));
        show(viewport, settings);
    }
    std::ranges::sort(times);
    const auto at = [&](std::size_t percent) { return times[(times.size() - 1) * percent / 100]; };
    app::print_result(
        fmt::format("orbit        {} frames at {}x{}: least {:.2f}, median {:.2f}, 95% {:.2f}, 99% {:.2f}, most {:.2f} "
                    "ms ({:.0f} a second)\n",
                    frames, settings.size.x, settings.size.y, at(0), at(50), at(95), at(99), at(100), 1000 / at(50)));
}

int run(const Options& options, Stopwatch watch) {
    const Bundle bundle = unwrap(Bundle::open(options.bundle));
    const double open = watch.lap();
    const OffscreenContext context = unwrap(open_offscreen_context());
    const double driver = watch.lap();
    Viewport viewport = unwrap(Viewport::create());
    const double shaders = watch.lap();
    unwrap(viewport.set_scene(source_of(bundle)));
    const double upload = watch.lap();
    const SceneTables& tables = bundle.tables();
    const ViewSettings settings{tables.cameras[tables.info.camera], {options.size[0], options.size[1]}};
    const FrameStats stats = show(viewport, settings);
    const double draw = watch.lap();

    app::print_result(
        fmt::format("device       {}\nin view      {} of {} triangles, {} instances, {} draw calls\n"
                    "first frame  {:.0f} ms: bundle {:.0f}, context {:.0f}, shaders {:.0f}, upload {:.0f}, shadows and "
                    "frame {:.0f}\n",
                    Viewport::device(), stats.triangles, tables.info.placed_triangles, stats.instances,
                    stats.draw_calls, open + driver + shaders + upload + draw, open, driver, shaders, upload, draw));
    time_orbit(viewport, settings, options.frames);
    if (!options.picture.empty()) save_picture(viewport, settings, options.picture);
    return app::kDone;
}

}  // namespace

int main(int argc, char** argv) {
    const Stopwatch watch;
    Options options;
    CLI::App program("Times the raster view of a bundle through EGL.", "ludus-viewport-benchmark");
    program.add_option("BUNDLE", options.bundle)->required();
    program.add_option("OUT.png", options.picture, "Where to save the start view");
    program.add_option("--size", options.size, "WxH")->delimiter('x');
    program.add_option("--frames", options.frames)->check(CLI::Range(1, 100'000));
    return app::run_program(program, argc, argv, [&] { return run(options, watch); });
}
