#pragma once

// The GPU's work, as the host asks for it. nvcc reads this header.

#include <cuda_runtime_api.h>

#include "bvh/wide_bvh.h"
#include "ludus/transport/film.h"
#include "ludus/transport/job.h"

namespace ludus::cuda {

/// A run of pixels with the same run of samples for each. Its paths are numbered pixel by pixel.
struct Wave {
    std::uint32_t first_pixel = 0;
    std::uint32_t pixels = 0;
    std::uint32_t first_sample = 0;
    std::uint32_t samples = 0;

    [[nodiscard]] LUDUS_HD std::uint32_t paths() const { return pixels * samples; }
};

/// Hits are sorted by the kernel that shades them: the common models each have their own, and the rest share one.
enum Shader : std::uint8_t { Sky, Diffuse, Conductor, CoatedDiffuse, MetallicRoughness, General, ShaderCount };

LUDUS_HD inline Shader shader_of(MaterialModel model) {
    switch (model) {
        case MaterialModel::Diffuse: return Diffuse;
        case MaterialModel::Conductor: return Conductor;
        case MaterialModel::CoatedDiffuse: return CoatedDiffuse;
        case MaterialModel::MetallicRoughness: return MetallicRoughness;
        default: return General;
    }
}

/// Every span is in the GPU's memory.
struct Launch {
    transport::Job job;
    bvh::TreeView tree;
    transport::Film film;
    std::span<std::byte> workspace;
    bool only_triangles = false;  ///< Whether the scene has no copies and no cut-outs.
    std::uint32_t shaders = 0;    ///< A bit for each shader that its materials need.
    int multiprocessors = 0;
};

/// How much workspace a wave of this many paths takes.
[[nodiscard]] std::size_t workspace_bytes(std::uint32_t paths);

/// Fails if the build has no code for the current GPU.
[[nodiscard]] cudaError_t check_kernels();

/// Traces a wave, adds it to the film and its rays to `rays`. It may still be running on return.
[[nodiscard]] cudaError_t render_wave(const Launch& launch, const Wave& wave, std::uint64_t& rays);

}  // namespace ludus::cuda
