#include "gltf/lights_and_cameras.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

namespace ludus::gltf {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

DVec3 unit(const DVec3& direction, JsonValue owner) {
    if (!std::isnormal(length(direction))) owner.refuse("has no direction, since its node's scale is 0");
    return normalize(direction);
}

LightKind kind_of(JsonValue type) {
    if (type.string() == "point") return LightKind::Point;
    if (type.string() == "spot") return LightKind::Spot;
    if (type.string() == "directional") return LightKind::Distant;
    type.refuse(R"(must be "point", "spot" or "directional")");
}

void read_cone(const OptionalJson& spot, Light& light, const Document& document) {
    const float outer = real_or(spot, "outerConeAngle", kPi / 4);
    const float inner = real_or(spot, "innerConeAngle", 0);
    light.outer_angle = std::clamp(outer, 0.0F, kPi);
    light.inner_angle = std::clamp(inner, 0.0F, light.outer_angle);
    if (light.outer_angle != outer || light.inner_angle != inner) {
        document.warn(code::kLightApproximated, "a spot's cone angles are clamped; they are half angles, in radians");
    }
}

void read_perspective(JsonValue lens, Camera& camera, const Document& document) {
    const double angle = lens.at("yfov").number();
    if (angle <= 0 || angle >= 180) lens.at("yfov").refuse("must lie between 0 and pi");
    const bool in_degrees = angle >= std::numbers::pi;
    if (in_degrees)
        document.warn(code::kCameraApproximated, "a yfov beyond pi cannot be radians, and is taken as degrees");
    camera.vertical_fov_degrees = in_degrees ? angle : glm::degrees(angle);
    camera.aspect = std::max(real_or(lens, "aspectRatio", 0), 0.0F);
}

void read_orthographic(JsonValue lens, Camera& camera) {
    const float half_height = std::abs(lens.at("ymag").real());
    camera.projection = Projection::Orthographic;
    camera.orthographic_height = 2 * half_height;
    camera.aspect = std::abs(lens.at("xmag").real()) / half_height;
    if (!std::isnormal(camera.orthographic_height) || !std::isfinite(camera.aspect))
        lens.at("ymag").refuse("must not be 0");
}

}  // namespace

Light read_light(JsonValue description, const Affine& to_world, const Document& document) {
    Light light{
        .position = to_world[3], .name = document.name_of(description), .kind = kind_of(description.at("type"))};
    light.intensity = vector_or(description, "color", Vec3(1)) * real_or(description, "intensity", 1);
    if (light.intensity != clamp(light.intensity, 0.0F, std::numeric_limits<float>::max())) {
        description.refuse("must have a finite colour and intensity of 0 or more");
    }
    if (light.kind != LightKind::Point) light.direction = unit(-to_world[2], description);
    if (light.kind != LightKind::Distant) light.range = std::max(real_or(description, "range", 0), 0.0F);
    if (light.kind == LightKind::Spot) read_cone(member(description, "spot"), light, document);
    return light;
}

Camera read_camera(JsonValue description, const Affine& to_world, const Document& document) {
    const DVec3 ahead = unit(-to_world[2], description);
    Camera camera{.eye = to_world[3],
                  .target = to_world[3] + ahead,
                  .up = unit(to_world[1] - (dot(to_world[1], ahead) * ahead), description),
                  .name = document.name_of(description)};
    const std::string_view type = description.at("type").string();
    if (type != "perspective" && type != "orthographic")
        description.at("type").refuse(R"(must be "perspective" or "orthographic")");
    const JsonValue lens = description.at(type);
    if (type == "perspective") {
        read_perspective(lens, camera, document);
    } else {
        read_orthographic(lens, camera);
    }
    camera.near = std::max(real_or(lens, "znear", 0), 0.0F);
    camera.far = std::max(real_or(lens, "zfar", 0), 0.0F);
    if (mirrors(to_world))
        document.warn(code::kCameraApproximated, "a camera's node mirrors, and its picture does not");
    return camera;
}

}  // namespace ludus::gltf
