#pragma once

// The estimators of direct light: how a light is sampled, and how that sample and the BSDF's share the credit.

#include "ludus/core/color.h"
#include "ludus/transport/light/emitter.h"
#include "ludus/transport/light/luminaires.h"
#include "ludus/transport/light/sky.h"
#include "ludus/transport/light/tree.h"
#include "ludus/transport/options.h"

namespace ludus::transport {

LUDUS_HD inline bool is_projected(Estimator estimator) {
    return estimator == Estimator::Projected || estimator == Estimator::Resampled;
}

/// The share of a direction's light that goes to the light's sample; the BSDF's sample has the rest.
/// Whatever the estimator, a direction that only one of the two can find is wholly that one's.
LUDUS_HD inline float light_credit(Estimator estimator, float light_pdf, float bsdf_pdf) {
    if (bsdf_pdf == kInfinity || !(light_pdf > 0)) return 0;
    if (light_pdf == kInfinity || estimator == Estimator::Light) return 1;
    if (estimator == Estimator::Bsdf) return 0;
    // Veach and Guibas's power heuristic, in a form that cannot overflow into a NaN.
    return 1 / (1 + square(bsdf_pdf / light_pdf));
}

/// Resampled importance sampling (Talbot et al., 2005) of the tree's choice, with each candidate's unshadowed
/// irradiance and the receiver's gloss as the target, after Shah et al., "Combining Resampled Importance and Projected
/// Solid Angle Samplings for Many Area Light Rendering", 2023. `gain` corrects the weight of a sample of the chosen
/// emitter.
LUDUS_HD inline EmitterChoice resample_emitter(const SceneView& scene, const Receiver& receiver, float u, float u_keep,
                                               float& gain) {
    constexpr int kCandidates = 4;
    EmitterChoice kept;
    float kept_weight = 0;
    float total = 0;
    for (int i = 0; i < kCandidates; ++i) {
        float stratum = below_one((static_cast<float>(i) + u) / kCandidates);
        const EmitterChoice candidate = choose_emitter(scene, receiver, stratum);
        if (candidate.emitter == kNone) continue;
        const Emitter& emitter = scene.emitters[candidate.emitter];
        const float reach = emitter.kind == EmitterKind::Triangle
                                ? TriangleSampler(emitter, receiver, true).form_factor()
                                : (emitter.kind == EmitterKind::Punctual ? 1 : emitter.area) /
                                      length_squared(emitter.position - receiver.position);
        const Polar way = to_polar(emitter.position + (emitter.edge1 + emitter.edge2) / 3.0F - receiver.position);
        const float gloss =
            receiver.response(1, 1 - dot(receiver.mirror, way.direction), emitter.area / square(way.length));
        const float weight = mean_of(emitter.radiance) * reach * gloss / candidate.probability;
        if (!is_positive_finite(weight)) continue;
        total += weight;
        if (choose(weight / total, u_keep)) {
            kept = candidate;
            kept_weight = weight;
        }
    }
    gain = total / (kCandidates * kept_weight);
    return kept;
}

/// A far light's weight in the choice of a light. A sun's follows what the receiver makes of it: nothing if it is
/// behind, and nearly all samples in a glint.
LUDUS_HD inline float choice_weight(const FarLight& light, const Receiver& receiver) {
    if (light.kind != FarLightKind::Distant || receiver.normal == Vec3(0)) return light.weight;
    constexpr float kMeanCosine = 0.5F;
    const float cosine = std::max(0.0F, dot(receiver.normal, light.direction));
    return light.weight / kMeanCosine * receiver.response(cosine, 1 - dot(receiver.mirror, light.direction), 0);
}

/// Of the tree, the luminaires and the far lights together. Never zero, so that it can be divided by.
LUDUS_HD inline float total_weight(const SceneView& scene, const Receiver& receiver) {
    float total = 1e-20F + scene.light_tree_weight + scene.luminaire_weight;
    for (const FarLight& light : scene.far_lights) total += choice_weight(light, receiver);
    return total;
}

LUDUS_HD inline LightSample sample_light_tree(const SceneView& scene, Estimator estimator, const Receiver& receiver,
                                              Vec2 u, float u_spare, float probability) {
    float gain = 1;
    const bool resamples = estimator == Estimator::Resampled;
    const EmitterChoice choice =
        resamples
            ? resample_emitter(
                  scene, receiver, u.x,
                  to_unit_float(hash(std::bit_cast<std::uint32_t>(u_spare), std::bit_cast<std::uint32_t>(u.y))), gain)
            : choose_emitter(scene, receiver, u.x);
    if (choice.emitter == kNone) return {};
    // After an unlikely choice, too few of its bits are left.
    constexpr float kLeastForReuse = 1.0F / 256;
    if (resamples || choice.probability < kLeastForReuse) u.x = u_spare;
    LightSample sample = sample_emitter(scene, scene.emitters[choice.emitter], receiver, is_projected(estimator), u);
    sample.chosen_with(probability * choice.probability);
    sample.weight *= gain;
    return sample;
}

/// Picks a light and a direction to it. `u_spare` is independent of `u`.
LUDUS_HD inline LightSample sample_light(const SceneView& scene, Estimator estimator, const Receiver& receiver, Vec2 u,
                                         float u_spare, bool has_luminaires = true) {
    // u.x makes every choice and is then used again for the point, so that strata span all the lights.
    const float total = total_weight(scene, receiver);
    if (scene.light_tree_weight == total || choose(scene.light_tree_weight / total, u.x))
        return sample_light_tree(scene, estimator, receiver, u, u_spare, scene.light_tree_weight / total);
    float left = total - scene.light_tree_weight;
    for (const FarLight& light : scene.far_lights) {
        const float weight = choice_weight(light, receiver);
        if (weight > 0 && choose(weight / left, u.x)) {
            LightSample sample = sample_far_light(scene, light, receiver, u);
            sample.chosen_with(weight / total);
            return sample;
        }
        left -= weight;
    }
    if (!has_luminaires) return {};
    LightSample sample = sample_luminaires(scene, receiver, u, u_spare);
    sample.chosen_with(1 / total);
    return sample;
}

/// The `pdf` that sample_light() gives with `point` on this emitter.
LUDUS_HD inline float light_pdf(const SceneView& scene, Estimator estimator, const Receiver& receiver,
                                const Emitter& emitter, const Vec3& point) {
    const float probability =
        scene.light_tree_weight / total_weight(scene, receiver) * emitter_probability(scene, receiver, emitter);
    return probability > 0 ? probability * emitter_pdf(emitter, receiver, is_projected(estimator), point) : 0;
}

}  // namespace ludus::transport
