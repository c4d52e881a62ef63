#include "plan.h"

#include <utility>

#include <fmt/format.h>
#include <unistd.h>

#include "ludus/scene/unlit.h"

namespace ludus {
namespace {

constexpr std::uint32_t kDefaultSamples = 64;
constexpr std::uint32_t kDefaultDepth = 16;
constexpr glm::uvec2 kDefaultSize{960, 720};

void require(bool holds, std::string message) {
    if (!holds) fail(code::kInvalidArgument, {}, std::move(message));
}

glm::uvec2 choose_size(const SceneInfo& info, const Camera& camera, const RenderSettings& settings) {
    glm::uvec2 size = kDefaultSize;
    if (camera.aspect > 0) {
        const float aspect = std::clamp(camera.aspect, 0.125F, 8.0F);
        size.x = static_cast<std::uint32_t>(std::lround(aspect * static_cast<float>(size.y)));
    }
    if (info.film_width > 0 && info.film_height > 0) size = {info.film_width, info.film_height};
    size = settings.size.value_or(size);
    require(size.x > 0 && size.y > 0, fmt::format("a picture of {}x{} has no pixels", size.x, size.y));
    if (std::max(size.x, size.y) > kMostPictureSide || std::uint64_t{size.x} * size.y > kMostPicturePixels) {
        fail(code::kLimitExceeded, {},
             fmt::format("a picture of {}x{} is too large; the limits are {} pixels a side and {} in all", size.x,
                         size.y, kMostPictureSide, kMostPicturePixels));
    }
    return size;
}

// The system would hand out more than it has, and end the process when the film is first written.
void check_memory(const glm::uvec2& size, bool layers) {
    // The film's sums, the picture, and the picture's copy on its way into a file.
    const std::uint64_t needed = std::uint64_t{size.x} * size.y * (layers ? 260 : 60);
    const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (needed <= installed) return;
    fail(code::kLimitExceeded, {},
         fmt::format("a picture of {}x{} needs {} MiB of memory, and this machine has {} MiB", size.x, size.y,
                     needed >> 20U, installed >> 20U));
}

void check_camera(const Camera& camera, const SceneTables& tables) {
    const double span = length(cross(camera.target - camera.eye, camera.up));
    require(span > 0 && std::isfinite(span), "the camera's target must differ from its eye, and its up from its view");
    require(camera.vertical_fov_degrees > 0 && camera.vertical_fov_degrees < 180,
            "the field of view must lie between 0 and 180 degrees");
    require(camera.lens_radius <= 0 || camera.focus_distance > 0, "a lens needs a focus distance above 0");
    require(camera.medium == kNone || camera.medium < tables.media.size(), "the camera's medium is not in the scene");
}

// Embree drops a triangle with a coordinate past 1.8e18 without a word, and below 1e-13 a triangle test underflows.
void check_scale(const DBounds& bounds, const Camera& camera) {
    constexpr double kLargest = 1e15;
    constexpr double kSmallest = 1e-12;
    if (bounds.empty()) return;
    const double size = length(bounds.size());
    const double reach = std::max(size, distance(camera.eye, bounds.centre()));
    if (reach <= kLargest && (size >= kSmallest || size == 0)) return;
    fail(code::kLimitExceeded, {},
         fmt::format("the scene, with its camera, is {:.3g} metres across; the limits are {} and {}, so scale it",
                     reach > kLargest ? reach : size, kSmallest, kLargest));
}

void check_limits(const RenderSettings& settings, std::uint32_t samples, std::uint32_t max_depth) {
    require(samples >= 1 && samples <= kMostSamples,
            fmt::format("the samples for each pixel must be 1 to {}", kMostSamples));
    require(max_depth <= kMostDepth, fmt::format("the depth must be at most {}", kMostDepth));
    require(settings.seconds.value_or(1) > 0, "the time must be above 0");
    require(settings.target_error.value_or(1) > 0, "the target error must be above 0");
    require(settings.shard.index < settings.shard.count, "a shard I/N needs an I from 0 to N - 1");
    require(settings.shard.count <= samples,
            fmt::format("{} samples for each pixel cannot be split into {} shards", samples, settings.shard.count));
}

std::string describe(const Plan& plan, const RenderSettings& settings) {
    const Camera& camera = plan.camera;
    const auto point = [](const DVec3& p) { return fmt::format("{},{},{}", p.x, p.y, p.z); };
    return fmt::format(
        "size {}x{}; depth {}; seed {}; filter {}; estimator {}; sky {}; eye {}; target {}; up {}; "
        "projection {} {} {}; shift {},{}; lens {} {}; medium {}",
        plan.size.x, plan.size.y, plan.max_depth, settings.seed, std::to_underlying(settings.filter),
        std::to_underlying(settings.estimator), plan.neutral_sky, point(camera.eye), point(camera.target),
        point(camera.up), std::to_underlying(camera.projection), camera.vertical_fov_degrees,
        camera.orthographic_height, camera.shift.x, camera.shift.y, camera.lens_radius, camera.focus_distance,
        static_cast<std::int32_t>(camera.medium));
}

}  // namespace

Plan make_plan(const SceneTables& tables, const RenderSettings& settings) {
    Plan plan{.camera = settings.camera.value_or(tables.cameras[tables.info.camera])};
    check_camera(plan.camera, tables);
    check_scale(tables.info.bounds, plan.camera);
    plan.size = choose_size(tables.info, plan.camera, settings);
    check_memory(plan.size, settings.layers || settings.target_error);
    plan.max_depth = settings.max_depth.value_or(tables.info.max_depth > 0 ? std::min(tables.info.max_depth, kMostDepth)
                                                                           : kDefaultDepth);
    const bool open_ended = settings.seconds || settings.target_error;
    const std::uint32_t samples = settings.samples.value_or(open_ended ? kMostSamples : kDefaultSamples);
    check_limits(settings, samples, plan.max_depth);

    const auto boundary = [&](std::uint64_t shard) {
        return static_cast<std::uint32_t>(samples * shard / settings.shard.count);
    };
    plan.samples = {boundary(settings.shard.index), boundary(settings.shard.index + 1)};
    plan.neutral_sky = settings.sky == NeutralSky::On || (settings.sky == NeutralSky::Auto && is_unlit(tables));
    constexpr double kTypicalPathsPerSecond = 4e6;
    plan.expected_paths = std::min(static_cast<double>(samples) * plan.size.x * plan.size.y,
                                   settings.seconds.value_or(kInfinity) * kTypicalPathsPerSecond);
    plan.description = describe(plan, settings);
    return plan;
}

}  // namespace ludus
