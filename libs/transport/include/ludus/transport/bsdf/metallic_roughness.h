#pragma once

// glTF's material and its KHR extensions, as three layers. Each passes down what it does not reflect, by the albedo
// scaling of Kelemen and Szirmay-Kalos (2001), so that the whole is reciprocal and gains no energy.

#include "ludus/transport/bsdf/albedo_table.h"
#include "ludus/transport/bsdf/dielectric.h"
#include "ludus/transport/bsdf/diffuse.h"

namespace ludus::transport {

/// The lowest layer: a metal, or a dielectric's specular reflection over its diffuse or transmitting body.
struct GltfBase {
    const AlbedoTable* albedos = nullptr;
    Microfacets facets{Vec2(1)};
    float roughness = 1;
    Vec3 color{1};
    float metallic = 0;
    Vec3 f0{0.04F};  ///< The dielectric's reflectance at normal incidence.
    float f90 = 1;   ///< And at grazing incidence.
    float transmission = 0;
    float eta = 1;  ///< The relative index of the far side, or 1 for a thin wall.

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        const Shares shares = shares_for(out);
        BsdfValue sum;
        if (in.z > 0) {
            const FacetValue lobe = facets.reflection(out, in);
            sum.add({Vec3(lobe.value), lobe.pdf}, reflectance(lobe.cosine), shares.reflection);
            const float under = shares.unreflected * unreflected(albedos->at(roughness, in.z)) /
                                (unreflected(albedos->mean_at(roughness)) + 1e-6F);
            sum.add(lambert(in), color * (under * (1 - metallic) * (1 - transmission)), shares.diffuse);
        } else if (transmission > 0) {
            const FacetValue lobe = eta == 1 ? facets.reflection(out, flip_side(in)) : facets.refraction(out, in, eta);
            sum.add({Vec3(lobe.value), lobe.pdf}, transmittance(lobe.cosine), shares.transmission);
        }
        return sum;
    }

    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const Shares shares = shares_for(out);
        if (u_lobe < shares.diffuse) return make_sample(sample_cosine(u), evaluate(out, sample_cosine(u)));
        const Vec3 facet = facets.sample(out, u);
        Vec3 in = reflect_about(out, facet);
        if (u_lobe >= shares.diffuse + shares.transmission) {
            if (facets.smooth()) return {in, reflectance(out.z) / shares.reflection, kSpecular};
            return in.z > 0 ? make_sample(in, evaluate(out, in)) : BsdfSample{};
        }
        in = eta == 1 ? flip_side(in) : refract_through(out, facet, eta);
        if (in.z >= 0 || refracted_cosine(dot(out, facet), eta) == 0) return {};
        if (facets.smooth()) return {in, transmittance(out.z) / shares.transmission, kSpecular, eta};
        return make_sample(in, evaluate(out, in), eta);
    }

    /// How often each lobe is sampled.
    struct Shares {
        float reflection;
        float diffuse;
        float transmission;
        float unreflected;  ///< Of the light along `out`, by the dielectric.
    };

    [[nodiscard]] LUDUS_HD Shares shares_for(const Vec3& out) const {
        constexpr float kLeastReflection = 0.2F;
        const float passed = unreflected(albedos->at(roughness, out.z));
        // Inside a solid, light at and past the critical angle mostly reflects.
        const float entering = eta < 1 ? std::max(1 - fresnel_dielectric(out.z, eta), 0.3F * roughness) : passed;
        const float body = (1 - metallic) * max_of(color);
        const float diffuse = body * passed * (1 - transmission);
        const float through = body * entering * transmission;
        const float reflected = blend(1 - blend(passed, entering, transmission), max_of(color), metallic);
        const float reflection =
            std::max(kLeastReflection, (reflected + 1e-9F) / (reflected + diffuse + through + 1e-9F));
        const float rest = (1 - reflection) / (diffuse + through + 1e-20F);
        return {reflection, diffuse * rest, through * rest, passed};
    }

    [[nodiscard]] LUDUS_HD float unreflected(const Vec3& albedo) const {
        return saturate(1 - max_of(f0) * albedo.x - f90 * albedo.y);
    }

    /// From inside a solid, Schlick's term takes the angle on the outside.
    [[nodiscard]] LUDUS_HD Vec3 dielectric_reflectance(float cosine) const {
        const float outer = eta < 1 ? refracted_cosine(cosine, eta) : cosine;
        return outer == 0 ? Vec3(1) : blend(f0, Vec3(f90), schlick_weight(outer));
    }

    [[nodiscard]] LUDUS_HD Vec3 reflectance(float cosine) const {
        return blend(dielectric_reflectance(cosine), blend(color, Vec3(1), schlick_weight(cosine)), metallic);
    }

    [[nodiscard]] LUDUS_HD Vec3 transmittance(float cosine) const {
        return color * ((1 - metallic) * transmission * (1 - max_of(dielectric_reflectance(cosine))) / (eta * eta));
    }
};

/// The base under KHR_materials_sheen and KHR_materials_clearcoat.
struct MetallicRoughnessBsdf {
    GltfBase base{};
    Vec3 sheen_color{0};
    float sheen_roughness = 0;
    float clearcoat = 0;
    Microfacets clearcoat_facets{Vec2(0)};
    Vec3 clearcoat_normal{0, 0, 1};  ///< In the base's frame.

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        return over_base(out, in, base.evaluate(out, in));
    }

    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const float coat = clearcoat_share(out);
        Vec3 in;
        if (choose(coat, u_lobe)) {
            const Frame frame = Frame::around(clearcoat_normal);
            const Vec3 local = frame.to_local(out);
            const Vec3 reflected = reflect_about(local, clearcoat_facets.sample(local, u));
            in = frame.to_world(reflected);
            if (reflected.z <= 0 || in.z <= 0) return {};
            if (clearcoat_facets.smooth()) return {in, Vec3(clearcoat_reflectance(local.z) / coat), kSpecular};
        } else if (choose(sheen_share(), u_lobe)) {
            in = sample_cosine(u);
        } else {
            BsdfSample lobe = base.sample(out, u_lobe, u);
            if (lobe.pdf == 0 || (clearcoat == 0 && sheen_share() == 0)) return lobe;
            if (lobe.pdf != kSpecular) {
                return make_sample(lobe.in, over_base(out, lobe.in, {lobe.weight * lobe.pdf, lobe.pdf}), lobe.eta);
            }
            lobe.weight *=
                under_clearcoat(out, lobe.in) * under_sheen(out, lobe.in) / ((1 - coat) * (1 - sheen_share()));
            return lobe;
        }
        return make_sample(in, evaluate(out, in));
    }

    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return base.color; }

    /// The whole, given the base's value.
    [[nodiscard]] LUDUS_HD BsdfValue over_base(const Vec3& out, const Vec3& in, BsdfValue below) const {
        if (sheen_share() > 0) {
            BsdfValue sum;
            sum.add(below, Vec3(under_sheen(out, in)), 1 - sheen_share());
            if (in.z > 0) sum.add({sheen_color * sheen(out, in), lambert(in).pdf}, Vec3(1), sheen_share());
            below = sum;
        }
        if (clearcoat == 0) return below;
        const float coat = clearcoat_share(out);
        BsdfValue sum;
        sum.add(below, Vec3(under_clearcoat(out, in)), 1 - coat);
        if (in.z <= 0) return sum;
        const Frame frame = Frame::around(clearcoat_normal);
        const FacetValue lobe = clearcoat_facets.reflection(frame.to_local(out), frame.to_local(in));
        sum.add({Vec3(lobe.value), lobe.pdf}, Vec3(clearcoat_reflectance(lobe.cosine)), coat);
        return sum;
    }

    [[nodiscard]] LUDUS_HD float sheen_share() const { return 0.4F * max_of(sheen_color); }

    [[nodiscard]] LUDUS_HD float sheen_albedo(const Vec3& out, const Vec3& in) const {
        return std::max(base.albedos->at(sheen_roughness, out.z).z,
                        base.albedos->at(sheen_roughness, std::abs(in.z)).z);
    }

    /// The published lobe reflects more than it receives at grazing angles, and is scaled down there.
    [[nodiscard]] LUDUS_HD float sheen(const Vec3& out, const Vec3& in) const {
        return sheen_lobe(out, in, sheen_roughness) / std::max(1.0F, sheen_albedo(out, in));
    }

    [[nodiscard]] LUDUS_HD float under_sheen(const Vec3& out, const Vec3& in) const {
        return sheen_share() > 0 ? 1 - max_of(sheen_color) * saturate(sheen_albedo(out, in)) : 1;
    }

    [[nodiscard]] LUDUS_HD float clearcoat_reflectance(float cosine) const {
        return clearcoat * blend(0.04F, 1.0F, schlick_weight(cosine));
    }

    [[nodiscard]] LUDUS_HD float clearcoat_share(const Vec3& out) const {
        const float cosine = dot(out, clearcoat_normal);
        return cosine > 0 ? std::min(0.9F, 0.15F * clearcoat + clearcoat_reflectance(cosine)) : 0;
    }

    [[nodiscard]] LUDUS_HD float under_clearcoat(const Vec3& out, const Vec3& in) const {
        const float lower = std::min(std::abs(dot(out, clearcoat_normal)), std::abs(dot(in, clearcoat_normal)));
        return 1 - clearcoat_reflectance(lower);
    }
};

}  // namespace ludus::transport
