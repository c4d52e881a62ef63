#pragma once

#include "ludus/transport/bsdf/bsdf.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// A white Lambertian lobe.
LUDUS_HD inline BsdfValue lambert(const Vec3& in) {
    const float pdf = std::max(0.0F, in.z) * kInvPi;
    return {Vec3(pdf), pdf};
}

struct DiffuseBsdf {
    Vec3 color;

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& /*out*/, const Vec3& in) const {
        const float pdf = lambert(in).pdf;
        return {color * pdf, pdf};
    }
    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& /*out*/, float /*u_lobe*/, const Vec2& u) const {
        const Vec3 in = sample_cosine(u);
        return {in, color, in.z * kInvPi};
    }
    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return color; }
};

/// Lambertian on both sides, like paper or a leaf.
struct TranslucentBsdf {
    Vec3 reflectance;
    Vec3 transmittance;

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& /*out*/, const Vec3& in) const {
        BsdfValue sum;
        sum.add(lambert(in), reflectance, reflected_share());
        sum.add(lambert(flip_side(in)), transmittance, 1 - reflected_share());
        return sum;
    }
    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const Vec3 in = u_lobe < reflected_share() ? sample_cosine(u) : flip_side(sample_cosine(u));
        return make_sample(in, evaluate(out, in));
    }
    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return reflectance + transmittance; }

    [[nodiscard]] LUDUS_HD float reflected_share() const {
        return max_of(reflectance) / (max_of(reflectance) + max_of(transmittance) + 1e-20F);
    }
};

}  // namespace ludus::transport
