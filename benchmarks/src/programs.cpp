#include "programs.h"

#include <cstdlib>
#include <sstream>

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include "ludus/core/file.h"
#include "ludus/core/parallel.h"

namespace ludus::bench {
namespace {

constexpr unsigned kBounces = 8;

// Of assimp/postprocess.h.
constexpr unsigned kCalcTangentSpace = 0x1;
constexpr unsigned kJoinIdenticalVertices = 0x2;
constexpr unsigned kTriangulate = 0x8;

Path ours(const char* name) { return build_folder() / "bin" / name; }

Path find_on_path(const char* name) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const Path program = Path(folder) / name;
        if (is_regular_file(program) && access(program.c_str(), X_OK) == 0) return program;
    }
    return {};
}

Command assimp_import(const Path& source, unsigned steps) {
    const Path library = build_folder().parent_path() / "peers/lib/libassimp.so";
    return {exists(library) ? ours("ludus-assimp-driver") : Path(), {library, source, std::to_string(steps)}};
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
    return write_variant(scene, text, folder);
}

}  // namespace

Path build_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path(); }

Contender ludus_cook(const Path& source, const Path& work) {
    return {"Ludus", {ours("ludus-cook"), {"import", source, work / "cooked"}, work / "cooked"}};
}

Contender gltfpack(const Path& source, const Path& work) {
    const Path output = work / "packed.glb";
    return {"gltfpack", {find_on_path("gltfpack"), {"-i", source, "-o", output, "-noq", "-kv"}, output}};
}

Contender assimp(const Path& source) {
    return {"assimp", assimp_import(source, kJoinIdenticalVertices | kTriangulate)};
}

Contender rapidobj(const Path& source) { return {"rapidobj, parse only", {find_on_path("rapidobj-parse"), {source}}}; }

Contender stb_image(const Path& source) {
    constexpr const char* kLibrary = "libstb.so.0";
    Command command{dlopen(kLibrary, RTLD_LAZY) != nullptr ? ours("ludus-stb-driver") : Path(),
                    {kLibrary, std::to_string(thread_count())}};
    for (const Path& file : std::filesystem::directory_iterator(source.parent_path())) {
        if (file.extension() == ".png" || file.extension() == ".jpg") command.arguments.push_back(file);
    }
    return {"stb_image, decode only", command};
}

Contender ludus_tangents(const Path& mapped, const Path& plain, const Path& work) {
    return {"Ludus", ludus_cook(mapped, work).command, ludus_cook(plain, work).command};
}

Contender assimp_tangents(const Path& plain) {
    return {"assimp", assimp_import(plain, kCalcTangentSpace), assimp_import(plain, 0)};
}

Contender bundle_opener(std::string name, const char* mode, const Path& bundle) {
    return {std::move(name), {ours("ludus-open-driver"), {mode, bundle}}};
}

Contender ludus_first_pixel(const Path& scene, const Path& work) {
    return {"Ludus", ludus_renderer(scene, {1, 1}, work).command(1, 0)};
}

Contender pbrt_first_pixel(const Path& scene, const Path& work) {
    const Path output = work / "pbrt.exr";
    return {"pbrt-v4",
            {find_on_path("pbrt"), {"--quiet", "--spp", "1", "--pixel", "0,0", "--outfile", output, scene}, output}};
}

Path cook_bundle(const Path& source, const Path& work) {
    const Command cook = ludus_cook(source, work).command;
    run(cook);
    return cook.output / "scene.luscn";
}

bool has_gpu() { return std::filesystem::exists("/dev/nvidiactl"); }

Renderer ludus_renderer(const Path& bundle, Film film, const Path& work, Processor processor) {
    const Path program = ours("ludus-render");
    const Path output = work / "ludus.exr";
    const auto command = [=](unsigned samples, unsigned seed) {
        return Command{program,
                       {bundle, "-o", output, "--device", processor == Processor::Gpu ? "cuda" : "cpu", "--size",
                        fmt::format("{}x{}", film.width, film.height), "--filter", "box", "--max-depth",
                        std::to_string(kBounces), "--spp", std::to_string(samples), "--seed", std::to_string(seed)},
                       output};
    };
    return {"Ludus", program, bundle, command};
}

Renderer pbrt_renderer(const Path& scene, Film film, const Path& work) {
    const Path program = find_on_path("pbrt");
    const Path configured = configure_pbrt(scene, film, work / "pbrt");
    const Path output = work / "pbrt.exr";
    const auto command = [=](unsigned samples, unsigned seed) {
        return Command{program,
                       {"--quiet", "--spp", std::to_string(samples), "--seed", std::to_string(seed), "--outfile",
                        output, configured},
                       output};
    };
    return {"pbrt-v4", program, configured, command};
}

Renderer mitsuba_renderer(const Path& scene, Film film, const Path& work, Processor processor) {
    const Path program = find_on_path("mitsuba");
    const Path configured = scene.empty() ? scene : configure_mitsuba(scene, work / "mitsuba");
    const Path output = work / "mitsuba.exr";
    const auto command = [=](unsigned samples, unsigned seed) {
        const auto define = [](const char* name, unsigned value) { return fmt::format("-D{}={}", name, value); };
        // Mitsuba's depth counts a path's segments.
        return Command{program,
                       {"-m", processor == Processor::Gpu ? "cuda_ad_rgb" : "llvm_ad_rgb", define("resx", film.width),
                        define("resy", film.height), define("max_depth", kBounces + 1), define("spp", samples),
                        define("seed", seed), "-o", output, configured},
                       output};
    };
    return {"Mitsuba 3", program, configured, command};
}

}  // namespace ludus::bench
