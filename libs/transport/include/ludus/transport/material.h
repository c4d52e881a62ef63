#pragma once

// From a material's record to its BSDF at a point. A new model needs its BSDF's header and a case in with_bsdf().

#include "ludus/transport/bsdf/coated.h"
#include "ludus/transport/bsdf/metallic_roughness.h"
#include "ludus/transport/bsdf/project.h"
#include "ludus/transport/shading_frame.h"

namespace ludus::transport {

/// Follows mixes down to one material, each chosen in proportion to its share.
LUDUS_HD inline const MaterialData& pick_material(const Inputs& inputs, Index index, float u) {
    const MaterialData* material = &inputs.scene.materials[index];
    while (material->source.model == MaterialModel::Mix) {
        const MaterialMix& mix = material->source.mix;
        material = &inputs.scene.materials[choose(saturate(inputs(mix.amount)), u) ? mix.second : mix.first];
    }
    return *material;
}

/// A material at a point, seen from one side.
struct Shading {
    ShadingPoint point;
    const MaterialData* material = nullptr;
    Frame frame;               ///< Its z is on the viewer's side.
    bool from_outside = true;  ///< Whether that is the front.
    float noise = 0;           ///< A spare random number.

    /// Chooses the point's material, where it is a mix.
    LUDUS_HD void pick(float u) {
        material = &pick_material(point.inputs(), point.triangle.part().material, u);
        noise = u;
    }

    LUDUS_HD void face(const Vec3& to_viewer) {
        frame = shading_frame(point, *material);
        from_outside = dot(frame.z, to_viewer) >= 0;
        // A shading normal that faces away from a viewer who sees the front would light the surface from behind. pbrt's
        // models accept that. glTF's assets, with their strong normal maps, would be speckled with black.
        const bool sees_front = dot(point.placed.normal, to_viewer) >= 0;
        if (material->source.model == MaterialModel::MetallicRoughness && sees_front != from_outside) {
            constexpr float kMargin = 0.02F;
            const float cosine = dot(frame.z, to_viewer);
            frame = Frame::around(normalize(frame.z - to_viewer * (cosine + std::copysign(kMargin, cosine))), frame.x);
            from_outside = sees_front;
        }
        frame.z *= from_outside ? 1.0F : -1.0F;
    }

    [[nodiscard]] LUDUS_HD Vec3 base_color() const {
        return saturate(point.value(material->source.base_color) * Vec3(point.triangle.color(point.barycentric)));
    }

    [[nodiscard]] LUDUS_HD Vec2 roughness(const ScalarInput& u, const ScalarInput& v) const {
        const float along = point.value(u);
        return {along, v == u ? along : point.value(v)};
    }

    [[nodiscard]] LUDUS_HD Microfacets facets(const Vec2& roughness) const {
        return Microfacets(roughness * roughness, material->source.distribution);
    }

    /// The index of the far side over that of the viewer's.
    [[nodiscard]] LUDUS_HD float relative_ior() const {
        const float ior = material->source.ior > 0 ? material->source.ior : 1;
        return from_outside ? ior : 1 / ior;
    }
};

LUDUS_HD inline ConductorBsdf conductor_at(const Shading& shading, const Vec2& roughness) {
    const ConductorOptics& optics = shading.material->source.conductor;
    const Inputs inputs = shading.point.inputs();
    return {shading.facets(roughness), optics.from_base_color != 0 ? ComplexIor::from_reflectance(shading.base_color())
                                                                   : ComplexIor{inputs(optics.eta), inputs(optics.k)}};
}

/// Whether a pair of roughnesses needs a coat table for each level.
LUDUS_HD inline bool varies(const ScalarInput& u, const ScalarInput& v) {
    return u.texture != kNone || v.texture != kNone;
}

/// Where roughness is textured, picks one of the nearest tables at random, which interpolates them on average.
LUDUS_HD inline const CoatTable& coat_table_at(const Shading& shading, Vec2 top, Vec2 base) {
    const Material& source = shading.material->source;
    const auto level = [&](const Vec2& roughness) {
        const float place = saturate(0.5F * (roughness.x + roughness.y)) * (kCoatRoughnessLevels - 1);
        return std::min(static_cast<Index>(place + shading.noise), kCoatRoughnessLevels - 1);
    };
    Index table = varies(source.coat.roughness, source.coat.roughness_v) ? level(top) : 0;
    if (source.model == MaterialModel::CoatedConductor && varies(source.roughness, source.roughness_v)) {
        table = table * kCoatRoughnessLevels + level(base);
    }
    return shading.point.triangle.scene().coat_tables[shading.material->first_coat_table + table];
}

LUDUS_HD inline CoatedBsdf coated_diffuse_at(const Shading& shading) {
    const Coat& coat = shading.material->source.coat;
    const Vec2 top = shading.roughness(coat.roughness, coat.roughness_v);
    const CoatTable& table = coat_table_at(shading, top, Vec2(0));
    return {&table, shading.facets(top), coat.ior, table.diffuse_albedo(shading.base_color())};
}

LUDUS_HD inline CoatedConductorBsdf coated_conductor_at(const Shading& shading) {
    const Material& source = shading.material->source;
    const Vec2 top = shading.roughness(source.coat.roughness, source.coat.roughness_v);
    const Vec2 base = shading.roughness(source.roughness, source.roughness_v);
    return {coat_table_at(shading, top, base), shading.facets(top), source.coat.ior, source.coat.thickness,
            conductor_at(shading, base)};
}

/// KHR_materials_anisotropy: turns the frame's x to the direction of the stretch, and returns its strength.
LUDUS_HD inline float turn_for_anisotropy(Shading& shading) {
    const GltfExtensions& gltf = shading.material->source.gltf;
    if (gltf.anisotropy.factor == 0) return 0;
    const Inputs inputs = shading.point.inputs();
    const Vec3 texel = gltf.anisotropy.texture == kNone
                           ? Vec3(1, 0.5F, 1)
                           : evaluate_texture(inputs.scene, gltf.anisotropy.texture, inputs.coords);
    const Vec3 stored = normalize_or({Vec2(texel) * 2.0F - 1.0F, 0}, {1, 0, 0});
    const Vec2 turn = unit_circle(gltf.anisotropy_rotation * 0.5F * kInvPi);
    const Vec2 along(turn.x * stored.x - turn.y * stored.y, turn.y * stored.x + turn.x * stored.y);
    const Frame old = shading.frame;
    shading.frame = {old.to_world({along, 0}), old.to_world({-along.y, along.x, 0}), old.z};
    return saturate(gltf.anisotropy.factor * texel.z);
}

LUDUS_HD inline MetallicRoughnessBsdf metallic_roughness_at(Shading& shading) {
    const Material& source = shading.material->source;
    const Inputs inputs = shading.point.inputs();
    MetallicRoughnessBsdf bsdf{};
    GltfBase& base = bsdf.base;
    base.albedos = inputs.scene.albedo_table.data();
    base.color = shading.base_color();
    base.metallic = saturate(inputs(source.metallic));
    base.roughness = saturate(inputs(source.roughness));
    const float alpha = square(base.roughness);
    base.facets = Microfacets({blend(alpha, 1.0F, square(turn_for_anisotropy(shading))), alpha});
    base.f90 = saturate(inputs(source.gltf.specular));
    base.f0 = saturate(inputs(source.gltf.specular_color) * square((source.ior - 1) / (source.ior + 1))) * base.f90;
    base.transmission = saturate(inputs(source.gltf.transmission));
    if (source.gltf.thickness.factor > 0 && base.transmission > 0) base.eta = shading.relative_ior();

    bsdf.sheen_color = saturate(inputs(source.gltf.sheen_color));
    bsdf.sheen_roughness = saturate(inputs(source.gltf.sheen_roughness));
    bsdf.clearcoat = saturate(inputs(source.coat.weight));
    if (bsdf.clearcoat == 0) return bsdf;
    bsdf.clearcoat_facets = Microfacets(Vec2(square(saturate(inputs(source.coat.roughness)))));
    const ShadingPoint& point = shading.point;
    Vec3 normal = point.triangle.shading_normal(point.barycentric, point.placed.normal);
    if (source.coat.normal_map.texture != kNone) {
        normal = mapped_normal(point, tangent_frame(point, normal), source.coat.normal_map);
    }
    bsdf.clearcoat_normal = shading.frame.to_local(shading.from_outside ? normal : -normal);
    return bsdf;
}

LUDUS_HD inline ProjectBsdf project_at(const Shading& shading) {
    const Material& source = shading.material->source;
    const Vec3& weights = source.project.weights;
    return {shading.base_color(), weights / (weights.x + weights.y + weights.z),
            source.project.powers * (1 - saturate(shading.point.value(source.roughness)))};
}

/// As a template argument, for a model that is not known until the material is read. A GPU kernel that is built for
/// one model is a fraction of the size.
inline constexpr MaterialModel kAnyModel = MaterialModel::Mix;

/// Calls `use` with the BSDF, as its own type: each model's code then stands alone, with no union and no further
/// dispatch. It may turn the shading frame about its z.
template <MaterialModel kModel = kAnyModel, class Use>
LUDUS_HD inline void with_bsdf(Shading& shading, const Use& use) {
    const Material& source = shading.material->source;
    const Inputs inputs = shading.point.inputs();
    switch (kModel == kAnyModel ? source.model : kModel) {
        case MaterialModel::DiffuseTransmission:
            use(TranslucentBsdf{shading.base_color(), saturate(inputs(source.transmittance))});
            break;
        case MaterialModel::Conductor:
            use(conductor_at(shading, shading.roughness(source.roughness, source.roughness_v)));
            break;
        case MaterialModel::Dielectric:
            use(DielectricBsdf{shading.facets(shading.roughness(source.roughness, source.roughness_v)),
                               shading.relative_ior(), saturate(inputs(source.transmittance))});
            break;
        case MaterialModel::ThinDielectric: use(ThinDielectricBsdf{source.ior}); break;
        case MaterialModel::CoatedDiffuse: use(coated_diffuse_at(shading)); break;
        case MaterialModel::CoatedConductor: use(coated_conductor_at(shading)); break;
        case MaterialModel::MetallicRoughness: use(metallic_roughness_at(shading)); break;
        case MaterialModel::ProjectBrdf: use(project_at(shading)); break;
        default: {
            const Vec3 purple(0.5F, 0.05F, 0.7F);
            use(DiffuseBsdf{source.model == MaterialModel::Unresolved ? purple : shading.base_color()});
        }
    }
}

}  // namespace ludus::transport
