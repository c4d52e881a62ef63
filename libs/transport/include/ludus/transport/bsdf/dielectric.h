#pragma once

#include "ludus/transport/bsdf/fresnel.h"
#include "ludus/transport/bsdf/microfacet.h"

namespace ludus::transport {

/// The boundary of a solid, smooth or rough, as seen from the side of `out`.
struct DielectricBsdf {
    Microfacets facets;
    float eta;  ///< The index of the far side over that of the near side.
    Vec3 tint{1};

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        if (specular()) return {};
        const bool reflects = in.z > 0;
        const FacetValue lobe = reflects ? facets.reflection(out, in) : facets.refraction(out, in, eta);
        const float fresnel = fresnel_dielectric(lobe.cosine, eta);
        if (reflects) return {Vec3(lobe.value * fresnel), lobe.pdf * fresnel};
        return {tint * (lobe.value * (1 - fresnel) / (eta * eta)), lobe.pdf * (1 - fresnel)};
    }

    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const Vec3 facet = specular() ? Vec3(0, 0, 1) : facets.sample(out, u);
        if (dot(out, facet) <= 0) return {};
        const bool reflects = u_lobe < fresnel_dielectric(dot(out, facet), eta);
        const Vec3 in = reflects ? reflect_about(out, facet) : refract_through(out, facet, eta);
        if (reflects != (in.z > 0)) return {};
        const float crossed = reflects ? 1 : eta;
        if (specular()) return {in, reflects ? Vec3(1) : tint / (eta * eta), kSpecular, crossed};
        return make_sample(in, evaluate(out, in), crossed);
    }

    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return tint; }
    /// Between equal indices, even a rough boundary bends nothing.
    [[nodiscard]] LUDUS_HD bool specular() const { return facets.smooth() || eta == 1; }
};

/// A smooth pane of no thickness, with all the reflections between its two faces.
struct ThinDielectricBsdf {
    float eta;

    [[nodiscard]] LUDUS_HD static BsdfValue evaluate(const Vec3& /*out*/, const Vec3& /*in*/) { return {}; }
    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& /*u*/) const {
        const float face = fresnel_dielectric(out.z, eta);
        return {u_lobe < 2 * face / (1 + face) ? mirror(out) : -out, Vec3(1), kSpecular};
    }
    [[nodiscard]] LUDUS_HD static Vec3 albedo() { return Vec3(1); }
};

}  // namespace ludus::transport
