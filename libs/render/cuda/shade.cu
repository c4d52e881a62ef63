// The kernels that take paths past their hits. One kernel for every model is far larger than the instruction cache,
// and leaves two thirds of a warp idle in a scene of many materials; so hits are sorted, and shaded a model at a time.

#include <bit>

#include "queues.cuh"

namespace ludus::cuda {
namespace {

using namespace transport;

// Four blocks leave a thread 128 registers. Three spill none, which is worth more than the warps that they lose only
// where all hits are diffuse, so that their reads are in order.
constexpr unsigned kResidentBlocks = 4;
constexpr unsigned kAllDiffuseBlocks = 3;
constexpr unsigned kSortBlock = 1024;

/// Each block keeps its hits together, so that the shaders' reads stay nearly in order.
__global__ void __launch_bounds__(kSortBlock) sort_hits(const __grid_constant__ Step step) {
    __shared__ std::uint32_t counts[ShaderCount];
    __shared__ std::uint32_t starts[ShaderCount];
    if (threadIdx.x < ShaderCount) counts[threadIdx.x] = 0;
    __syncthreads();
    const std::uint32_t index = blockIdx.x * kSortBlock + threadIdx.x;
    Shader shader = ShaderCount;
    if (index < step.paths) {
        const SceneView& scene = step.launch.job.scene;
        const auto where = step.queues.hits.load<TriangleRef>(index);
        shader =
            where.instance == kNone ? Sky : shader_of(scene.materials[scene.parts[where.part].material].source.model);
    }
    const unsigned peers = __match_any_sync(kAllLanes, shader);
    const unsigned rank = __popc(peers & ((1U << (threadIdx.x % kWarp)) - 1));
    std::uint32_t place = rank == 0 && shader < ShaderCount ? atomicAdd(&counts[shader], __popc(peers)) : 0;
    place = __shfl_sync(kAllLanes, place, __ffs(peers) - 1) + rank;
    __syncthreads();
    if (threadIdx.x < ShaderCount)
        starts[threadIdx.x] = atomicAdd(&step.queues.counters->hits[threadIdx.x], counts[threadIdx.x]);
    __syncthreads();
    if (shader < ShaderCount) step.queues.sorted[shader * step.wave.paths() + starts[shader] + place] = index;
}

/// A kernel for a known model serves only the default estimator, in a scene without media or luminaires.
template <MaterialModel kModel, std::size_t kBytes>
__device__ __forceinline__ Shadow shade_path(const Step& step, std::uint32_t index, Path& path) {
    const Queues& queues = step.queues;
    const Hit hit = queues.hits.load<Hit>(index);
    path = step.is_first ? step.start(index) : queues.paths.load<Path, kBytes>(index);
    if (step.is_first) path.number = index;
    Tracing tracing = step.launch.job.tracing();
    if (kModel != kAnyModel) {
        tracing.estimator = Estimator::Mis;
        tracing.has_luminaires = false;
        path.medium = kNone;
    }
    const Shadow shadow = advance<kModel>(tracing, path, hit);
    if (step.is_first) {
        queues.results[path.number] = {path.radiance.x, path.radiance.y, path.radiance.z, 0};
    } else if (path.radiance != Vec3(0)) {
        queues.add(path.number, path.radiance);
    }
    return shadow;
}

/// Shades one shader's hits or, given ShaderCount, all of them.
template <MaterialModel kModel, unsigned kBlocks = kResidentBlocks, std::size_t kBytes = kPathBytes>
__global__ void __launch_bounds__(kBlock, kBlocks) shade(const __grid_constant__ Step step, Shader shader) {
    const Queues& queues = step.queues;
    const bool is_sorted = shader != ShaderCount;
    const std::uint32_t count = is_sorted ? queues.counters->hits[shader] : step.paths;
    for (std::uint32_t first = blockIdx.x * kBlock; first < count; first += gridDim.x * kBlock) {
        const std::uint32_t i = first + threadIdx.x;
        Path path{.alive = false};
        Shadow shadow;
        if (i < count)
            shadow =
                shade_path<kModel, kBytes>(step, is_sorted ? queues.sorted[shader * step.wave.paths() + i] : i, path);

        const std::uint32_t path_place = claim(&queues.counters->paths, path.alive);
        const std::uint32_t shadow_place = claim(&queues.counters->shadows, shadow.wanted());
        if (path.alive) queues.next_paths.store<Path, kBytes>(path_place, path);
        constexpr std::size_t kShadowBytes = kModel == kAnyModel ? sizeof(QueuedShadow) : kShadowBytesWithoutMedium;
        if (shadow.wanted())
            queues.shadows.store<QueuedShadow, kShadowBytes>(shadow_place,
                                                             {shadow.ray, shadow.light, path.number, shadow.medium});
    }
}

constexpr std::array<void (*)(Step, Shader), ShaderCount> kKernels{
    shade<MaterialModel::Diffuse>,       shade<MaterialModel::Diffuse>,           shade<MaterialModel::Conductor>,
    shade<MaterialModel::CoatedDiffuse>, shade<MaterialModel::MetallicRoughness>, shade<kAnyModel>};

}  // namespace

void shade_hits(const Step& step) {
    const Launch& launch = step.launch;
    const auto grid = [&](unsigned blocks) {
        return std::min(blocks_for(step.paths), launch.multiprocessors * blocks);
    };
    const SceneView& scene = launch.job.scene;
    const bool is_plain = launch.job.estimator == Estimator::Mis && !scene.has_media() && scene.luminaires.empty();
    if (is_plain && launch.shaders == 1U << Diffuse) {
        return shade<MaterialModel::Diffuse, kAllDiffuseBlocks, kPathBytesWithoutGloss>
            <<<grid(kAllDiffuseBlocks), kBlock>>>(step, ShaderCount);
    }
    if (std::has_single_bit(launch.shaders)) {
        return kKernels[is_plain ? std::countr_zero(launch.shaders) : General]<<<grid(kResidentBlocks), kBlock>>>(
            step, ShaderCount);
    }
    sort_hits<<<(step.paths + kSortBlock - 1) / kSortBlock, kSortBlock>>>(step);
    for (unsigned shader = 0; shader < ShaderCount; ++shader) {
        if (shader != Sky && (launch.shaders & (1U << shader)) == 0) continue;
        kKernels[is_plain ? shader : General]<<<grid(kResidentBlocks), kBlock>>>(step, static_cast<Shader>(shader));
    }
}

}  // namespace ludus::cuda
