#include <cmath>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/project/session.h"
#include "ludus/render/renderer.h"
#include "ludus/scene/animation/posed_scene.h"
#include "outputs.h"
#include "ranks.h"

namespace ludus::app {
namespace {

bool is_bundle(const std::filesystem::path& path) {
    if (is_directory(path)) return false;
    const InputFile file(path);
    Bytes prefix(std::min<std::uint64_t>(file.size(), 64));
    file.read(0, prefix);
    return path.extension() == ".luscn" || Bundle::recognises(prefix);
}

Bundle assemble_world(const RenderCommand& command) {
    if (!command.cook.environment.empty()) {
        fail(code::kInvalidArgument, {command.scene.string()},
             "is a World; give --environment to `ludus-world reimport`");
    }
    const project::Session session = unwrap(project::Session::open(command.scene));
    print(session.problems());
    const world::Assembly& scene = session.document().scene();
    if (scene.tables().placements.empty())
        fail(code::kNoGeometry, {command.scene.string()}, "the World places no triangle");
    Progress progress(terminal_progress());
    return unwrap(world::to_bundle(scene, progress));
}

Bundle open_scene(const RenderCommand& command) {
    if (project::Session::recognises(command.scene)) return assemble_world(command);
    const std::filesystem::path cooked = command.scene / kBundleFile;
    const std::filesystem::path& path = exists(cooked) ? cooked : command.scene;
    if (is_bundle(path)) {
        if (!command.cook.environment.empty()) {
            fail(code::kInvalidArgument, {path.string()}, "is cooked already; give --environment to ludus-cook");
        }
        return unwrap(Bundle::open(path));
    }
    CookedScene scene = [&] {
        Progress progress(terminal_progress());
        return unwrap(cook_to_memory(path, command.cook, progress));
    }();
    fmt::print(stderr, "{}", summarize(scene.report));
    print(scene.report.diagnostics);
    return scene.bundle;
}

Bundle posed(const Bundle& bundle, const PoseOptions& options) {
    if (!options.seconds && options.clips.empty()) return bundle;
    const double seconds = options.seconds.value_or(0);
    if (std::isnan(seconds)) fail(code::kInvalidArgument, {}, "--time must be a number of seconds");
    const animation::Rig rig = animation::rig_of(bundle);
    const std::vector<Index> clips = unwrap(choose_clips(rig, options.clips));
    if (clips.empty()) {
        tell("The scene has no clips, and is the same at any --time.");
        return bundle;
    }
    const animation::Clip& first = rig.clips[clips.front()];
    tell(fmt::format("Posed at {} s of clip {} \"{}\", which lasts {:.4g} s{}.", seconds, clips.front(),
                     printable(rig.text(first.name)), first.duration,
                     clips.size() > 1 ? fmt::format(", and of {} more", clips.size() - 1) : ""));
    const animation::Pose pose =
        pose_at(rig, clips, seconds, options.loop ? animation::Ending::Loop : animation::Ending::Hold);
    Progress progress(terminal_progress());
    return unwrap(to_bundle(unwrap(pose_scene(content_of(bundle), rig, pose)), {}, progress));
}

Camera choose_camera(const SceneTables& tables, const std::string& name) {
    if (name.empty()) return tables.cameras[tables.info.camera];
    if (name == "framed") return frame_bounds(tables.info.bounds);
    for (std::size_t i = 0; i < tables.cameras.size(); ++i) {
        if (tables.text(tables.cameras[i].name) == name || std::to_string(i) == name) return tables.cameras[i];
    }
    fail(code::kInvalidArgument, {},
         fmt::format("the scene has no camera \"{}\"; it has {}, numbered from 0", name, tables.cameras.size()));
}

Camera adjust(Camera camera, const CameraOptions& options) {
    camera.eye = options.eye.value_or(camera.eye);
    camera.target = options.target.value_or(camera.target);
    camera.up = options.up.value_or(options.eye || options.target ? DVec3(0, 1, 0) : camera.up);
    if (length(cross(camera.up, camera.target - camera.eye)) == 0 && !options.up) camera.up = {0, 0, -1};
    if (options.fov) {
        camera.projection = Projection::Perspective;
        camera.vertical_fov_degrees = *options.fov;
    }
    return camera;
}

RenderStatus run_with_bar(Renderer& renderer) {
    const Progress::Observer bar = terminal_progress();
    return unwrap(renderer.run([&](const RenderStatus& status) { return bar("rendering", status.fraction); }));
}

std::string describe(const Picture& picture, const RenderStatus& status, const std::string& device) {
    const ImageShape& shape = picture.color().shape;
    const double paths = static_cast<double>(shape.pixel_count()) * status.samples;
    const double rate = status.samples > 0 ? 1e-6 / status.seconds : 0;
    std::string line = fmt::format(
        "{} {}x{} with {} sample{} a pixel on {} in {:.3f} s ({:.3f} M samples/s, {:.1f} M rays/s)",
        interrupted() ? "Interrupted after rendering" : "Rendered", shape.width, shape.height, status.samples,
        status.samples == 1 ? "" : "s", device, status.seconds, paths * rate, static_cast<double>(status.rays) * rate);
    if (picture.sample_count() != status.samples) line += fmt::format("; {} samples in all", picture.sample_count());
    if (picture.layers.contains(Layer::Variance))
        line += fmt::format("; estimated error {:.4f}", picture.estimated_error());
    return line + ".";
}

Picture render(const Bundle& bundle, const RenderSettings& settings) {
    Renderer renderer = unwrap(Renderer::create(bundle, settings));
    for (const std::string& note : renderer.notes()) tell(note);
    const RenderStatus status = run_with_bar(renderer);
    Picture picture = unwrap(renderer.picture());
    tell(describe(picture, status, renderer.device()));
    return picture;
}

}  // namespace

int run(const RenderCommand& command) {
    const Ranks ranks = Ranks::join();
    std::optional<Outputs> outputs;
    if (ranks.own == 0) outputs.emplace(command.output);
    const Bundle bundle = posed(open_scene(command), command.pose);
    RenderSettings settings = ranks.share(command.settings);
    settings.camera = adjust(choose_camera(bundle.tables(), command.camera.name), command.camera);
    settings.layers = settings.layers || command.output.denoise;
    Picture picture = render(bundle, settings);
    ranks.gather(picture);
    if (outputs) outputs->write(std::move(picture));
    return kDone;
}

}  // namespace ludus::app
