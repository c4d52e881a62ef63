// Paths go in batches, a step at a time: all of a batch's rays are traced, all are shaded in stages, and all their
// shadows are traced. Each loop then stays in the instruction cache, and the processor overlaps one path's work with
// the next.

#include <atomic>
#include <numeric>

#include <fmt/format.h>

#include "cpu/embree_scene.h"
#include "film_storage.h"
#include "ludus/core/parallel.h"
#include "ludus/transport/features.h"

namespace ludus {
namespace {

using namespace transport;

constexpr std::uint32_t kBatch = 256;
constexpr std::uint32_t kTileSide = 8;

class Batch {
public:
    Batch(const Job& job, const EmbreeScene& tracer, const Film& film) : job_(job), tracer_(tracer), film_(film) {}

    void add(std::uint32_t pixel, std::uint32_t sample) {
        pixels_[size_] = pixel;
        paths_[size_] = start_path(job_, pixel, sample);
        if (!film_.features.empty()) film_.features[pixel].add(first_features(job_, tracer_, paths_[size_]));
        if (++size_ == kBatch) finish();
    }

    /// Adds the paths to the film in the order in which they came, so that the sums do not depend on the batching.
    void finish() {
        std::ranges::iota(live_, 0);
        for (std::uint32_t count = size_; count > 0; count = shade(count)) {
            for (std::uint32_t i = 0; i < count; ++i) rays_[i] = &paths_[live_[i]].ray;
            tracer_.intersect(std::span(rays_).first(count), hits_);
        }
        for (std::uint32_t i = 0; i < size_; ++i) film_.add(pixels_[i], path_result(paths_[i].radiance));
        size_ = 0;
    }

    [[nodiscard]] std::uint64_t rays() const { return ray_count_; }

private:
    void trace_shadows(std::uint32_t count) {
        if (job_.scene.has_media()) {
            for (std::uint32_t i = 0; i < count; ++i) {
                paths_[shadowed_[i]].radiance += shadows_[i].light * visibility(job_.scene, tracer_, shadows_[i]);
            }
            return;
        }
        std::array<bool, kBatch> occluded{};
        for (std::uint32_t i = 0; i < count; ++i) rays_[i] = &shadows_[i].ray;
        tracer_.occluded(std::span(rays_).first(count), occluded);
        for (std::uint32_t i = 0; i < count; ++i)
            paths_[shadowed_[i]].radiance += occluded[i] ? Vec3(0) : shadows_[i].light;
    }

    /// Advances the live paths, and returns how many live on.
    [[gnu::flatten]] std::uint32_t shade(std::uint32_t count) {
        const Tracing tracing = job_.tracing();
        for (std::uint32_t i = 0; i < count; ++i) events_[i].u = EventNumbers::draw(paths_[live_[i]].sampler);
        std::uint32_t scattering = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            arrive(tracing, paths_[live_[i]], hits_[i], events_[i]);
            chosen_[scattering] = i;
            scattering += events_[i].kind != Event::Kind::None ? 1 : 0;
        }
        for (const std::uint32_t i : std::span(chosen_).first(scattering))
            pick_light(tracing, paths_[live_[i]], events_[i]);
        std::uint32_t shadows = 0;
        for (const std::uint32_t i : std::span(chosen_).first(scattering)) {
            depart(tracing, paths_[live_[i]], events_[i], shadows_[shadows]);
            shadowed_[shadows] = live_[i];
            shadows += shadows_[shadows].wanted() ? 1 : 0;
        }
        trace_shadows(shadows);
        ray_count_ += count + shadows;
        std::uint32_t survivors = 0;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t index = live_[i];
            live_[survivors] = index;
            survivors += paths_[index].alive ? 1 : 0;
        }
        return survivors;
    }

    const Job& job_;
    const EmbreeScene& tracer_;
    Film film_;
    std::uint64_t ray_count_ = 0;
    std::uint32_t size_ = 0;
    std::array<Path, kBatch> paths_;
    std::array<std::uint32_t, kBatch> pixels_{};
    std::array<std::uint32_t, kBatch> live_{};
    std::array<const Ray*, kBatch> rays_{};
    std::array<Hit, kBatch> hits_;
    std::array<Event, kBatch> events_;
    std::array<std::uint32_t, kBatch> chosen_{};
    std::array<Shadow, kBatch> shadows_;
    std::array<std::uint32_t, kBatch> shadowed_{};
};

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const Assignment& assignment)
        : job_(assignment.job), tracer_(assignment.scene, assignment.paths_per_triangle()), storage_(assignment) {}

    [[nodiscard]] std::string name() const override {
        return fmt::format("{} CPU thread{}", thread_count(), thread_count() == 1 ? "" : "s");
    }
    [[nodiscard]] std::uint64_t paths_per_pass() const override { return std::uint64_t{1} << 20U; }
    [[nodiscard]] Film film() override { return storage_.film(); }

    void restart(const Assignment& assignment) override {
        job_ = assignment.job;
        storage_ = FilmStorage(assignment);
    }

    std::uint64_t add_samples(SampleRange samples) override {
        std::atomic<std::uint64_t> rays = 0;
        const std::uint32_t across = (job_.width + kTileSide - 1) / kTileSide;
        const std::uint32_t down = (job_.height + kTileSide - 1) / kTileSide;
        parallel_for(std::size_t{across} * down, [&](std::size_t tile) {
            rays += render_tile(glm::uvec2(tile % across, tile / across) * kTileSide, samples);
        });
        return rays;
    }

private:
    std::uint64_t render_tile(const glm::uvec2& corner, SampleRange samples) {
        Batch batch(job_, tracer_, storage_.film());
        for (std::uint32_t y = corner.y; y < std::min(corner.y + kTileSide, job_.height); ++y) {
            for (std::uint32_t x = corner.x; x < std::min(corner.x + kTileSide, job_.width); ++x) {
                for (std::uint32_t sample = samples.first; sample < samples.end; ++sample)
                    batch.add(y * job_.width + x, sample);
            }
        }
        batch.finish();
        return batch.rays();
    }

    Job job_;
    EmbreeScene tracer_;
    FilmStorage storage_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(const Assignment& assignment) {
    return std::make_unique<CpuBackend>(assignment);
}

}  // namespace ludus
