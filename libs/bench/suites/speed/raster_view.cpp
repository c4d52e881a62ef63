// The editor's raster view without its window: from a bundle to its first frame, and then along an orbit.

#include <numbers>

#include "cases.h"
#include "ludus/bench/figures.h"
#include "ludus/viewport/navigation.h"
#include "ludus/viewport/offscreen.h"
#include "ludus/viewport/viewport.h"
#include "programs.h"
#include "scenes/subjects.h"

namespace ludus::bench::speed_suite {
namespace {

constexpr Check kSurface{"the middle of the first frame shows a surface"};
constexpr Check kFollows{"the picture changes as the camera moves"};

constexpr double kFirstFrameSeconds = 1;
constexpr double kFramesASecond = 60;

/// A frame counts once the GPU has finished it.
void show(Viewport& viewport, const ViewSettings& settings) {
    unwrap(viewport.draw(settings));
    viewport.present(settings.camera.exposure);
    Viewport::finish();
}

/// Swings to either side of the start view, so that a camera in a room stays in it.
void time_orbit(Run& run, Viewport& viewport, const ViewSettings& start) {
    const double swing = run.planted("still-camera") ? 0 : 0.1;
    const Bytes first = viewport.read_display();
    std::vector<double> rates(run.size("frames", 4U, 240U));
    for (std::size_t i = 0; i < rates.size(); ++i) {
        const double phase = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(rates.size());
        ViewSettings settings = start;
        if (swing > 0) orbit(settings.camera, Vec2(swing * std::sin(phase), 0));
        rates[i] = 1 / seconds_of([&] { show(viewport, settings); });
    }
    run.require(kFollows, viewport.read_display() != first);
    run.measure({"frames a second", "", Better::Higher, kFramesASecond}, rates);
}

void measure(Run& run, const Subject& subject) {
    const Path file = cook_once(ludus_cook(run, subject.open(run).pbrt));
    const unsigned height = run.size("height", 54U, 1080U);
    ViewSettings settings{.size = {height * 16 / 9, height}};
    OffscreenContext context;
    std::optional<Bundle> bundle;
    std::optional<Viewport> viewport;
    const double seconds = seconds_of([&] {
        bundle = unwrap(Bundle::open(file));
        context = unwrap(open_offscreen_context());
        viewport = unwrap(Viewport::create());
        unwrap(viewport->set_scene(source_of(*bundle)));
        settings.camera = bundle->tables().cameras[bundle->tables().info.camera];
        show(*viewport, settings);
    });
    run.backend("OpenGL on " + Viewport::device());
    run.measure({"from the bundle to its first frame", "s", Better::Lower, kFirstFrameSeconds}, seconds);
    run.picture("The first frame", {{settings.size.x, height, {SampleType::U8, 3}}, viewport->read_display()});

    const std::optional<DVec3> middle = viewport->pick(settings.size / 2U).value_or(Pick{}).position;
    run.require(kSurface, middle.has_value());
    pivot_at(settings.camera, middle.value_or(settings.camera.target));
    show(*viewport, settings);
    time_orbit(run, *viewport, settings);
}

Case case_of(const Subject& subject) {
    return {
        .id = "speed/raster-" + subject.name,
        .contract = "The raster view shows a cooked scene and follows the camera. Its frames are timed through EGL.",
        .inputs = subject.inputs,
        .workload = "240 frames of 1920 × 1080 pixels",
        .needs = subject.needs,
        .checks = {kSurface, kFollows},
        .faults = {{"still-camera", {kFollows}}},
        .limitations =
            {"The first frame is timed once, and includes compiling the shaders unless the driver has them."},
        .scene = [=](Run& run) { return subject.open(run).pbrt; },
        .run = [=](Run& run) { measure(run, subject); },
    };
}

}  // namespace

std::vector<Case> raster_view() { return {case_of(classroom()), case_of(kitchen())}; }

}  // namespace ludus::bench::speed_suite
