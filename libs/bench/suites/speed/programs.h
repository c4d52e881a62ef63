#pragma once

// How each program, ours or a peer, is asked for the same work. Each writes into the run's work folder.

#include "ludus/bench/read_picture.h"
#include "ludus/bench/run.h"
#include "ludus/core/process.h"
#include "ludus/scene/bundle.h"

namespace ludus::bench::speed_suite {

struct Program {
    std::string name;
    Command command;
    Path output;  ///< Removed before each run, so that a program cannot find its work done.
    bool is_peer = false;

    /// Throws unless it exits with status 0.
    Exit run() const;
    [[nodiscard]] Program with(std::initializer_list<std::string> more_arguments) const;
};

/// The folder for a case's generated files.
[[nodiscard]] Path source_folder(Run& run);

[[nodiscard]] Program ludus_cook(Run& run, const Path& source);
/// Runs a cook, untimed, and gives the path of its bundle.
[[nodiscard]] Path cook_once(const Program& cook);
[[nodiscard]] double mib_of(const Bundle& bundle);
/// What a cook may take at its peak: half as much again as its bundle, and 64 MiB.
[[nodiscard]] double allowed_mib(const Bundle& bundle);

// Of assimp/postprocess.h.
inline constexpr unsigned kCalcTangentSpace = 0x1;
inline constexpr unsigned kJoinIdenticalVertices = 0x2;
inline constexpr unsigned kTriangulate = 0x8;

[[nodiscard]] Program assimp(const Path& source, unsigned steps = kJoinIdenticalVertices | kTriangulate);
[[nodiscard]] Program gltfpack(Run& run, const Path& source);
[[nodiscard]] Program rapidobj(Run& run, const Path& source);
/// Decodes the images on as many threads as a cook has.
[[nodiscard]] Program stb_image(std::span<const Path> images);
/// `mode` is one of drivers/open.cpp.
[[nodiscard]] Program bundle_opener(std::string name, const char* mode, const Path& bundle);

struct Film {
    unsigned width = 0;
    unsigned height = 0;
};

/// A renderer that is set to one scene and film, with a box filter and paths of eight bounces.
using Renderer = std::function<Program(unsigned samples, std::uint64_t seed)>;

inline constexpr unsigned kBounces = 8;

[[nodiscard]] Renderer ludus_renderer(Run& run, const Path& scene, Film film, Processor processor = Processor::Cpu,
                                      unsigned bounces = kBounces);
[[nodiscard]] Renderer pbrt_renderer(Run& run, const Path& scene, Film film);
/// The scene takes its settings from $resx, $resy, $spp and $max_depth, as Benedikt Bitterli's do.
[[nodiscard]] Renderer mitsuba_renderer(Run& run, const Path& scene, Film film, Processor processor);
/// Loads the scene, builds what tracing needs, and traces one sample.
[[nodiscard]] Program pbrt_first_pixel(Run& run, const Path& scene);

/// Runs a renderer, and gives its picture as linear RGB floats.
[[nodiscard]] Image picture_from(const Program& renderer);
/// Over all pixels and channels. It is finite only if they all are.
[[nodiscard]] double mean_of(const Image& picture);

}  // namespace ludus::bench::speed_suite
