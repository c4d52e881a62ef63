#pragma once

// What the kernels pass to each other, in the workspace.

#include <array>
#include <cstddef>

#include "kernels.h"
#include "ludus/transport/path.h"

namespace ludus::cuda {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kAllLanes = 0xFFFFFFFF;

/// Records stored as planes of 16-byte words, so that a warp reads and writes whole lines. Each is read once, so
/// they are kept out of the way of the scene in the caches.
template <std::size_t kWords>
struct Planes {
    uint4* words;
    std::uint32_t capacity;

    /// Reads the first `kBytes` of a record.
    template <class Record, std::size_t kBytes = sizeof(Record)>
    __device__ Record load(std::uint32_t index) const {
        std::array<uint4, (kBytes + 15) / 16> buffer;
        for (std::uint32_t i = 0; i < buffer.size(); ++i) buffer[i] = __ldcs(&words[i * capacity + index]);
        Record record{};
        memcpy(&record, &buffer, kBytes);
        return record;
    }

    template <class Record, std::size_t kBytes = sizeof(Record)>
    __device__ void store(std::uint32_t index, const Record& record) const {
        std::array<uint4, (kBytes + 15) / 16> buffer{};
        static_assert(buffer.size() <= kWords);
        memcpy(&buffer, &record, kBytes);
        for (std::uint32_t i = 0; i < buffer.size(); ++i) __stcs(&words[i * capacity + index], buffer[i]);
    }
};

/// A queued path's radiance is in its result, which has its number.
inline constexpr std::size_t kPathBytes = offsetof(transport::Path, radiance);
inline constexpr std::size_t kPathBytesWithoutGloss = offsetof(transport::Path, last.gloss);
inline constexpr std::size_t kPathWords = (kPathBytes + 15) / 16;

struct QueuedShadow {
    transport::Ray ray;
    Vec3 light;
    std::uint32_t result;
    Index medium;  ///< Stored only in a scene with media.
};
inline constexpr std::size_t kShadowBytesWithoutMedium = offsetof(QueuedShadow, medium);

/// Zero at the start of each step.
struct Counters {
    std::uint32_t paths;  ///< That live on.
    std::uint32_t shadows;
    std::uint32_t next_ray;  ///< For warps to take.
    std::uint32_t next_shadow;
    std::array<std::uint32_t, ShaderCount> hits;
};

struct Queues {
    Counters* counters;
    float4* results;  ///< The radiance of each path of the wave.
    Planes<kPathWords> paths;
    Planes<kPathWords> next_paths;
    Planes<2> hits;
    Planes<4> shadows;
    std::uint32_t* sorted;  ///< For each shader, a wave's worth of places in `paths`.

    static constexpr std::size_t kHeaderBytes = 256;
    static constexpr std::size_t kBytesPerPath =
        sizeof(uint4) * (1 + 2 * kPathWords + 2 + 4) + sizeof(std::uint32_t) * ShaderCount;

    Queues(std::byte* memory, std::uint32_t count)
        : counters(reinterpret_cast<Counters*>(memory)),
          results(reinterpret_cast<float4*>(memory + kHeaderBytes)),
          paths{reinterpret_cast<uint4*>(results + count), count},
          next_paths{paths.words + kPathWords * count, count},
          hits{next_paths.words + kPathWords * count, count},
          shadows{hits.words + 2 * count, count},
          sorted(reinterpret_cast<std::uint32_t*>(shadows.words + 4 * count)) {}

    /// No two threads of a kernel add to the same result.
    __device__ void add(std::uint32_t result, const Vec3& light) const {
        const float4 sum = results[result];
        results[result] = {sum.x + light.x, sum.y + light.y, sum.z + light.z, 0};
    }
};

/// Gives each lane that wants one the next place of a queue, with one atomic for the warp. All lanes must call it.
__device__ inline std::uint32_t claim(std::uint32_t* counter, bool wants) {
    const unsigned lanes = __ballot_sync(kAllLanes, wants);
    const unsigned lane = threadIdx.x % kWarp;
    std::uint32_t first = 0;
    if (lane == 0 && lanes != 0) first = atomicAdd(counter, __popc(lanes));
    return __shfl_sync(kAllLanes, first, 0) + __popc(lanes & ((1U << lane) - 1));
}

/// One event of every live path of a wave.
struct Step {
    Launch launch;
    Wave wave;
    Queues queues;
    std::uint32_t paths;
    bool is_first;  ///< Its paths are not in the queue: making a path twice costs less than storing it once.

    __device__ transport::Path start(std::uint32_t path) const {
        return transport::start_path(launch.job, wave.first_pixel + path / wave.samples,
                                     wave.first_sample + path % wave.samples);
    }
};

inline constexpr unsigned kBlock = 128;
inline unsigned blocks_for(std::uint32_t threads) { return (threads + kBlock - 1) / kBlock; }

// The stages of a step, in their order. Each only launches kernels.
void trace_rays(const Step& step);
void shade_hits(const Step& step);
void trace_shadows(const Step& step);

/// For the first hits of the step's whole wave.
void add_features(const Step& step);

}  // namespace ludus::cuda
