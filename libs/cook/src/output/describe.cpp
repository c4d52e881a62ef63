#include "output/describe.h"

#include <array>

#include <fmt/format.h>

#include "expression.h"

namespace ludus {
namespace {

std::string_view pick(auto value, std::initializer_list<std::string_view> names) {
    return *(names.begin() + std::to_underlying(value));
}

void describe_map(JsonWriter& json, const SceneTables& tables, std::string_view key, Index texture) {
    const TextureNode* node = first_image(tables.textures, texture);
    if (node != nullptr) json.member(key, tables.text(tables.images[node->image].source));
}

}  // namespace

void describe(JsonWriter& json, const SceneCounts& counts) {
    json.member("triangles", counts.triangles);
    json.member("vertices", counts.vertices);
    json.member("indices", 3 * counts.triangles);
    json.member("meshes", counts.meshes);
    json.member("placements", counts.placements);
    json.member("nodes", counts.nodes);
    json.member("materials", counts.materials);
    json.member("images", counts.images);
    json.member("lights", counts.lights);
    json.member("cameras", counts.cameras);
    json.member("media", counts.media);
}

void describe(JsonWriter& json, const SceneTables& tables, const ImageInfo& image) {
    const ImageLevel level = image.level_count > 0 ? tables.image_levels[image.first_level] : ImageLevel{};
    json.member("source", tables.text(image.source));
    json.member("width", level.width);
    json.member("height", level.height);
    json.member("channels", image.format.channels);
    json.member("type", to_string(image.format.type));
}

void describe(JsonWriter& json, const SceneTables& tables, const Light& light) {
    json.member("name", tables.text(light.name));
    json.member("kind", to_string(light.kind));
    json.member("intensity", light.intensity);
    if (light.kind == LightKind::Point || light.kind == LightKind::Spot) json.member("position", light.position);
    if (light.kind == LightKind::Spot || light.kind == LightKind::Distant) json.member("direction", light.direction);
    if (light.kind == LightKind::Spot) {
        json.member("inner_angle", light.inner_angle);
        json.member("outer_angle", light.outer_angle);
    }
    if (light.kind == LightKind::Luminaire) {
        json.member("position", light.position);
        json.member("tangent", light.sky_to_world[0]);
        json.member("bitangent", light.sky_to_world[1]);
        json.member("normal", light.sky_to_world[2]);
        json.member("half_extent", light.half_extent);
    }
    if (light.range > 0) json.member("range", light.range);
    if (light.image == kNone) return;
    json.member("mapping", pick(light.mapping, {"lat_long", "equal_area"}));
    describe(json, tables, tables.images[light.image]);
}

void describe(JsonWriter& json, const SceneTables& tables, const Material& material) {
    json.member("name", tables.text(material.name));
    json.member("model", to_string(material.model));
    if (material.source_model.size > 0) json.member("source_model", tables.text(material.source_model));
    json.member("base_color", constant_part(tables.textures, material.base_color));
    json.member("opacity", constant_part(tables.textures, material.opacity));
    json.member("alpha_mode", pick(material.alpha_mode, {"opaque", "mask", "blend"}));
    if (material.alpha_mode == AlphaMode::Mask) json.member("alpha_cutoff", material.alpha_cutoff);
    json.member("roughness", constant_part(tables.textures, material.roughness));
    json.member("metallic", constant_part(tables.textures, material.metallic));
    json.member("ior", material.ior);
    json.member("emission", constant_part(tables.textures, material.emission));
    describe_map(json, tables, "base_color_texture", material.base_color.texture);
    describe_map(json, tables, "opacity_texture", material.opacity.texture);
    describe_map(json, tables, "roughness_texture", material.roughness.texture);
    describe_map(json, tables, "metallic_texture", material.metallic.texture);
    describe_map(json, tables, "emission_texture", material.emission.texture);
    describe_map(json, tables, "normal_texture", material.normal_map.texture);
    describe_map(json, tables, "bump_texture", material.bump.texture);
}

void describe(JsonWriter& json, const SceneTables& tables, const Camera& camera) {
    json.member("name", tables.text(camera.name));
    json.member("projection", pick(camera.projection, {"perspective", "orthographic"}));
    json.member("eye", camera.eye);
    json.member("target", camera.target);
    json.member("up", camera.up);
    json.member("vertical_fov_degrees", camera.vertical_fov_degrees);
    if (camera.projection == Projection::Orthographic) json.member("orthographic_height", camera.orthographic_height);
    if (camera.aspect > 0) json.member("aspect", camera.aspect);
    if (camera.lens_radius > 0) {
        json.member("lens_radius", camera.lens_radius);
        json.member("focus_distance", camera.focus_distance);
    }
}

void describe(JsonWriter& json, const SceneTables& tables, const animation::Skin& skin) {
    json.member("name", tables.text(skin.name));
    json.member("joints", skin.joints.size());
}

void describe(JsonWriter& json, const SceneTables& tables, const animation::Clip& clip) {
    json.member("name", tables.text(clip.name));
    json.member("seconds", clip.duration);
    json.member("channels", clip.channels.size());
    json.key("events").array([&] {
        for (const animation::Event& event : clip.events) {
            json.object([&] {
                json.member("time", event.time);
                json.member("name", tables.text(event.name));
            });
        }
    });
}

void describe_start_view(JsonWriter& json, const SceneTables& tables) {
    json.key("camera").object([&] {
        describe(json, tables, tables.cameras[tables.info.camera]);
        json.member("framed", tables.info.camera_is_framed != 0);
        if (tables.info.film_width > 0)
            json.member("film", glm::uvec2(tables.info.film_width, tables.info.film_height));
    });
}

std::string_view to_string(SampleType type) { return pick(type, {"u8", "u16", "f16", "f32"}); }

std::string to_string(const SceneCounts& counts) {
    std::string text;
    const auto add = [&](std::uint64_t count, std::string_view one, std::string_view many) {
        if (count == 0) return;
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", fmt::group_digits(count), count == 1 ? one : many);
    };
    add(counts.triangles, "triangle", "triangles");
    add(counts.meshes, "mesh", "meshes");
    add(counts.placements, "placement", "placements");
    add(counts.materials, "material", "materials");
    add(counts.images, "image", "images");
    add(counts.lights, "light", "lights");
    add(counts.media, "medium", "media");
    return text;
}

std::string size_text(std::uint64_t bytes) {
    constexpr std::array kUnits{"KiB", "MiB", "GiB"};
    constexpr unsigned kStep = 1024;
    if (bytes < kStep) return fmt::format("{} byte{}", bytes, bytes == 1 ? "" : "s");
    double size = static_cast<double>(bytes) / kStep;
    std::size_t unit = 0;
    for (; size >= kStep && unit + 1 < kUnits.size(); ++unit) size /= kStep;
    return fmt::format("{:.1f} {}", size, kUnits.at(unit));
}

}  // namespace ludus
