#include <map>

#include "ludus/app/command_line.h"
#include "ludus/app/threads.h"
#include "ludus/app/vector_option.h"
#include "outputs.h"

namespace ludus::app {
namespace {

using transport::Estimator;
using transport::PixelFilter;

constexpr const char* kExamples = R"(Examples:
  ludus-render scene.gltf -o view.png                      cook in memory and render
  ludus-render out/scene.luscn -o truth.exr --spp 4096 --layers
  ludus-render scene.pbrt -o quick.png --seconds 5 --denoise
  ludus-render fox.glb -o stride.png --clip Run --time 0.4
  ludus-render compare engine.png truth.exr --max-nrmse 0.05
  ludus-render scene.luscn -o part3.exr --spp 8192 --shard 3/16
  ludus-render merge part*.exr -o whole.exr

Ctrl-C writes the samples so far. Exit status: 0 done, 1 bad input or a failed comparison, 2 wrong usage.)";

template <class Value>
void add_choice(CLI::App& command, const char* name, Value& value, const std::map<std::string, Value>& choices,
                const char* help) {
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const auto& choice : choices) names.push_back(choice.first);
    command
        .add_option_function<std::string>(
            name, [&value, choices](const std::string& text) { value = choices.at(text); }, help)
        ->check(CLI::IsMember(names))
        ->option_text(CLI::detail::join(names, "|"));
}

void add_output(CLI::App& command, OutputOptions& output) {
    command.add_option("-o,--output", output.paths, "A .png, .exr or .pfm file; may be repeated")
        ->allow_extra_args(false)
        ->check([](const std::string& path) { return format_of(path) ? "" : "must end in .png, .exr or .pfm"; })
        ->type_name("FILE");
    command
        .add_option("--exposure", output.exposure_stops, "Of a PNG, in stops (default: 0, unless that is unreadable)")
        ->check(CLI::Range(-100.0F, 100.0F).description(""))
        ->type_name("EV");
    command.add_flag("--denoise", output.denoise, "Filter with Open Image Denoise, which biases the picture");
}

void add_sampling(CLI::App& program, RenderSettings& settings) {
    program.add_option("--spp", settings.samples, "Samples for each pixel (default: 64)")->type_name("N");
    program.add_option("--seconds", settings.seconds, "Stop after this long")->type_name("S");
    program.add_option("--target-error", settings.target_error, "Stop at this relative RMS error, such as 0.02")
        ->type_name("E");
    program.add_option("--max-depth", settings.max_depth, "Bounces, as pbrt counts them (default: the scene's, or 16)")
        ->type_name("N");
    program.add_option("--seed", settings.seed, "The same seed gives the same picture (default: 0)")->type_name("N");
    add_choice(program, "--filter", settings.filter, {{"box", PixelFilter::Box}, {"gaussian", PixelFilter::Gaussian}},
               "The pixel filter (default: gaussian)");
    add_choice(program, "--estimator", settings.estimator,
               {{"bsdf", Estimator::Bsdf},
                {"light", Estimator::Light},
                {"mis", Estimator::Mis},
                {"projected", Estimator::Projected},
                {"resampled", Estimator::Resampled}},
               "Of direct light (default: mis)");
    program.add_flag("--layers", settings.layers, "Add albedo, normal, depth and variance to an EXR");
}

void add_view(CLI::App& program, RenderCommand& command) {
    CameraOptions& camera = command.camera;
    add_vector<glm::uvec2>(
        program, "--size", 'x', "WxH", [&](const glm::uvec2& size) { command.settings.size = size; },
        "In pixels (default: the scene's)");
    program.add_option("--camera", camera.name, "One of the scene's cameras, by name or number, or `framed`")
        ->type_name("NAME");
    add_vector<DVec3>(
        program, "--eye", ',', "X,Y,Z", [&](const DVec3& v) { camera.eye = v; }, "Where the camera stands");
    add_vector<DVec3>(
        program, "--target", ',', "X,Y,Z", [&](const DVec3& v) { camera.target = v; }, "What it looks at");
    add_vector<DVec3>(program, "--up", ',', "X,Y,Z", [&](const DVec3& v) { camera.up = v; }, "Its up");
    program.add_option("--fov", camera.fov, "Its vertical field of view")->type_name("DEGREES");
    add_choice(program, "--sky", command.settings.sky,
               {{"auto", NeutralSky::Auto}, {"on", NeutralSky::On}, {"off", NeutralSky::Off}},
               "Add a neutral sky (default: auto, if there is no light)");
    program.add_option("--environment", command.cook.environment, "For a source file: as in ludus-cook")
        ->type_name("FILE");
    program.add_option("--root", command.cook.root, "For a source file: as in ludus-cook")->type_name("DIR");
}

void add_pose(CLI::App& program, PoseOptions& pose) {
    constexpr double kLongest = 1e9;
    CLI::Option* time = program.add_option("--time", pose.seconds, "Pose the scene at this second of its animation")
                            ->check(CLI::Range(-kLongest, kLongest).description(""))
                            ->type_name("T");
    program.add_option("--clip", pose.clips, "By name or number; may be repeated (default: the first for each thing)")
        ->allow_extra_args(false)
        ->type_name("NAME");
    program.add_flag("--loop", pose.loop, "Repeat a clip after its end, instead of holding its last pose")->needs(time);
}

void add_machines(CLI::App& program, RenderSettings& settings, std::optional<std::size_t>& threads) {
    add_choice(program, "--device", settings.device,
               {{"auto", Device::Auto}, {"cpu", Device::Cpu}, {"cuda", Device::Cuda}},
               "Where to render (default: auto, the GPU if there is one)");
    program
        .add_option_function<std::uint32_t>(
            "--gpu-memory", [&](std::uint64_t mib) { settings.gpu_bytes = mib << 20U; },
            "The most GPU memory to take (default: what is free)")
        ->type_name("MIB");
    program.add_option("--threads", threads, "CPU threads (default: all cores)")
        ->check(CLI::Range(std::size_t{1}, kMaxThreads).description(""))
        ->type_name("N");
    add_vector<glm::uvec2>(
        program, "--shard", '/', "I/N", [&](const glm::uvec2& v) { settings.shard = {v.x, v.y}; },
        "Take the Ith of N ranges of the samples, from 0, for `merge`");
    program.add_option("--checkpoint", settings.checkpoint, "Keep the samples in this EXR, and resume from it")
        ->type_name("FILE");
    program.add_option("--checkpoint-seconds", settings.checkpoint_seconds, "How often (default: 60)")->type_name("S");
}

CLI::App* add_compare(CLI::App& program, CompareCommand& compare) {
    CLI::App* command = program.add_subcommand("compare", "Measure a picture against a reference");
    command->add_option("IMAGE", compare.image, "In any format that Ludus reads")->required()->type_name("");
    command->add_option("REFERENCE", compare.reference)->required()->type_name("");
    command->add_option("-o,--error-map", compare.error_map, "A PNG (default: error-map.png)")->type_name("FILE");
    command->add_option("--max-mse", compare.most_mse, "Fail above this")->type_name("X");
    command->add_option("--max-relative-mse", compare.most_relative_mse, "Fail above this")->type_name("X");
    command->add_option("--max-nrmse", compare.most_nrmse, "Fail above this")->type_name("X");
    command->add_option("--max-mean-error", compare.most_mean_error, "Fail if the mean ratio is further from 1")
        ->type_name("X");
    return command;
}

CLI::App* add_merge(CLI::App& program, MergeCommand& merge) {
    CLI::App* command = program.add_subcommand("merge", "Join the EXR files of a render's shards");
    command->add_option("SHARD", merge.shards)->required()->type_name("");
    add_output(*command, merge.output);
    command->get_option("-o")->required();
    return command;
}

void check_usage(const RenderCommand& command) {
    if (command.scene.empty()) throw CLI::RequiredError("SCENE");
    if (command.output.paths.empty()) throw CLI::RequiredError("-o OUT.png");
    const bool has_exr = std::ranges::contains(command.output.paths, PictureFormat::Exr, format_of);
    if (command.settings.shard.count > 1 && (!has_exr || command.output.denoise)) {
        throw CLI::ValidationError("--shard", "needs an .exr output without --denoise, so that it can be merged");
    }
    if (command.settings.layers && !has_exr) throw CLI::ValidationError("--layers", "needs an .exr output");
}

}  // namespace
}  // namespace ludus::app

// NOLINTNEXTLINE(bugprone-exception-escape): declaring options throws only for a mistake in this file.
int main(int argc, char** argv) {
    using namespace ludus;
    app::RenderCommand render;
    app::CompareCommand compare;
    app::MergeCommand merge;
    std::optional<std::size_t> threads;
    CLI::App program("Path-traces a scene into a reference picture.", "ludus-render");
    program
        .add_option("SCENE", render.scene,
                    "A bundle, its folder, a World, a project, or any scene that ludus-cook imports")
        ->type_name("");
    app::add_output(program, render.output);
    app::add_sampling(program, render.settings);
    app::add_view(program, render);
    app::add_pose(program, render.pose);
    app::add_machines(program, render.settings, threads);
    const CLI::App* comparing = app::add_compare(program, compare);
    const CLI::App* merging = app::add_merge(program, merge);
    program.require_subcommand(0, 1)->footer(app::kExamples);
    return app::run_program(program, argc, argv, [&] {
        if (comparing->parsed()) return app::run(compare);
        if (merging->parsed()) return app::run(merge);
        app::check_usage(render);
        return app::run_with_threads(threads, [&] { return app::run(render); });
    });
}
