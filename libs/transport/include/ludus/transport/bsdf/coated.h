#pragma once

// pbrt's layered materials, in closed form over a CoatTable.

#include "ludus/transport/bsdf/coat_table.h"
#include "ludus/transport/bsdf/conductor.h"
#include "ludus/transport/bsdf/diffuse.h"

namespace ludus::transport {

/// The two lobes that every coated material has: the reflection off the top, and what diffuses out of the layer.
/// On its own it is pbrt's coateddiffuse.
struct CoatedBsdf {
    const CoatTable* table;
    Microfacets facets;
    float eta;
    Vec3 diffuse;  ///< The table's diffuse_albedo() of the base.

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        if (in.z <= 0) return {};
        const CoatResponse seen = table->at(out.z);
        const float top = top_share(seen);
        BsdfValue sum;
        sum.add(lambert(in), diffuse * (seen.diffused * table->at(in.z).diffused), 1 - top);
        const FacetValue lobe = facets.reflection(out, in);
        if (lobe.pdf > 0) sum.add({Vec3(lobe.value), lobe.pdf}, Vec3(fresnel_dielectric(lobe.cosine, eta)), top);
        return sum;
    }

    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const float top = top_share(table->at(out.z));
        if (u_lobe < top && facets.smooth())
            return {mirror(out), Vec3(fresnel_dielectric(out.z, eta) / top), kSpecular};
        const Vec3 in = u_lobe < top ? reflect_about(out, facets.sample(out, u)) : sample_cosine(u);
        return make_sample(in, evaluate(out, in));
    }

    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return diffuse + table->at(1).reflected; }

    [[nodiscard]] LUDUS_HD float top_share(const CoatResponse& seen) const {
        // Highlights are far brighter than their share of the albedo, so they are never sampled rarely.
        constexpr float kLeast = 0.15F;
        return std::max(kLeast, seen.reflected / (seen.reflected + max_of(diffuse) * seen.diffused + 1e-20F));
    }
};

/// Adds a third lobe: the metal as seen through the coat. That is exact for the first bounce under a smooth coat.
/// A rough coat widens the lobe, and light that is trapped in the layer for longer leaves it diffusely.
class CoatedConductorBsdf {
public:
    /// `metal` has its index relative to air.
    LUDUS_HD CoatedConductorBsdf(const CoatTable& table, const Microfacets& top, float eta, float thickness,
                                 const ConductorBsdf& metal)
        : metal_{widened(metal.facets, top, eta), {metal.ior.eta / eta, metal.ior.k / eta}},
          color_(metal_.ior.reflectance(kTypicalCosine)),
          coat_{&table, top, eta, table.diffuse_albedo(color_)},
          thickness_(thickness) {}

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        if (in.z <= 0) return {};
        const float share = metal_share(out);
        BsdfValue sum;
        sum.add(coat_.evaluate(out, in), Vec3(1), 1 - share);
        const Vec3 inner_out = inside(out);
        const Vec3 inner_in = inside(in);
        if (inner_in.z <= 0) return sum;
        // Solid angle inside the coat, per solid angle outside it.
        const float jacobian = in.z / (square(coat_.eta) * inner_in.z);
        sum.add(metal_.evaluate(inner_out, inner_in), through_coat(out.z, in.z) * jacobian, share * jacobian);
        return sum;
    }

    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const float share = metal_share(out);
        const bool from_metal = choose(share, u_lobe);
        BsdfSample lobe = from_metal ? metal_.sample(inside(out), 0, u) : coat_.sample(out, u_lobe, u);
        if (lobe.pdf == kSpecular) {
            const Vec3 scale = from_metal ? through_coat(out.z, out.z) / share : Vec3(1 / (1 - share));
            return {mirror(out), lobe.weight * scale, kSpecular};
        }
        if (lobe.pdf == 0) return {};
        if (from_metal) lobe.in = {Vec2(lobe.in) * coat_.eta, refracted_cosine(lobe.in.z, 1 / coat_.eta)};
        return make_sample(lobe.in, evaluate(out, lobe.in));
    }

    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return color_; }

private:
    static constexpr float kTypicalCosine = 0.85F;

    /// A facet of slope m turns a reflected ray by 2m, and a refracted one by (1 − 1/eta)m, going in and coming out.
    LUDUS_HD static Microfacets widened(const Microfacets& metal, const Microfacets& top, float eta) {
        const Vec2 added = top.smooth() ? Vec2(0) : top.alpha() * top.alpha() * (0.5F * square(1 - 1 / eta));
        const Vec2 variance = metal.alpha() * metal.alpha() + added;
        return Microfacets({std::sqrt(variance.x), std::sqrt(variance.y)});
    }

    [[nodiscard]] LUDUS_HD Vec3 inside(const Vec3& v) const {
        return {Vec2(v) / coat_.eta, refracted_cosine(v.z, coat_.eta)};
    }

    /// What is left after both crossings of the coat, with the glossy echoes between the coat and the metal.
    [[nodiscard]] LUDUS_HD Vec3 through_coat(float out, float in) const {
        const CoatResponse a = coat_.table->at(out);
        const CoatResponse b = coat_.table->at(in);
        const auto depth = [&](float cosine) { return thickness_ / (refracted_cosine(cosine, coat_.eta) + 1e-6F); };
        const float echo = coat_.table->echo * std::sqrt(a.reflected * b.reflected);
        return a.entered * b.entered * std::exp(-depth(out) - depth(in)) / (1.0F - color_ * std::min(echo, 0.999F));
    }

    [[nodiscard]] LUDUS_HD float metal_share(const Vec3& out) const {
        const CoatResponse seen = coat_.table->at(out.z);
        const float total = seen.entered * max_of(color_) * std::exp(-2 * thickness_);
        const float diffused = max_of(coat_.diffuse) * seen.diffused;
        return std::clamp(total / (total + 2 * diffused + seen.reflected + 1e-20F), 0.05F, 0.9F);
    }

    ConductorBsdf metal_;
    Vec3 color_;
    CoatedBsdf coat_;
    float thickness_;
};

}  // namespace ludus::transport
