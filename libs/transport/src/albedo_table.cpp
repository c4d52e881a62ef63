#include "ludus/core/parallel.h"
#include "ludus/transport/bsdf/fresnel.h"
#include "ludus/transport/bsdf/microfacet.h"
#include "ludus/transport/sampler.h"
#include "stages.h"

namespace ludus::transport {
namespace {

Vec3 integrate_albedos(float roughness, float cosine) {
    constexpr std::uint32_t kSamples = 256;
    const Microfacets facets(Vec2(square(roughness)));
    const Vec3 out = direction_at(std::max(cosine, 1e-3F), 0);
    Vec3 sum(0);
    for (std::uint32_t i = 0; i < kSamples; ++i) {
        const auto u = Sampler(0, i).next<2>();
        const Vec3 facet = facets.sample(out, {u[0], u[1]});
        const Vec3 in = reflect_about(out, facet);
        const float grazing = schlick_weight(dot(out, facet));
        if (in.z > 0) sum += Vec3(1 - grazing, grazing, 0) * facets.unshadowed(out, in);
        // Sheen is brightest near the horizon, where a uniform hemisphere has more samples than a cosine.
        sum.z += 2 * kPi * sheen_lobe(out, direction_at(1 - u[0], u[1]), roughness);
    }
    return sum / static_cast<float>(kSamples);
}

}  // namespace

AlbedoTable tabulate_albedos() {
    constexpr float kStep = 1.0F / AlbedoTable::kSteps;
    constexpr int kMeanSteps = 64;
    AlbedoTable table;
    parallel_for(table.directional.size(), [&](std::size_t row) {
        for (std::size_t column = 0; column <= AlbedoTable::kSteps; ++column) {
            table.directional[row][column] =
                integrate_albedos(static_cast<float>(row) * kStep, square(static_cast<float>(column) * kStep));
        }
    });
    for (std::size_t row = 0; row <= AlbedoTable::kSteps; ++row) {
        for (int i = 0; i < kMeanSteps; ++i) {
            const float cosine = (static_cast<float>(i) + 0.5F) / kMeanSteps;
            table.mean[row] += table.at(static_cast<float>(row) * kStep, cosine) * (2 * cosine / kMeanSteps);
        }
    }
    return table;
}

}  // namespace ludus::transport
