#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "ludus/scene/camera.h"
#include "ludus/transport/options.h"

namespace ludus {

enum class Device : std::uint8_t { Auto, Cpu, Cuda };

/// Whether a neutral sky lights the scene. Auto adds it to a scene that has no light.
enum class NeutralSky : std::uint8_t { Auto, On, Off };

/// One of `count` disjoint ranges of a render's samples.
struct Shard {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
};

inline constexpr std::uint32_t kMostPictureSide = 32768;
inline constexpr std::uint64_t kMostPicturePixels = std::uint64_t{1} << 28U;
inline constexpr std::uint32_t kMostSamples = 1U << 24U;
inline constexpr std::uint32_t kMostDepth = 10'000;

/// What is left empty comes from the scene.
struct RenderSettings {
    std::optional<Camera> camera;
    std::optional<glm::uvec2> size;
    std::optional<std::uint32_t> max_depth;  ///< Scattering events on a path, as pbrt counts them.

    // The render ends at the first of these three that it reaches. With none, it takes 64 samples.
    std::optional<std::uint32_t> samples;  ///< For each pixel, over all shards.
    std::optional<double> seconds;
    std::optional<double> target_error;  ///< Of Picture::estimated_error().

    std::uint32_t seed = 0;
    transport::PixelFilter filter = transport::PixelFilter::Gaussian;
    transport::Estimator estimator = transport::Estimator::Mis;
    NeutralSky sky = NeutralSky::Auto;
    Device device = Device::Auto;
    std::uint32_t gpu_index = 0;             ///< Which GPU, counting on from the first again past the last.
    std::optional<std::uint64_t> gpu_bytes;  ///< The most GPU memory to take.
    bool layers = false;                     ///< Adds albedo, normal, depth and variance to the picture.
    Shard shard;

    /// An EXR file that keeps the samples so far. A render that finds it goes on from there.
    std::filesystem::path checkpoint;
    double checkpoint_seconds = 60;
};

}  // namespace ludus
