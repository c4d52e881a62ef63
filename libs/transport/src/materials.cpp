// What the integrator must know of a material before it evaluates it.

#include "ludus/scene/optics.h"
#include "ludus/transport/bsdf/microfacet.h"
#include "stages.h"

namespace ludus::transport {
namespace {

bool is_rough(const Material& material) {
    const auto rough = [](const ScalarInput& input) {
        return input.texture != kNone || square(input.factor) >= Microfacets::kSmooth;
    };
    return rough(material.roughness) || rough(material.roughness_v);
}

std::uint32_t scattering_traits(const Material& material) {
    constexpr std::uint32_t kBothSides = trait::kScatters | trait::kTransmits;
    switch (material.model) {
        case MaterialModel::ThinDielectric:
        case MaterialModel::Interface:
        case MaterialModel::Unlit:
        case MaterialModel::Mix: return 0;
        case MaterialModel::Conductor: return is_rough(material) ? trait::kScatters : 0;
        case MaterialModel::Dielectric: return is_rough(material) ? kBothSides : 0;
        case MaterialModel::DiffuseTransmission: return kBothSides;
        case MaterialModel::MetallicRoughness:
            return material.gltf.transmission.factor > 0 ? kBothSides : trait::kScatters;
        default: return trait::kScatters;
    }
}

bool is_oriented(const Material& material) {
    return is_anisotropic(material) || material.normal_map.texture != kNone || material.bump.texture != kNone;
}

bool is_culled(const Material& material) {
    return material.double_sided == 0 && material.gltf.transmission.factor == 0;
}

std::uint32_t own_traits(const Material& material) {
    std::uint32_t traits = scattering_traits(material);
    for_each_texture(material, [&](Index texture) { traits |= texture != kNone ? trait::kTextured : 0; });
    if (is_oriented(material)) traits |= trait::kOriented;
    if (material.alpha_mode != AlphaMode::Opaque) traits |= trait::kCutout;
    if (max_of(material.emission.factor) > 0) traits |= trait::kEmits;
    if (is_culled(material)) traits |= trait::kCulled;
    return traits;
}

/// A textured roughness counts as its factor, which is the most that it can be.
Gloss gloss_of(const Material& material, std::uint32_t traits) {
    // The light in a highlight may be hidden. Where there is a diffuse lobe too, the other lights then still need their
    // samples, so that highlight is taken as wide, which favours a light about fivefold at most.
    constexpr Gloss kMetal{0.9F, 0};
    constexpr Gloss kCoat{0.15F, 0.02F};
    const auto lobe = [&](const Gloss& least, const ScalarInput& u, const ScalarInput& v) {
        // A mirror takes no light samples, and a wide lobe chooses no better than the cosine does.
        constexpr float kWidest = 0.5F;
        const float alpha = u.factor * v.factor;
        const bool helps = is_between(alpha, Microfacets::kSmooth, kWidest) && (traits & trait::kTransmits) == 0;
        return helps ? Gloss{least.share, std::max(least.width, 2 * square(alpha))} : Gloss{};
    };
    switch (material.model) {
        case MaterialModel::Conductor: return lobe(kMetal, material.roughness, material.roughness_v);
        case MaterialModel::CoatedConductor: return lobe(kCoat, material.roughness, material.roughness_v);
        case MaterialModel::CoatedDiffuse: return lobe(kCoat, material.coat.roughness, material.coat.roughness_v);
        case MaterialModel::MetallicRoughness:
            return lobe(material.metallic == ScalarInput{1} ? kMetal : kCoat, material.roughness, material.roughness);
        default: return {};
    }
}

}  // namespace

std::vector<MaterialData> classify_materials(const SceneTables& tables) {
    std::vector<MaterialData> materials;
    materials.reserve(tables.materials.size());
    for (const Material& material : tables.materials) {
        std::uint32_t traits = own_traits(material);
        if (material.model == MaterialModel::Mix) {
            traits |= (materials[material.mix.first].traits | materials[material.mix.second].traits) & trait::kTextured;
        }
        materials.push_back({.source = material, .traits = traits, .gloss = gloss_of(material, traits)});
    }
    return materials;
}

std::vector<PartData> resolve_parts(const SceneTables& tables, std::span<const MaterialData> materials) {
    std::vector<PartData> parts;
    parts.reserve(tables.parts.size());
    for (const Part& part : tables.parts) {
        const MeshInfo& mesh = tables.meshes[part.mesh];
        parts.push_back({mesh.triangles, mesh.positions, mesh.normals, mesh.tangents, mesh.uv0, mesh.uv1, mesh.colors,
                         part.material, materials[part.material].traits, part.inside, part.outside});
    }
    return parts;
}

}  // namespace ludus::transport
