#pragma once

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// The cosine on the far side of an interface into a relative index `eta`, or 0 under total internal reflection.
LUDUS_HD inline float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1 - (1 - cosine * cosine) / (eta * eta));
}

/// `out` and `normal` are on the same side, and the result is on the other.
LUDUS_HD inline Vec3 refract_through(const Vec3& out, const Vec3& normal, float eta) {
    const float cosine = dot(out, normal);
    return normal * (cosine / eta - refracted_cosine(cosine, eta)) - out * (1 / eta);
}

LUDUS_HD inline float fresnel_dielectric(float cosine, float eta) {
    const float beyond = refracted_cosine(cosine, eta);
    if (beyond == 0) return 1;
    const float parallel = (eta * cosine - beyond) / (eta * cosine + beyond);
    const float perpendicular = (cosine - eta * beyond) / (cosine + eta * beyond);
    return 0.5F * (square(parallel) + square(perpendicular));
}

/// Exact for the complex index eta + ik, in real arithmetic.
LUDUS_HD inline float fresnel_conductor(float cosine, float eta, float k) {
    const float cos2 = cosine * cosine;
    const float sin2 = 1 - cos2;
    const float real = eta * eta - k * k - sin2;
    const float modulus = std::sqrt(real * real + square(2 * eta * k));
    const float cross_term = 2 * cosine * safe_sqrt(0.5F * (modulus + real));
    const float perpendicular = (modulus + cos2 - cross_term) / (modulus + cos2 + cross_term);
    const float base = cos2 * modulus + sin2 * sin2 + 1e-20F;
    return saturate(0.5F * perpendicular * (1 + (base - cross_term * sin2) / (base + cross_term * sin2)));
}

struct ComplexIor {
    Vec3 eta;
    Vec3 k;

    /// pbrt's metal of a given colour at normal incidence.
    LUDUS_HD static ComplexIor from_reflectance(const Vec3& color) {
        const auto extinction = [](float channel) {
            const float reflectance = std::min(saturate(channel), 0.9999F);
            return 2 * std::sqrt(reflectance / (1 - reflectance));
        };
        return {Vec3(1), {extinction(color.r), extinction(color.g), extinction(color.b)}};
    }

    [[nodiscard]] LUDUS_HD Vec3 reflectance(float cosine) const {
        return {fresnel_conductor(cosine, eta.r, k.r), fresnel_conductor(cosine, eta.g, k.g),
                fresnel_conductor(cosine, eta.b, k.b)};
    }
};

/// How far Schlick's approximation has gone from the reflectance at normal incidence to that at grazing.
LUDUS_HD inline float schlick_weight(float cosine) {
    const float x = saturate(1 - cosine);
    return square(square(x)) * x;
}

}  // namespace ludus::transport
