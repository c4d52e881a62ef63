// A wavefront path tracer (Laine, Karras and Aila, "Megakernels Considered Harmful", 2013): all paths of a wave take
// each stage together, and those that live on are packed into the next queue.

#include <utility>

#include "queues.cuh"

namespace ludus::cuda {
namespace {

/// Adds each pixel's paths in their order, so that a seed repeats exactly however the queues were filled.
__global__ void __launch_bounds__(kBlock) add_to_film(const __grid_constant__ Step step) {
    const std::uint32_t pixel = blockIdx.x * kBlock + threadIdx.x;
    if (pixel >= step.wave.pixels) return;
    DVec3 sum(0);
    DVec3 squares(0);
    for (std::uint32_t i = 0; i < step.wave.samples; ++i) {
        const float4 result = step.queues.results[pixel * step.wave.samples + i];
        const DVec3 value = transport::path_result({result.x, result.y, result.z});
        sum += value;
        squares += value * value;
    }
    const transport::Film& film = step.launch.film;
    film.color[step.wave.first_pixel + pixel] += sum;
    if (!film.squares.empty()) film.squares[step.wave.first_pixel + pixel] += squares;
}

}  // namespace

std::size_t workspace_bytes(std::uint32_t paths) { return Queues::kHeaderBytes + paths * Queues::kBytesPerPath; }

cudaError_t check_kernels() {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, add_to_film);
}

cudaError_t render_wave(const Launch& launch, const Wave& wave, std::uint64_t& rays) {
    Step step{launch, wave, Queues(launch.workspace.data(), wave.paths()), wave.paths(), true};
    while (step.paths > 0) {
        cudaMemsetAsync(step.queues.counters, 0, sizeof(Counters));
        trace_rays(step);
        shade_hits(step);
        trace_shadows(step);
        Counters counters{};
        const cudaError_t status =
            cudaMemcpy(&counters, step.queues.counters, sizeof(Counters), cudaMemcpyDeviceToHost);
        if (status != cudaSuccess) return status;
        rays += step.paths + counters.shadows;
        std::swap(step.queues.paths, step.queues.next_paths);
        step.paths = counters.paths;
        step.is_first = false;
    }
    add_to_film<<<blocks_for(wave.pixels), kBlock>>>(step);
    if (!launch.film.features.empty()) add_features(step);
    return cudaGetLastError();
}

}  // namespace ludus::cuda
