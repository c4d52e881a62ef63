#pragma once

#include "ludus/transport/bsdf/bsdf.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// Three lobes around the normal, each (p + 2) / 2π · (cos out · cos in)^p.
struct ProjectBsdf {
    Vec3 color;
    Vec3 weights;  ///< They sum to 1.
    Vec3 powers;

    [[nodiscard]] LUDUS_HD BsdfValue evaluate(const Vec3& out, const Vec3& in) const {
        BsdfValue sum;
        for (int i = 0; i < 3 && in.z > 0; ++i) {
            const float pdf = (powers[i] + 2) * 0.5F * kInvPi * std::pow(in.z, powers[i] + 1);
            sum.add({Vec3(pdf * std::pow(out.z, powers[i])), pdf}, color * weights[i], weights[i]);
        }
        return sum;
    }
    [[nodiscard]] LUDUS_HD BsdfSample sample(const Vec3& out, float u_lobe, const Vec2& u) const {
        const float later = u_lobe < weights.x + weights.y ? powers.y : powers.z;
        const float power = u_lobe < weights.x ? powers.x : later;
        const Vec3 in = direction_at(std::pow(1 - u.x, 1 / (power + 2)), u.y);
        return make_sample(in, evaluate(out, in));
    }
    [[nodiscard]] LUDUS_HD Vec3 albedo() const { return color; }
};

}  // namespace ludus::transport
