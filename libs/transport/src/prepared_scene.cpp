#include "ludus/transport/prepared_scene.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "ludus/core/color.h"
#include "stages.h"

namespace ludus::transport {
namespace {

// A scene around the world's origin stays where it is, so that its round coordinates stay exact.
DVec3 choose_origin(const DBounds& bounds) {
    constexpr double kFarOff = 4;
    return !bounds.empty() && length(bounds.centre()) > kFarOff * length(bounds.size()) ? bounds.centre() : DVec3(0);
}

std::vector<ImageData> locate_images(const SceneTables& tables) {
    std::vector<ImageData> images(tables.images.size());
    for (std::size_t i = 0; i < images.size(); ++i) {
        if (tables.images[i].level_count == 0) continue;
        const ImageLevel& level = tables.image_levels[tables.images[i].first_level];
        images[i] = {level.pixels, static_cast<int>(level.width), static_cast<int>(level.height),
                     tables.images[i].format};
    }
    return images;
}

std::vector<float> tabulate_bytes() {
    std::vector<float> table(512);
    for (std::size_t i = 0; i < 256; ++i) {
        table[i] = static_cast<float>(i) / 255;
        table[256 + i] = srgb_to_linear(table[i]);
    }
    return table;
}

bool uses(const SceneTables& tables, MaterialModel model) {
    return std::ranges::contains(tables.materials, model, &Material::model);
}

}  // namespace

PreparedScene::PreparedScene(Bundle bundle, Estimator estimator, bool neutral_sky)
    : bundle_(std::move(bundle)), origin_(choose_origin(bundle_.tables().info.bounds)) {
    const SceneTables& tables = bundle_.tables();
    view_.data = bundle_.bytes();
    view_.textures = tables.textures;
    view_.media = tables.media;
    view_.punctual_lights = tables.lights;
    view_.has_interfaces = uses(tables, MaterialModel::Interface);
    view_.images = storage_.images = locate_images(tables);
    view_.byte_values = storage_.byte_values = tabulate_bytes();
    view_.materials = storage_.materials = classify_materials(tables);
    view_.parts = storage_.parts = resolve_parts(tables, storage_.materials);
    view_.instances = storage_.instances = place_instances(tables, origin_);
    layout_ = lay_out_geometry(tables, storage_.parts, storage_.instances);
    view_.coat_tables = storage_.coat_tables = tabulate_coats(storage_.materials);
    if (uses(tables, MaterialModel::MetallicRoughness))
        view_.albedo_table = storage_.albedo_table = {tabulate_albedos()};
    view_.emitters = storage_.emitters = collect_emitters(tables, origin_, view_, storage_);
    view_.light_tree = storage_.light_tree = build_light_tree(view_, storage_.emitters);
    view_.luminaires = storage_.luminaires = collect_luminaires(tables, origin_);
    if (!view_.luminaires.empty()) view_.beam_profile = storage_.beam_profile = {beam_profile()};
    prepare_far_lights(tables, view_, estimator, neutral_sky, storage_);
    view_.far_lights = storage_.far_lights;
    view_.sky_distributions = storage_.sky_distributions;
}

CameraView PreparedScene::camera(const Camera& camera, std::uint32_t width, std::uint32_t height) const {
    const DVec3 ahead = normalize(camera.target - camera.eye);
    const DVec3 right = normalize(cross(ahead, camera.up));
    const bool orthographic = camera.projection == Projection::Orthographic;
    const float half_height = orthographic
                                  ? camera.orthographic_height / 2
                                  : static_cast<float>(std::tan(glm::radians(camera.vertical_fov_degrees / 2)));
    const float aspect = static_cast<float>(width) / static_cast<float>(height);
    return {.eye = camera.eye - origin_,
            .axes = {right, cross(right, ahead), ahead},
            .top_left = (camera.shift + Vec2(-aspect, 1)) * half_height,
            .pixel_size = 2 * half_height / static_cast<float>(height),
            .lens_radius = camera.lens_radius,
            .focus_distance = camera.focus_distance,
            .medium = camera.medium,
            .orthographic = orthographic};
}

}  // namespace ludus::transport
