#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ludus/render/picture.h"
#include "ludus/transport/film.h"
#include "ludus/transport/job.h"
#include "ludus/transport/prepared_scene.h"

namespace ludus {

/// What a back end is asked for.
struct Assignment {
    const transport::PreparedScene& scene;
    transport::Job job;
    bool squares = false;
    bool features = false;
    /// How many paths the render is likely to trace, which decides how much care the tree is worth.
    double expected_paths = 0;
    std::optional<std::uint64_t> gpu_bytes;
    std::uint32_t gpu_index = 0;

    [[nodiscard]] std::uint32_t pixels() const { return job.width * job.height; }
    [[nodiscard]] double paths_per_triangle() const {
        double triangles = 0;
        for (const MeshInfo& mesh : scene.bundle().tables().meshes) triangles += mesh.triangle_count;
        return expected_paths / std::max(triangles, 1.0);
    }
};

/// A device with a scene and a film on it. Its functions throw a Failure.
class Backend {
public:
    virtual ~Backend() = default;

    [[nodiscard]] virtual std::string name() const = 0;
    /// The number of paths that keeps the device busy for a fraction of a second.
    [[nodiscard]] virtual std::uint64_t paths_per_pass() const = 0;
    /// Starts a blank film for another assignment on the same scene.
    virtual void restart(const Assignment& assignment) = 0;
    /// Returns how many rays it traced, shadow rays included.
    virtual std::uint64_t add_samples(SampleRange samples) = 0;
    /// The sums so far, in the host's memory, until the next call.
    [[nodiscard]] virtual transport::Film film() = 0;
};

[[nodiscard]] std::unique_ptr<Backend> make_cpu_backend(const Assignment& assignment);

/// Throws DEVICE_UNAVAILABLE, with the reason, if there is no GPU to use, and OUT_OF_MEMORY if the scene does not fit.
[[nodiscard]] std::unique_ptr<Backend> make_cuda_backend(const Assignment& assignment);

}  // namespace ludus
