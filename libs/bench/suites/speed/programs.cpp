#include "programs.h"

#include <numeric>

#include <fmt/format.h>

#include "ludus/cook/cook.h"
#include "ludus/core/parallel.h"

namespace ludus::bench::speed_suite {
namespace {

constexpr double kMostSeconds = 900;

Command command(const std::string& program, std::vector<std::string> arguments) {
    return {find_program(program).value_or(program), std::move(arguments), {}, kMostSeconds};
}

/// A peer says little of its version, so the evidence has the digest of its file.
Command peer_command(Run& run, const std::string& program, std::vector<std::string> arguments) {
    if (const auto file = run.quick() ? std::nullopt : find_program(program)) run.input(program, *file);
    return command(program, std::move(arguments));
}

std::string read_text(const Path& file) { return std::string(as_text(InputFile(file).read_all())); }

// Writes a changed scene into `folder`, among links to the original's neighbours, so that its references still hold.
Path write_variant(const Path& original, const std::string& text, const Path& folder) {
    create_directories(folder);
    for (const Path& neighbour : std::filesystem::directory_iterator(original.parent_path())) {
        if (neighbour != original) create_symlink(neighbour, folder / neighbour.filename());
    }
    write_file(folder / original.filename(), bytes_of(text));
    return folder / original.filename();
}

std::size_t find_in_scene(const std::string& text, std::string_view wanted, const Path& scene) {
    const std::size_t at = text.find(wanted);
    if (at == std::string::npos) fail(code::kMalformedInput, {scene}, fmt::format("lacks {:?}", wanted));
    return at;
}

// pbrt has no options for these, but a later statement replaces an earlier one.
Path configure_pbrt(const Path& scene, Film film, const Path& folder) {
    std::string text = read_text(scene);
    text.insert(find_in_scene(text, "\nWorldBegin", scene), fmt::format(R"(
Film "rgb" "integer xresolution" {} "integer yresolution" {} "bool savefp16" false
PixelFilter "box"
Sampler "zsobol"
Integrator "path" "integer maxdepth" {})",
                                                                        film.width, film.height, kBounces));
    return write_variant(scene, text, folder);
}

Path configure_mitsuba(const Path& scene, const Path& folder) {
    std::string text = read_text(scene);
    const std::size_t filter = find_in_scene(text, "<rfilter", scene);
    text.replace(filter, text.find("/>", filter) - filter,
                 R"(<string name="component_format" value="float32"/><rfilter type="box")");
    text.insert(find_in_scene(text, "</sampler>", scene), R"(<integer name="seed" value="$seed"/>)");
    // Its field of view is horizontal and ours vertical, so a square scene on a wide film would show another picture.
    const auto default_of = [&](std::string_view name) {
        const std::size_t value = text.find("value", find_in_scene(text, fmt::format("{:?}", name), scene));
        return text.substr(value, text.find('>', value) - value);
    };
    if (!text.contains("fov_axis") && default_of("resx") == default_of("resy"))
        text.insert(find_in_scene(text, "</sensor>", scene), R"(<string name="fov_axis" value="y"/>)");
    return write_variant(scene, text, folder);
}

}  // namespace

Exit Program::run() const {
    remove_all(output);
    return execute(command);
}

Program Program::with(std::initializer_list<std::string> more_arguments) const {
    Program longer = *this;
    longer.command.arguments.insert(longer.command.arguments.end(), more_arguments);
    return longer;
}

Path source_folder(Run& run) {
    create_directories(run.work() / "source");
    return run.work() / "source";
}

Program ludus_cook(Run& run, const Path& source) {
    const Path output = run.work() / "cooked";
    return {"Ludus", command("ludus-cook", {"import", source, output}), output};
}

Path cook_once(const Program& cook) {
    cook.run();
    return cook.output / kBundleFile;
}

double mib_of(const Bundle& bundle) { return static_cast<double>(bundle.bytes().size()) / kMebibyte; }
double allowed_mib(const Bundle& bundle) { return 1.5 * mib_of(bundle) + 64; }

Program assimp(const Path& source, unsigned steps) {
    return {"assimp 6", command("ludus-assimp-driver", {"libassimp.so.6", source, std::to_string(steps)}), {}, true};
}

Program gltfpack(Run& run, const Path& source) {
    const Path output = run.work() / "packed.glb";
    return {"gltfpack", peer_command(run, "gltfpack", {"-i", source, "-o", output, "-noq", "-kv"}), output, true};
}

Program rapidobj(Run& run, const Path& source) {
    return {"rapidobj", peer_command(run, "rapidobj-parse", {source}), {}, true};
}

Program stb_image(std::span<const Path> images) {
    std::vector<std::string> arguments{"libstb.so.0", std::to_string(thread_count())};
    arguments.insert(arguments.end(), images.begin(), images.end());
    return {"stb_image", command("ludus-stb-driver", std::move(arguments)), {}, true};
}

Program bundle_opener(std::string name, const char* mode, const Path& bundle) {
    return {std::move(name), command("ludus-open-driver", {mode, bundle})};
}

Renderer ludus_renderer(Run& run, const Path& scene, Film film, Processor processor, unsigned bounces) {
    const Path output = run.work() / "ludus.exr";
    const Program program{
        "Ludus",
        command("ludus-render",
                {scene, "-o", output, "--filter=box", "--device", processor == Processor::Gpu ? "cuda" : "cpu",
                 fmt::format("--size={}x{}", film.width, film.height), fmt::format("--max-depth={}", bounces)}),
        output};
    return [=](unsigned samples, std::uint64_t seed) {
        return program.with({"--spp", std::to_string(samples), "--seed", std::to_string(seed)});
    };
}

Renderer pbrt_renderer(Run& run, const Path& scene, Film film) {
    const Path output = run.work() / "pbrt.exr";
    const Path configured = configure_pbrt(scene, film, run.work() / "pbrt");
    const Program program{"pbrt-v4", peer_command(run, "pbrt", {"--quiet", "--outfile", output}), output, true};
    return [=](unsigned samples, std::uint64_t seed) {
        return program.with({"--spp", std::to_string(samples), "--seed", std::to_string(seed), configured});
    };
}

Renderer mitsuba_renderer(Run& run, const Path& scene, Film film, Processor processor) {
    const Path output = run.work() / "mitsuba.exr";
    const Path configured = configure_mitsuba(scene, run.work() / "mitsuba");
    const auto define = [](const char* name, std::uint64_t value) { return fmt::format("-D{}={}", name, value); };
    // Mitsuba's depth counts a path's segments.
    const Program program{
        "Mitsuba 3",
        peer_command(run, "mitsuba",
                     {"-m", processor == Processor::Gpu ? "cuda_ad_rgb" : "llvm_ad_rgb", "-o", output,
                      define("resx", film.width), define("resy", film.height), define("max_depth", kBounces + 1)}),
        output, true};
    return [=](unsigned samples, std::uint64_t seed) {
        return program.with({define("spp", samples), define("seed", seed), configured});
    };
}

Program pbrt_first_pixel(Run& run, const Path& scene) {
    const Path output = run.work() / "pbrt.exr";
    return {"pbrt-v4",
            peer_command(run, "pbrt", {"--quiet", "--spp", "1", "--pixel", "0,0", "--outfile", output, scene}), output,
            true};
}

Image picture_from(const Program& renderer) {
    renderer.run();
    return read_picture(renderer.output);
}

double mean_of(const Image& picture) {
    const std::span<const float> values = picture.view().samples<float>();
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace ludus::bench::speed_suite
