#pragma once

// The stages of preparing a scene, in their order.

#include "ludus/transport/prepared_scene.h"

namespace ludus::transport {

[[nodiscard]] std::vector<MaterialData> classify_materials(const SceneTables& tables);
[[nodiscard]] std::vector<PartData> resolve_parts(const SceneTables& tables, std::span<const MaterialData> materials);
[[nodiscard]] std::vector<Instance> place_instances(const SceneTables& tables, const DVec3& origin);
/// Also sets the error of the instances that stay in object space.
[[nodiscard]] GeometryLayout lay_out_geometry(const SceneTables& tables, std::span<const PartData> parts,
                                              std::span<Instance> instances);
/// Also tells each coated material where its tables are.
[[nodiscard]] std::vector<CoatTable> tabulate_coats(std::span<MaterialData> materials);
[[nodiscard]] AlbedoTable tabulate_albedos();
/// Also tells each part and instance of `storage`, which `scene` views, where its emitters are.
[[nodiscard]] std::vector<Emitter> collect_emitters(const SceneTables& tables, const DVec3& origin,
                                                    const SceneView& scene, SceneStorage& storage);
/// Also tells each emitter its slot. Empty if none of them gives light.
[[nodiscard]] std::vector<LightTreeNode> build_light_tree(const SceneView& scene, std::span<Emitter> emitters);
/// Those that give light.
[[nodiscard]] std::vector<Luminaire> collect_luminaires(const SceneTables& tables, const DVec3& origin);
/// Fills in the far lights and their distributions, and sets the probabilities of the light tree and the luminaires.
void prepare_far_lights(const SceneTables& tables, SceneView& scene, Estimator estimator, bool neutral_sky,
                        SceneStorage& storage);

/// A coat over a white base.
struct CoatLayers {
    Vec2 top_roughness{0};
    Vec2 base_roughness{0};
    bool glossy_base = false;
    float ior = 1.5F;
    float thickness = 0;
    Vec3 albedo{0};
    float asymmetry = 0;
    std::uint32_t max_depth = 0;
    bool operator==(const CoatLayers&) const = default;
};

[[nodiscard]] CoatTable tabulate_coat(const CoatLayers& layers);

/// Appends an image's distribution, and returns the integral over the sphere of the radiance that it samples.
/// With `compensate`, the part below the mean is mostly left to the BSDF's rays, as in Karlík et al., "MIS
/// Compensation", 2019.
[[nodiscard]] float distribute_sky(const SceneView& scene, FarLight& sky, bool compensate, Array<float>& shares);

}  // namespace ludus::transport
