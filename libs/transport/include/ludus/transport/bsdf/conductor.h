#pragma once

#include "ludus/transport/bsdf/fresnel.h"
#include "ludus/transport/bsdf/microfacet.h"

namespace ludus::transport {

struct ConductorBsdf {
    Microfacets facets;
    ComplexIor ior;

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        const FacetValue lobe = facets.reflection(out, in);
        if (lobe.pdf == 0) return {};
        return {ior.reflectance(lobe.cosine) * lobe.value, lobe.pdf};
    }
    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float /*u_lobe*/, const Vec2& u) const {
        if (facets.smooth()) return {mirror(out), ior.reflectance(out.z), kSpecular};
        const Vec3 in = reflect_about(out, facets.sample(out, u));
        return make_sample(in, evaluate(out, in));
    }
    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return ior.reflectance(1); }
};

}  // namespace ludus::transport
