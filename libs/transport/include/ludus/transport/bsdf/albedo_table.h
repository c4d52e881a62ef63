#pragma once

#include <array>
#include <cstdint>

#include "ludus/transport/numeric.h"

namespace ludus::transport {

/// How much light glTF's upper layers reflect, so that what lies under them can be given the rest.
/// x and y are a GGX lobe's albedo under Schlick's Fresnel term, per unit of reflectance at normal and at grazing
/// incidence; z is the sheen lobe's.
struct AlbedoTable {
    static constexpr std::uint32_t kSteps = 16;
    using Row = std::array<Vec3, kSteps + 1>;

    /// By roughness, then by the square root of the cosine, which gives grazing angles more entries.
    std::array<Row, kSteps + 1> directional{};
    /// By roughness: the cosine-weighted mean.
    Row mean{};

    [[nodiscard]] LUDUS_HD Vec3 at(float roughness, float cosine) const {
        const float root = safe_sqrt(cosine);
        return interpolate(roughness, [&](std::uint32_t row) {
            return interpolate(root, [&](std::uint32_t column) { return directional[row][column]; });
        });
    }
    [[nodiscard]] LUDUS_HD Vec3 mean_at(float roughness) const {
        return interpolate(roughness, [&](std::uint32_t row) { return mean[row]; });
    }

    template <class Entry>
    LUDUS_HD static Vec3 interpolate(float x, const Entry& entry) {
        const float place = below_one(x) * kSteps;
        const auto step = static_cast<std::uint32_t>(place);
        return blend(entry(step), entry(step + 1), place - static_cast<float>(step));
    }
};

/// KHR_materials_sheen's white lobe, times the cosine of `in`: the distribution of Estevez and Kulla, "Production
/// Friendly Microfacet Sheen BRDF", 2017, with their fit of its shadowing.
LUDUS_HD inline float sheen_lobe(const Vec3& out, const Vec3& in, float roughness) {
    // The fit holds down to this width.
    const float alpha = std::max(square(roughness), 0.03F);
    const float t = square(1 - alpha);
    const auto fit = [&](float x) {
        return blend(21.5473F, 25.3245F, t) /
                   (1 + blend(3.82987F, 3.32435F, t) * std::pow(x, blend(0.19823F, 0.16801F, t))) +
               blend(-1.97760F, -1.27393F, t) * x + blend(-4.32054F, -4.85967F, t);
    };
    const float middle = 2 * fit(0.5F);
    const auto lambda = [&](float cosine) {
        return std::exp(cosine < 0.5F ? fit(cosine) : middle - fit(saturate(1 - cosine)));
    };
    const float sin2 = saturate(1 - square(normalize(out + in).z));
    const float density = (2 + 1 / alpha) * std::pow(sin2, 0.5F / alpha) * 0.5F * kInvPi;
    return density / (4 * out.z * (1 + lambda(out.z) + lambda(in.z)));
}

}  // namespace ludus::transport
