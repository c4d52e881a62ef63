#include "pbrt/camera.h"

#include <algorithm>
#include <cmath>

#include <glm/ext/vector_double2.hpp>
#include <glm/trigonometric.hpp>

#include "pbrt/transforms.h"
#include "reader.h"

namespace ludus::pbrt {
namespace {

using DVec2 = glm::dvec2;

/// The picture on the camera's plane. An axis is turned around if its half size is negative.
struct Window {
    DVec2 centre{0};
    DVec2 half_size{1};
};

std::uint32_t read_count(const Statement& statement, std::string_view name, int fallback) {
    const int count = statement.integer(name, fallback);
    if (count < 1) statement.refuse(*statement.find(name), "a number above 0");
    return static_cast<std::uint32_t>(count);
}

glm::uvec2 film_size(const Statement& film) {
    const std::uint32_t width = read_count(film, "xresolution", 1280);
    return {width, read_count(film, "yresolution", 720)};
}

Window read_window(const Statement& camera, const Statement& film) {
    const Vec2 size = film_size(film);
    const double aspect = camera.number("frameaspectratio", size.x / size.y);
    if (aspect <= 0) camera.refuse(*camera.find("frameaspectratio"), "a number above 0");
    const Parameter* const given = camera.find("screenwindow");
    // The field of view spans the shorter axis.
    if (given == nullptr) return {.half_size = aspect > 1 ? DVec2(aspect, 1) : DVec2(1, 1 / aspect)};
    const std::span<const float> edges = camera.numbers(*given, 4);
    if (edges[0] == edges[1] || edges[2] == edges[3]) camera.refuse(*given, "a width and a height");
    const DVec2 first(edges[0], edges[2]);
    const DVec2 last(edges[1], edges[3]);
    return {(first + last) / 2.0, (last - first) / 2.0};
}

bool is_left_handed(const Affine& to_world, const Window& window) {
    return mirrors(to_world) == (window.half_size.x * window.half_size.y < 0);
}

/// How large the camera's plane is at a distance of 1.
double read_tangent(const Statement& camera, Diagnostics& log) {
    constexpr float kRightAngle = 90;
    // Of a 50 mm lens on film that is 24 mm high.
    constexpr double kNormalLens = 12.0 / 50;
    if (camera.type != "perspective") {
        log.warn(code::kCameraApproximated, camera.location(), camera.title() + " became a perspective camera");
        return camera.type == "realistic" ? kNormalLens : 1;
    }
    const double fov = camera.number("fov", kRightAngle);
    if (fov <= 0 || fov >= 2 * kRightAngle) camera.refuse(*camera.find("fov"), "an angle between 0 and 180 degrees");
    return std::tan(glm::radians(fov) / 2);
}

Camera read_camera(const Statement& statement, const Statement& film, const Affine& to_world, Diagnostics& log) {
    constexpr float kFarFocus = 1e6F;
    const Window window = read_window(statement, film);
    const DVec3 scale(length(to_world[0]), length(to_world[1]), length(to_world[2]));
    const DVec2 half_size = abs(window.half_size) * DVec2(scale);
    Camera camera{.eye = to_world[3], .up = to_world[1] / std::copysign(scale.y, window.half_size.y)};
    camera.aspect = static_cast<float>(half_size.x / half_size.y);
    camera.shift = window.centre * sign(window.half_size) * DVec2(scale) / half_size.y;
    if (is_left_handed(to_world, window)) camera.shift.x = -camera.shift.x;
    if (statement.type == "orthographic") {
        camera.projection = Projection::Orthographic;
        camera.orthographic_height = static_cast<float>(2 * half_size.y);
    } else {
        camera.vertical_fov_degrees = 2 * glm::degrees(std::atan(read_tangent(statement, log) * half_size.y / scale.z));
    }
    camera.lens_radius = std::max(statement.number("lensradius", 0), 0.0F) * static_cast<float>(scale.y);
    const float focus = statement.number("focaldistance", kFarFocus);
    if (camera.lens_radius > 0 && focus > 0) camera.focus_distance = focus * static_cast<float>(scale.z);

    const float shutter_time = std::abs(statement.number("shutterclose", 1) - statement.number("shutteropen", 0));
    camera.exposure = std::max(film.number("iso", 100) / 100 * film.number("scale", 1) * shutter_time, 0.0F);
    if (statement.type == "perspective" || statement.type == "orthographic") statement.report_unused(log);
    return camera;
}

void report_film(const Statement& film, Diagnostics& log) {
    for (const std::string_view name : {"cropwindow", "pixelbounds", "maxcomponentvalue", "maxsampleluminance"}) {
        if (film.has(name)) film.report_as_setting(log, name);
    }
    const bool is_balanced = film.number("whitebalance", 0) != 0;
    if (film.text("sensor", "cie1931") != "cie1931" || is_balanced) {
        log.warn(code::kCameraApproximated, film.location(), "the film's sensor and white balance are left out");
    }
    // The first three are for a camera, and the rest for pbrt's output file.
    film.ignore(
        {"iso", "scale", "diagonal", "filename", "savefp16", "coordinatesystem", "nbuckets", "lambdamin", "lambdamax"});
    film.report_unused(log);
}

void report_integrator(const Statement& integrator, Diagnostics& log) {
    const bool is_path_tracer = integrator.type.empty() || integrator.type == "path" || integrator.type == "volpath";
    if (!is_path_tracer) integrator.report_as_setting(log);
    integrator.report_unused_as_settings(log);
}

std::uint32_t samples_per_pixel(const Statement& sampler) {
    constexpr std::uint32_t kMostPerAxis = 0xFFFF;
    if (sampler.type == "independent" || sampler.type == "random") return read_count(sampler, "pixelsamples", 4);
    if (sampler.type != "stratified") return read_count(sampler, "pixelsamples", 16);
    const std::uint32_t across = std::min(read_count(sampler, "xsamples", 4), kMostPerAxis);
    return across * std::min(read_count(sampler, "ysamples", 4), kMostPerAxis);
}

}  // namespace

bool is_left_handed(const Description& description) {
    if (!description.camera) return true;
    return is_left_handed(description.camera->transform, read_window(*description.camera, description.film));
}

void add_camera(const ImportJob& job, const Description& description, const Affine& world, Index medium) {
    constexpr float kAspectTolerance = 0.01F;
    // A file without these is a piece of a scene, to which pbrt's defaults do not apply.
    if (!description.camera && description.film.type.empty()) return;
    SceneInfo& info = job.scene.info;
    const glm::uvec2 size = film_size(description.film);
    info.film_width = size.x;
    info.film_height = size.y;
    info.samples_per_pixel = samples_per_pixel(description.sampler);
    info.max_depth = static_cast<std::uint32_t>(std::max(description.integrator.integer("maxdepth", 5), 0));
    report_film(description.film, job.log);
    description.sampler.report_unused_as_settings(job.log);
    report_integrator(description.integrator, job.log);
    if (!description.camera) return;

    const Statement& statement = *description.camera;
    const Affine to_world = compose(world, statement.transform);
    Camera camera = read_camera(statement, description.film, to_world, job.log);
    camera.target = camera.eye + normalize(to_world[2]) * description.target_distance;
    camera.medium = medium;
    if (std::abs(camera.aspect * Vec2(size).y / Vec2(size).x - 1) > kAspectTolerance) {
        job.log.warn(code::kCameraApproximated, statement.location(),
                     "the view has another shape than the film: its height is kept, and the pixels stay square");
    }
    info.camera = ir::append(job.scene.cameras, camera);
}

}  // namespace ludus::pbrt
