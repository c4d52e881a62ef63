#include "pbrt/lights.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

#include "ludus/core/color.h"
#include "pbrt/colors.h"
#include "pbrt/transforms.h"
#include "reader.h"

namespace ludus::pbrt {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

/// The factor that makes a light give what the parameter asks for, if at an intensity of 1 it gives `per_unit`.
float factor_for(const Statement& light, std::string_view name, float per_unit) {
    const float wanted = light.number(name, 0);
    return wanted > 0 && per_unit > 0 ? wanted / per_unit : 1;
}

DVec3 unit(const Statement& light, const DVec3& direction) {
    if (!std::isnormal(length(direction))) {
        fail(code::kMalformedInput, light.location(), light.title() + " has no direction: its points or axes coincide");
    }
    return normalize(direction);
}

Vec3 read_direction(const Statement& light, const Affine& to_world) {
    return unit(light, DMat3(to_world) * (DVec3(light.vector("to", {0, 0, 1})) - DVec3(light.vector("from", {}))));
}

Light point_light(const ImportJob& job, const Statement& statement, const Affine& to_world) {
    return {.position = transform_point(to_world, statement.vector("from", {})),
            .kind = LightKind::Point,
            .intensity = read_intensity(job, statement, "I") * factor_for(statement, "power", 4 * kPi)};
}

Light spot_light(const ImportJob& job, const Statement& statement, const Affine& to_world) {
    const float cone = std::clamp(statement.number("coneangle", 30), 0.0F, 180.0F);
    const float outer = glm::radians(cone);
    const float inner = glm::radians(std::clamp(cone - statement.number("conedeltaangle", 5), 0.0F, cone));
    // A smoothstep's mean is a half.
    const float solid_angle = 2 * kPi * (1 - (std::cos(inner) + std::cos(outer)) / 2);
    return {.position = transform_point(to_world, statement.vector("from", {})),
            .kind = LightKind::Spot,
            .falloff = SpotFalloff::Smoothstep,
            .intensity = read_intensity(job, statement, "I") * factor_for(statement, "power", solid_angle),
            .direction = read_direction(statement, to_world),
            .inner_angle = inner,
            .outer_angle = outer};
}

Light distant_light(const ImportJob& job, const Statement& statement, const Affine& to_world) {
    return {.kind = LightKind::Distant,
            .intensity = read_intensity(job, statement, "L") * factor_for(statement, "illuminance", 1),
            .direction = read_direction(statement, to_world)};
}

/// pbrt's north is +Z and ours is +Y, so our axes are its x, z and y. A scale or shear is dropped.
Mat3 sky_axes(const Statement& statement, const Affine& to_world) {
    const DVec3 north = unit(statement, to_world[2]);
    const DVec3 third = unit(statement, cross(north, to_world[0]));
    return {cross(third, north), north, mirrors(to_world) ? -third : third};
}

Light environment(const ImportJob& job, const Statement& statement, const Affine& to_world) {
    if (statement.has("portal")) {
        job.log.warn(code::kLightApproximated, statement.location(),
                     "a sky shines from all sides, not only through its portal");
    }
    const bool is_v3 = statement.has("mapname");
    const std::string_view reference = statement.text(is_v3 ? "mapname" : "filename");
    Light light{.kind = LightKind::Environment, .intensity = read_intensity(job, statement, "L", !reference.empty())};
    if (reference.empty()) {
        light.intensity *= factor_for(statement, "illuminance", kPi);
        return light;
    }
    const Result<SourcePtr> file = find_file(job, reference, statement.place);
    if (!file) fail(file.error().code, statement.location(), file.error().message);
    light.image = job.scene.add_image({(*file)->name(), *file, statement.location()});
    light.mapping = is_v3 ? SkyMapping::LatLong : SkyMapping::EqualArea;
    light.sky_to_world = sky_axes(statement, to_world);
    if (const float lux = statement.number("illuminance", 0); lux > 0) {
        // pbrt measures the sky with half the solid angle that a pixel has, so its skies give twice what they ask.
        const auto index = static_cast<Index>(job.scene.lights.size());
        job.scene.illuminance_requests.push_back({index, 2 * lux * luminance(light.intensity)});
    }
    return light;
}

}  // namespace

Vec3 read_intensity(const ImportJob& job, const Statement& light, std::string_view name, bool has_image) {
    light.ignore({"nsamples", "samples"});  // pbrt-v3's.
    const Vec3 white = has_image ? Vec3(1) : to_rec709(Vec3(1), light.color_space);
    const Vec3 color = read_color(job, light, name, ColorUse::Light, white);
    // In pbrt-v3 the scale is a colour.
    const Vec3 intensity = color * read_color(job, light, "scale", ColorUse::Coefficient, Vec3(1));
    if (!std::isfinite(luminance(intensity))) {
        fail(code::kMalformedInput, light.location(), light.title() + " is brighter than a number can hold");
    }
    return intensity;
}

void add_light(const ImportJob& job, const Statement& statement, const Affine& world) {
    const Affine to_world = compose(world, statement.transform);
    Light light;
    if (statement.type == "point") {
        light = point_light(job, statement, to_world);
    } else if (statement.type == "spot") {
        light = spot_light(job, statement, to_world);
    } else if (statement.type == "distant") {
        light = distant_light(job, statement, to_world);
    } else if (statement.type == "infinite") {
        light = environment(job, statement, to_world);
    } else {
        job.log.warn(code::kLightApproximated, statement.location(),
                     statement.title() + " is left out: Ludus has point, spot, distant and infinite lights");
        return;
    }
    if ((light.kind == LightKind::Spot || light.image != kNone) && !keeps_angles(to_world)) {
        job.log.warn(code::kLightApproximated, statement.location(),
                     statement.title() + " is turned by its transform, but not stretched or sheared");
    }
    statement.report_unused(job.log);
    light.name = job.scene.add_text(statement.type);
    job.scene.lights.push_back(light);
}

}  // namespace ludus::pbrt
