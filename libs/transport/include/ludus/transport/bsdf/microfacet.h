#pragma once

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007, with the height-correlated masking
// of Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", 2014.

#include "ludus/scene/material.h"
#include "ludus/transport/bsdf/bsdf.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// One direction of a microfacet lobe, without its Fresnel term.
struct FacetValue {
    float value = 0;   ///< Times |cos| of `in`.
    float pdf = 0;     ///< If the facet is sampled and the lobe is certain.
    float cosine = 1;  ///< Between `out` and the facet.
};

/// In all of its functions `out` is above the surface.
class Microfacets {
public:
    /// Widths below this are a perfect mirror, as in pbrt.
    static constexpr float kSmooth = 1e-3F;

    LUDUS_HD explicit Microfacets(const Vec2& alpha, Distribution distribution = Distribution::Ggx)
        : alpha_(std::max(alpha.x, 1e-4F), std::max(alpha.y, 1e-4F)),
          beckmann_(distribution == Distribution::Beckmann) {}

    [[nodiscard]] LUDUS_HD bool smooth() const { return std::max(alpha_.x, alpha_.y) < kSmooth; }
    [[nodiscard]] LUDUS_HD const Vec2& alpha() const { return alpha_; }

    /// A facet's normal. GGX gives only those that `out` sees, by Dupuy and Benyoub, "Sampling Visible GGX Normals
    /// with Spherical Caps", 2023.
    [[nodiscard]] LUDUS_HD Vec3 sample(const Vec3& out, const Vec2& u) const {
        if (smooth()) return {0, 0, 1};
        if (beckmann_) return normalize(Vec3(unit_circle(u.y) * alpha_ * safe_sqrt(-std::log(1 - u.x)), 1));
        const Vec3 stretched = normalize(Vec3(Vec2(out) * alpha_, out.z));
        const Vec3 half = direction_at(1 - u.x * (1 + stretched.z), u.y) + stretched;
        return normalize_or(Vec3(Vec2(half) * alpha_, half.z), {0, 0, 1});
    }

    [[nodiscard]] LUDUS_HD FacetValue reflection(const Vec3& out, const Vec3& in) const {
        if (smooth() || in.z <= 0 || out.z <= 0) return {};
        const Vec3 facet = normalize(out + in);
        const float cosine = dot(out, facet);
        return at_facet(out, in, facet, cosine, 0.25F / cosine);
    }

    /// Into a relative index `eta`, for flux: radiance is further divided by eta².
    [[nodiscard]] LUDUS_HD FacetValue refraction(const Vec3& out, const Vec3& in, float eta) const {
        if (smooth() || in.z >= 0 || out.z <= 0) return {};
        const Vec3 half = normalize_or(out + in * eta, {1, 0, 0});
        const Vec3 facet = half.z < 0 ? -half : half;
        const float cosine = dot(out, facet);
        const float beyond = dot(in, facet);
        if (cosine <= 0 || beyond >= 0 || facet.z == 0) return {};
        return at_facet(out, in, facet, cosine, -beyond / square(beyond + cosine / eta));
    }

    /// Of the light on facets that `out` sees, the share that leaves unshadowed along `in`.
    [[nodiscard]] LUDUS_HD float unshadowed(const Vec3& out, const Vec3& in) const {
        const float masking = 1 + lambda(out);
        return smooth() ? 1 : masking / (masking + lambda(in));
    }

private:
    /// `jacobian` is the solid angle of facets per solid angle of `in`.
    [[nodiscard]] LUDUS_HD FacetValue at_facet(const Vec3& out, const Vec3& in, const Vec3& facet, float cosine,
                                               float jacobian) const {
        const float spread = density(facet) * jacobian;
        const float projected = spread * cosine / out.z;
        const float masking = 1 + lambda(out);
        return {projected / (masking + lambda(in)), beckmann_ ? spread * facet.z : projected / masking, cosine};
    }

    [[nodiscard]] LUDUS_HD float density(const Vec3& facet) const {
        const Vec2 slope = Vec2(facet) / alpha_;
        const float cos2 = facet.z * facet.z;
        const float area = kPi * alpha_.x * alpha_.y;
        if (beckmann_) return std::exp(-dot(slope, slope) / cos2) / (area * cos2 * cos2 + 1e-30F);
        return 1 / (area * square(dot(slope, slope) + cos2));
    }

    /// Smith's Λ. Beckmann's is Walter's rational fit.
    [[nodiscard]] LUDUS_HD float lambda(const Vec3& v) const {
        const float slope2 = (square(v.x * alpha_.x) + square(v.y * alpha_.y)) / (v.z * v.z + 1e-20F);
        if (!beckmann_) return 0.5F * (std::sqrt(1 + slope2) - 1);
        if (slope2 * square(1.6F) <= 1) return 0;
        const float a = 1 / std::sqrt(slope2);
        return std::max(0.0F, (1 + a * (2.276F + 2.577F * a)) / (a * (3.535F + 2.181F * a)) - 1);
    }

    Vec2 alpha_;
    bool beckmann_;
};

}  // namespace ludus::transport
