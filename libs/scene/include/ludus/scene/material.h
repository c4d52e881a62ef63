#pragma once

#include <string_view>

#include "ludus/scene/texture.h"

namespace ludus {

/// Each model reads the members of Material named here, and all read opacity, emission and the surface detail.
enum class MaterialModel : std::uint8_t {
    Diffuse,              ///< base_color
    DiffuseTransmission,  ///< base_color, transmittance
    Conductor,            ///< conductor, roughness, roughness_v
    Dielectric,           ///< ior, roughness, roughness_v, transmittance (a tint on what is refracted)
    ThinDielectric,       ///< ior
    CoatedDiffuse,        ///< pbrt's: base_color under coat
    CoatedConductor,      ///< pbrt's: a Conductor under coat
    MetallicRoughness,    ///< glTF's: base_color, metallic, roughness, ior, coat and the extensions
    ProjectBrdf,          ///< base_color, roughness, project
    Mix,                  ///< mix
    Interface,            ///< Bounds a medium and scatters nothing.
    Unlit,                ///< Shows base_color as it is, and lights nothing.
    Unresolved,           ///< A model that Ludus lacks, named by source_model. It is shown in purple.
};

/// "diffuse", "metallic_roughness" and so on.
[[nodiscard]] std::string_view to_string(MaterialModel model);

enum class AlphaMode : std::uint8_t { Opaque, Mask, Blend };
enum class Distribution : std::uint8_t { Ggx, Beckmann };

struct ConductorOptics {
    ColorInput eta{Vec3(1)};
    ColorInput k{Vec3(0)};
    /// If not 0, eta and k follow from base_color, the reflectance at normal incidence, as in pbrt.
    std::uint32_t from_base_color = 0;
    bool operator==(const ConductorOptics&) const = default;
};

/// Holds tangent-space normals, encoded as (n + 1) / 2, with green towards the top of the image.
struct NormalMap {
    Index texture = kNone;
    float scale = 1;  ///< Multiplies x and y.
    bool operator==(const NormalMap&) const = default;
};

/// The dielectric layer of pbrt's coated models, and glTF's clearcoat.
struct Coat {
    ScalarInput weight{0};  ///< glTF only.
    NormalMap normal_map;   ///< glTF only.
    ScalarInput roughness{0};
    ScalarInput roughness_v{0};  ///< This and the rest are pbrt's only.
    float ior = 1.5F;
    float thickness = 0.01F;  ///< Optical depth.
    Vec3 albedo{0};
    float asymmetry = 0;           ///< Henyey and Greenstein's g.
    std::uint32_t max_depth = 10;  ///< Scattering events inside the layer.
    bool operator==(const Coat&) const = default;
};

/// The KHR_materials extensions of the same names. Volume attenuation is the Medium inside a Part.
struct GltfExtensions {
    ScalarInput specular{1};
    ColorInput specular_color{Vec3(1)};
    ScalarInput transmission{0};
    ScalarInput thickness{0};  ///< A factor of 0 makes the surface a thin wall.
    ColorInput sheen_color{Vec3(0)};
    ScalarInput sheen_roughness{0};
    ScalarInput anisotropy{0};      ///< Its texture holds the direction in red and green and the strength in blue.
    float anisotropy_rotation = 0;  ///< Radians.
    bool operator==(const GltfExtensions&) const = default;
};

/// Three cosine-power lobes around the normal (docs/scene-source.md).
struct ProjectBrdf {
    Vec3 weights{1, 0, 0};
    Vec3 powers{0};
    std::uint32_t fixed_dimension_reflection = 0;
    bool operator==(const ProjectBrdf&) const = default;
};

/// Both materials come before the mix in the table, so that mixes cannot form a cycle.
struct MaterialMix {
    Index first = kNone;
    Index second = kNone;
    ScalarInput amount{0.5F};  ///< The share of `second`.
    bool operator==(const MaterialMix&) const = default;
};

/// Every roughness is perceptual: the microfacet width α is its square. Vertex colours multiply base_color and opacity.
struct Material {
    StringRef name;
    StringRef source_model;  ///< What the source called the model.
    StringRef extras;        ///< The source's own data, as JSON.
    MaterialModel model = MaterialModel::Diffuse;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    Distribution distribution = Distribution::Ggx;
    std::uint8_t double_sided = 1;  ///< If 0, a rasteriser may cull back faces.

    ColorInput base_color{Vec3(0.5F)};
    ColorInput transmittance{Vec3(1)};
    ScalarInput metallic{0};
    ScalarInput roughness{1};    ///< Along the tangent.
    ScalarInput roughness_v{1};  ///< Along the bitangent.
    float ior = 1.5F;            ///< As in glTF, 0 stands for an infinite index.

    ScalarInput opacity{1};
    float alpha_cutoff = 0.5F;

    ColorInput emission{Vec3(0)};  ///< Nits.
    std::uint32_t emits_both_sides = 0;

    NormalMap normal_map;
    ScalarInput bump{0};       ///< Height in world units. A normal map takes precedence.
    ScalarInput occlusion{1};  ///< For rasterisers; a path tracer finds its own.

    ConductorOptics conductor;
    Coat coat;
    GltfExtensions gltf;
    ProjectBrdf project;
    MaterialMix mix;
    bool operator==(const Material&) const = default;
};

/// Calls `visit` with a reference to each texture index of a Material or a const Material, kNone included.
template <class AnyMaterial, class Visit>
void for_each_texture(AnyMaterial& m, const Visit& visit) {
    for (auto* texture : {&m.base_color.texture,
                          &m.transmittance.texture,
                          &m.metallic.texture,
                          &m.roughness.texture,
                          &m.roughness_v.texture,
                          &m.opacity.texture,
                          &m.emission.texture,
                          &m.normal_map.texture,
                          &m.bump.texture,
                          &m.occlusion.texture,
                          &m.conductor.eta.texture,
                          &m.conductor.k.texture,
                          &m.coat.weight.texture,
                          &m.coat.normal_map.texture,
                          &m.coat.roughness.texture,
                          &m.coat.roughness_v.texture,
                          &m.gltf.specular.texture,
                          &m.gltf.specular_color.texture,
                          &m.gltf.transmission.texture,
                          &m.gltf.thickness.texture,
                          &m.gltf.sheen_color.texture,
                          &m.gltf.sheen_roughness.texture,
                          &m.gltf.anisotropy.texture,
                          &m.mix.amount.texture}) {
        visit(*texture);
    }
}

/// A homogeneous participating medium. Coefficients are per world unit.
struct Medium {
    StringRef name;
    Vec3 absorption{0};
    Vec3 scattering{0};
    Vec3 emission{0};     ///< Nits, emitted in proportion to absorption.
    float asymmetry = 0;  ///< Henyey and Greenstein's g.
};

}  // namespace ludus
