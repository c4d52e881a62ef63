// Prepares the lights at infinity, and shares light sampling between them, the light tree and the luminaires.

#include <numeric>

#include "ludus/transport/light/luminaires.h"
#include "ludus/transport/light/sky.h"
#include "stages.h"

namespace ludus::transport {
namespace {

/// How far a point of the scene typically is from a light.
float typical_distance(const SceneTables& tables) { return static_cast<float>(length(tables.info.bounds.size()) / 4); }

/// Roughly the irradiance that the emitters give a point of the scene.
float tree_irradiance(const SceneTables& tables, const SceneView& scene) {
    if (scene.light_tree.empty()) return 0;
    const LightTreeNode& root = scene.light_tree.front();
    return std::accumulate(root.intensity.begin(), root.intensity.end(), 0.0F) /
           (square(typical_distance(tables)) + 1e-30F);
}

/// The same in the brightest luminaire's beams.
float luminaire_irradiance(const SceneTables& tables, const SceneView& scene) {
    float most = 0;
    for (const Luminaire& luminaire : scene.luminaires) {
        const Vec3 ahead = luminaire.axes.z * std::max(typical_distance(tables), luminaire.half_extent);
        most = std::max(most, view_of(scene, luminaire, {luminaire.centre + ahead}).irradiance());
    }
    return most;
}

FarLight far_light(const Light& light) {
    FarLight far{.mapping = light.mapping,
                 .encoding = light.encoding,
                 .intensity = max(light.intensity, Vec3(0)),
                 .direction = -light.direction,
                 .to_world = light.sky_to_world,
                 .image = light.image};
    if (light.kind == LightKind::Distant) far.kind = FarLightKind::Distant;
    if (light.kind == LightKind::Environment && light.image != kNone) far.kind = FarLightKind::ImageSky;
    return far;
}

}  // namespace

void prepare_far_lights(const SceneTables& tables, SceneView& scene, Estimator estimator, bool neutral_sky,
                        SceneStorage& storage) {
    std::vector<FarLight>& lights = storage.far_lights;
    for (const Light& light : tables.lights) {
        const bool is_far = light.kind == LightKind::Distant || light.kind == LightKind::Environment;
        if (is_far && max_of(light.intensity) > 0) lights.push_back(far_light(light));
    }
    if (neutral_sky) lights.push_back({.kind = FarLightKind::NeutralSky, .intensity = Vec3(1)});

    // A sky that is even, or nearly, is found better by the BSDF's rays than by any light sample.
    const bool with_bsdf = estimator != Estimator::Light;
    std::vector<float> weights;
    for (FarLight& light : lights) {
        float reach = with_bsdf ? 0 : kPi;
        if (light.kind == FarLightKind::Distant) reach = 1;
        if (light.kind == FarLightKind::ImageSky)
            reach = distribute_sky(scene, light, with_bsdf, storage.sky_distributions) / 2;
        weights.push_back(reach * mean_of(light.intensity));
    }
    weights.push_back(luminaire_irradiance(tables, scene));
    weights.push_back(tree_irradiance(tables, scene));

    // The weights know nothing of walls and roofs, so a part of the samples is shared out evenly.
    constexpr float kEven = 0.3F;
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    const auto sampled = static_cast<float>(std::ranges::count_if(weights, [](float weight) { return weight > 0; }));
    for (float& weight : weights) weight = weight > 0 ? blend(weight / total, 1 / sampled, kEven) : 0;
    for (std::size_t i = 0; i < lights.size(); ++i) lights[i].weight = weights[i];
    scene.luminaire_weight = weights[lights.size()];
    scene.light_tree_weight = weights.back();
}

}  // namespace ludus::transport
