#pragma once

// What follows from a material's parameters, for the cook and the renderers alike.

#include "ludus/scene/material.h"

namespace ludus {

/// Whether turning the tangent about the normal changes how the material's own model scatters.
[[nodiscard]] inline bool is_anisotropic(const Material& material) {
    const bool base = material.roughness != material.roughness_v;
    const bool coat = material.coat.roughness != material.coat.roughness_v;
    switch (material.model) {
        case MaterialModel::Conductor:
        case MaterialModel::Dielectric: return base;
        case MaterialModel::CoatedDiffuse: return coat;
        case MaterialModel::CoatedConductor: return base || coat;
        case MaterialModel::MetallicRoughness: return material.gltf.anisotropy.factor != 0;
        default: return false;
    }
}

[[nodiscard]] inline bool is_conductor(const Material& material) {
    return material.model == MaterialModel::Conductor || material.model == MaterialModel::CoatedConductor;
}

/// `base_color` or, for a conductor that is given by eta and k, Fresnel's reflectance at normal incidence from their
/// factors.
[[nodiscard]] inline ColorInput color_of(const Material& material) {
    if (!is_conductor(material) || material.conductor.from_base_color != 0) return material.base_color;
    const Vec3& eta = material.conductor.eta.factor;
    const Vec3 k2 = material.conductor.k.factor * material.conductor.k.factor;
    return {((eta - 1.0F) * (eta - 1.0F) + k2) / ((eta + 1.0F) * (eta + 1.0F) + k2)};
}

/// Along the tangent, of the layer that gives the highlight.
[[nodiscard]] inline const ScalarInput& roughness_of(const Material& material) {
    return material.model == MaterialModel::CoatedDiffuse ? material.coat.roughness : material.roughness;
}

}  // namespace ludus
