// A model and its constants cost no budget, so they stay. What goes is what an engine with one base texture, one
// surface map and one emission map a material cannot draw.

#include <algorithm>

#include <fmt/format.h>

#include "budget/stages.h"

namespace ludus::budget {
namespace {

constexpr float kHalf = 0.5F;

// Later stages take a texture to mean that there is something to bake.
void fold_constants(const ir::Scene& scene, Material& material) {
    for_each_input(material, [&](std::string_view /*name*/, auto& input) {
        const std::span<const TextureNode> nodes = expression_of(scene.textures, input.texture);
        if (std::ranges::any_of(nodes, is_mapped)) return;
        multiply(channels_of(input.factor), TextureSampler({nodes.begin(), nodes.end()}, {})({0, 0}));
        input.texture = kNone;
    });
    if (!emits(material)) material.emission = {};
}

// A shape's opacity and emission are on the mix itself.
void settle_mix(const Plan& plan, const std::vector<Material>& materials, Material& mix) {
    if (mix.model != MaterialModel::Mix) return;
    const Material* chosen = &mix;
    while (chosen->model == MaterialModel::Mix) {
        const ScalarInput& amount = chosen->mix.amount;
        chosen = &materials[amount.texture == kNone && amount.factor > kHalf ? chosen->mix.second : chosen->mix.first];
    }
    plan.warn(code::kMaterialApproximated, mix, "is a mix, and became one of its materials");
    Material result = *chosen;
    result.name = mix.name;
    result.extras = mix.extras;
    result.alpha_mode = mix.alpha_mode;
    result.alpha_cutoff = mix.alpha_cutoff;
    result.opacity = mix.opacity;
    result.emission = mix.emission;
    result.emits_both_sides = mix.emits_both_sides;
    mix = result;
}

void reduce_transmission(const Plan& plan, Material& material) {
    const ScalarInput transmission = std::exchange(material.gltf.transmission, {});
    const bool is_solid = std::exchange(material.gltf.thickness, {}).factor > 0;
    // Opaque windows would leave a room dark, so what is mostly glass becomes the glass that the profile has.
    if (transmission.texture == kNone && transmission.factor >= kHalf && material.metallic.factor < kHalf) {
        plan.warn(code::kMaterialApproximated, material, "transmits light, and became a smooth dielectric");
        material.model = is_solid ? MaterialModel::Dielectric : MaterialModel::ThinDielectric;
        material.transmittance = std::exchange(material.base_color, {Vec3(1)});
        material.roughness = material.roughness_v = material.metallic = {};
        material.double_sided = 1;
    } else if (transmission.factor > 0 || material.model == MaterialModel::DiffuseTransmission) {
        plan.warn(code::kTransmissionDropped, material, "lets light through, and became opaque");
        if (material.model == MaterialModel::DiffuseTransmission) material.model = MaterialModel::Diffuse;
        material.transmittance = Material{}.transmittance;
    }
    const bool is_rough = material.roughness != ScalarInput{} || material.roughness_v != ScalarInput{};
    if (material.model == MaterialModel::Dielectric && is_rough) {
        plan.warn(code::kRoughTransmissionApproximated, material, "is rough glass, and became smooth");
        material.roughness = material.roughness_v = {};
    }
}

// pbrt's alpha and MTL's opacity maps are cut-outs, in the main. glTF has a mode for those, and BLEND is not it.
void reduce_alpha(const Plan& plan, Material& material) {
    if (material.alpha_mode == AlphaMode::Blend) {
        const bool has_map = material.opacity.texture != kNone;
        const bool is_cut_out = plan.format == SceneFormat::Pbrt || (plan.format == SceneFormat::Obj && has_map);
        material.alpha_mode = is_cut_out ? AlphaMode::Mask : AlphaMode::Opaque;
        material.alpha_cutoff = kHalf;
        if (is_cut_out) {
            plan.job.log.info(code::kAlphaApproximated, plan.job.entry, "alpha is a mask, with its edge at 0.5");
        } else {
            plan.warn(code::kAlphaApproximated, material, "is blended, and became opaque");
        }
    }
    if (material.alpha_mode == AlphaMode::Opaque) material.opacity = {1};
}

// These have no mean that could stand in for them.
void drop_textures(const Plan& plan, Material& material) {
    if (std::exchange(material.bump, {}).texture != kNone && material.normal_map.texture == kNone) {
        plan.warn(code::kNormalMapDropped, material, "has a bump map, which is left out");
    }
    if (std::exchange(material.coat.normal_map, {}).texture != kNone) {
        plan.warn(code::kNormalMapDropped, material, "has a normal map for its coat, which is left out");
    }
    if (std::exchange(material.occlusion, {1}).texture != kNone) {
        plan.warn(code::kTextureDropped, material, "has an occlusion texture, which is left out");
    }
    if (std::exchange(material.gltf.anisotropy.texture, kNone) != kNone) {
        plan.warn(code::kTextureDropped, material, "has an anisotropy texture, which is left out");
    }
    material.mix = {};
}

}  // namespace

void reduce_materials(Plan& plan) {
    ir::Scene& scene = plan.job.scene;
    std::vector<bool> placed(scene.materials.size());
    for (const Part& part : scene.parts) placed[part.material] = true;
    const std::vector<Material> sources = scene.materials;
    for (std::size_t i = 0; i < placed.size(); ++i) {
        if (!placed[i]) continue;
        Material& material = scene.materials[i];
        settle_mix(plan, sources, material);
        fold_constants(scene, material);
        reduce_transmission(plan, material);
        reduce_alpha(plan, material);
        drop_textures(plan, material);
        admit_emission(plan, material, 1);
        if (std::exchange(material.double_sided, 1) == 0) {
            plan.job.log.warn(
                code::kSidednessIgnored, plan.job.entry,
                "the budget profile stores no sidedness; a single-sided material is seen from behind too");
        }
    }
}

}  // namespace ludus::budget
