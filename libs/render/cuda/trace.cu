// The kernels that walk the tree.

#include "bvh/traversal.h"
#include "ludus/transport/features.h"
#include "queues.cuh"

namespace ludus::cuda {
namespace {

using namespace transport;
using bvh::Needs;

// These leave a thread 64 and 96 registers, which hold all of a traversal but its stack.
template <Needs kNeeds>
constexpr unsigned kResidentBlocks = kNeeds == Needs::Triangles ? 8 : 5;
constexpr int kIdleLanes = 8;

/// Persistent warps (Aila and Laine, "Understanding the Efficiency of Ray Traversal on GPUs", 2009): when
/// `idle_lanes` lanes have finished their rays, they take new ones while the others go on.
template <Needs kNeeds, class Fetch, class Finish>
__device__ void trace_queue(const Launch& launch, std::uint32_t count, std::uint32_t* counter, bool any_hit,
                            int idle_lanes, const Fetch& fetch, const Finish& finish) {
    bvh::Stack stack;
    bvh::Traversal<kNeeds> traversal(launch.job.scene, launch.tree, stack);
    std::uint32_t index = kNone;
    bool busy = false;
    while (true) {
        if (!busy && index < count) finish(index, traversal.hit());
        const std::uint32_t next = claim(counter, !busy);
        if (!busy) {
            index = next;
            busy = index < count;
            if (busy) traversal.start(fetch(index), any_hit);
        }
        const int started = __popc(__ballot_sync(kAllLanes, busy));
        if (started == 0) return;
        const int fewest = started == kWarp ? kWarp - idle_lanes : 0;
        do {
            if (busy) busy = traversal.step();
        } while (__popc(__ballot_sync(kAllLanes, busy)) > fewest);
    }
}

template <Needs kNeeds>
__global__ void __launch_bounds__(kBlock, kResidentBlocks<kNeeds>) find_hits(const __grid_constant__ Step step) {
    const Queues& queues = step.queues;
    // A warp's camera rays go through one pixel, and end together.
    trace_queue<kNeeds>(
        step.launch, step.paths, &queues.counters->next_ray, false, step.is_first ? kWarp : kIdleLanes,
        [&](std::uint32_t i) { return step.is_first ? step.start(i).ray : queues.paths.load<Ray>(i); },
        [&](std::uint32_t i, const Hit& hit) { queues.hits.store(i, hit); });
}

template <Needs kNeeds>
__global__ void __launch_bounds__(kBlock, kResidentBlocks<kNeeds>) test_shadows(const __grid_constant__ Step step) {
    const Queues& queues = step.queues;
    trace_queue<kNeeds>(
        step.launch, queues.counters->shadows, &queues.counters->next_shadow, true, kIdleLanes,
        [&](std::uint32_t i) { return queues.shadows.load<Ray>(i); },
        [&](std::uint32_t i, const Hit& hit) {
            if (hit.found()) return;
            const auto shadow = queues.shadows.load<QueuedShadow, kShadowBytesWithoutMedium>(i);
            queues.add(shadow.result, shadow.light);
        });
}

__global__ void __launch_bounds__(kBlock) follow_shadows_through_media(const __grid_constant__ Step step) {
    const std::uint32_t index = blockIdx.x * kBlock + threadIdx.x;
    if (index >= step.queues.counters->shadows) return;
    const SceneView& scene = step.launch.job.scene;
    const auto shadow = step.queues.shadows.load<QueuedShadow>(index);
    const bvh::Tracer<Needs::Everything> tracer{scene, step.launch.tree};
    step.queues.add(shadow.result, shadow.light * visibility(scene, tracer, {shadow.ray, shadow.light, shadow.medium}));
}

__global__ void __launch_bounds__(kBlock) sum_features(const __grid_constant__ Step step) {
    const std::uint32_t pixel = blockIdx.x * kBlock + threadIdx.x;
    if (pixel >= step.wave.pixels) return;
    const Launch& launch = step.launch;
    const bvh::Tracer<Needs::Everything> tracer{launch.job.scene, launch.tree};
    FeatureSums sums = launch.film.features[step.wave.first_pixel + pixel];
    for (std::uint32_t i = 0; i < step.wave.samples; ++i) {
        sums.add(first_features(launch.job, tracer, step.start(pixel * step.wave.samples + i)));
    }
    launch.film.features[step.wave.first_pixel + pixel] = sums;
}

unsigned resident_grid(const Step& step) {
    return std::min(blocks_for(step.paths), step.launch.multiprocessors * kResidentBlocks<Needs::Triangles>);
}

}  // namespace

void trace_rays(const Step& step) {
    const auto kernel = step.launch.only_triangles ? find_hits<Needs::Triangles> : find_hits<Needs::Everything>;
    kernel<<<resident_grid(step), kBlock>>>(step);
}

void trace_shadows(const Step& step) {
    if (step.launch.job.scene.has_media())
        return follow_shadows_through_media<<<blocks_for(step.paths), kBlock>>>(step);
    const auto kernel = step.launch.only_triangles ? test_shadows<Needs::Triangles> : test_shadows<Needs::Everything>;
    kernel<<<resident_grid(step), kBlock>>>(step);
}

void add_features(const Step& step) { sum_features<<<blocks_for(step.wave.pixels), kBlock>>>(step); }

}  // namespace ludus::cuda
