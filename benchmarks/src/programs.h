#pragma once

// How each program, ours or a peer, is found and asked for the same work.

#include <functional>
#include <optional>
#include <string>

#include "measure.h"

namespace ludus::bench {

/// A program in a case. Where it is not installed, its command has no program.
struct Contender {
    std::string name;
    Command command;
    /// If given, the same run without the step that is being measured. Its times are subtracted.
    std::optional<Command> baseline;
};

/// The folder of the preset that this program was built in.
[[nodiscard]] Path build_folder();

/// Each writes into `work`.
[[nodiscard]] Contender ludus_cook(const Path& source, const Path& work);
[[nodiscard]] Contender gltfpack(const Path& source, const Path& work);
[[nodiscard]] Contender assimp(const Path& source);
[[nodiscard]] Contender rapidobj(const Path& source);

/// Decodes the images of the source's folder, on as many threads as a cook has.
[[nodiscard]] Contender stb_image(const Path& source);

/// Each generates the tangents of a mesh, which `mapped` has with a normal map and `plain` without.
[[nodiscard]] Contender ludus_tangents(const Path& mapped, const Path& plain, const Path& work);
[[nodiscard]] Contender assimp_tangents(const Path& plain);

/// `mode` is one of drivers/open.cpp.
[[nodiscard]] Contender bundle_opener(std::string name, const char* mode, const Path& bundle);

/// Each loads a scene, builds what tracing needs, and traces one sample.
[[nodiscard]] Contender ludus_first_pixel(const Path& scene, const Path& work);
[[nodiscard]] Contender pbrt_first_pixel(const Path& scene, const Path& work);

/// Cooks, untimed, and returns the bundle.
[[nodiscard]] Path cook_bundle(const Path& source, const Path& work);

struct Film {
    unsigned width = 0;
    unsigned height = 0;
};

enum class Processor : std::uint8_t { Cpu, Gpu };

[[nodiscard]] bool has_gpu();

/// A renderer that is set to one scene and film, with a box filter and paths of eight bounces.
struct Renderer {
    std::string name;
    Path program;  ///< Empty where it is not installed.
    Path scene;    ///< Empty where there is none in its format.
    std::function<Command(unsigned samples, unsigned seed)> command;
};

[[nodiscard]] Renderer ludus_renderer(const Path& bundle, Film film, const Path& work,
                                      Processor processor = Processor::Cpu);
[[nodiscard]] Renderer pbrt_renderer(const Path& scene, Film film, const Path& work);
/// The scene takes its settings from $resx, $resy, $spp and $max_depth, as Benedikt Bitterli's do.
[[nodiscard]] Renderer mitsuba_renderer(const Path& scene, Film film, const Path& work,
                                        Processor processor = Processor::Cpu);

}  // namespace ludus::bench
