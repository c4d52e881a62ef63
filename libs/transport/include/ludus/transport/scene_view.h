#pragma once

// A scene as light transport reads it: flat tables in the memory of whichever device renders.
// Positions are in render space, which is world space moved so that a far-off scene keeps its precision.

#include <span>

#include "ludus/scene/geometry.h"
#include "ludus/scene/light.h"
#include "ludus/scene/material.h"
#include "ludus/transport/bsdf/albedo_table.h"
#include "ludus/transport/bsdf/coat_table.h"
#include "ludus/transport/light/records.h"

namespace ludus::transport {

using Transform = glm::mat4x3;

/// A back end's geometry and the shading must agree on every bit of a vertex, so its arithmetic is spelled out.
LUDUS_HD inline Vec3 apply(const Transform& m, const Vec3& p) {
    const auto row = [&](int i) {
        return std::fma(m[0][i], p.x, std::fma(m[1][i], p.y, std::fma(m[2][i], p.z, m[3][i])));
    };
    return {row(0), row(1), row(2)};
}

/// A Placement.
struct Instance {
    Transform to_world{1};
    Mat3 normal_to_world{1};
    float handedness = 1;  ///< −1 if the transform mirrors.
    /// How far a surface may seem to move when a back end takes rays into object space; 0 if none does.
    float error = 0;
    Index first_part = 0;
    Index first_emitter = 0;
};

/// What a material asks of the integrator.
namespace trait {
inline constexpr std::uint32_t kTextured = 1U << 0U;  ///< It, or a material that it mixes, has a texture.
inline constexpr std::uint32_t kOriented = 1U << 1U;  ///< It needs tangents.
inline constexpr std::uint32_t kCutout = 1U << 2U;
inline constexpr std::uint32_t kEmits = 1U << 3U;
inline constexpr std::uint32_t kScatters = 1U << 4U;   ///< It may have a lobe that is not specular.
inline constexpr std::uint32_t kTransmits = 1U << 5U;  ///< That lobe may take light from behind.
inline constexpr std::uint32_t kCulled = 1U << 6U;     ///< The camera sees through its back.
}  // namespace trait

/// A Part with its mesh's arrays.
struct PartData {
    DataOffset triangles = 0;
    DataOffset positions = 0;
    DataOffset normals = 0;
    DataOffset tangents = 0;
    DataOffset uv0 = 0;
    DataOffset uv1 = 0;
    DataOffset colors = 0;
    Index material = kNone;
    std::uint32_t traits = 0;
    Index inside = kNone;
    Index outside = kNone;
    /// Its emitters' place among its instance's: one for each triangle, or one in all for an analytic shape.
    Index first_emitter = 0;
    std::uint32_t emitters_per_triangle = 0;
};

struct MaterialData {
    Material source;
    std::uint32_t traits = 0;
    /// A coated model's tables: one, or a row or a square of them where roughness is textured.
    Index first_coat_table = kNone;
    Gloss gloss{};
};

struct ImageData {
    DataOffset pixels = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
    PixelFormat format;
};

struct SceneView {
    std::span<const std::byte> data;  ///< The bundle, which DataOffsets count from.
    std::span<const Instance> instances;
    std::span<const PartData> parts;
    std::span<const MaterialData> materials;
    std::span<const TextureNode> textures;
    std::span<const ImageData> images;
    std::span<const Medium> media;
    std::span<const float> byte_values;  ///< What each byte stands for: 256 linear values, then 256 in sRGB.
    std::span<const CoatTable> coat_tables;
    std::span<const AlbedoTable> albedo_table;  ///< One, if any material is glTF's.

    std::span<const Emitter> emitters;
    std::span<const Light> punctual_lights;
    std::span<const LightTreeNode> light_tree;
    std::span<const FarLight> far_lights;
    std::span<const float> sky_distributions;
    std::span<const Luminaire> luminaires;
    std::span<const BeamProfile> beam_profile;  ///< One, if there is a luminaire.
    /// In the choice of a light. With the far lights' weights, they sum to 1.
    float light_tree_weight = 0;
    float luminaire_weight = 0;

    bool has_interfaces = false;

    [[nodiscard]] LUDUS_HD bool has_media() const { return has_interfaces || !media.empty(); }

    template <class Element>
    [[nodiscard]] LUDUS_HD const Element* array(DataOffset offset) const {
        return reinterpret_cast<const Element*>(data.data() + offset);
    }
};

/// Calls `visit` with each table of a view, so that a back end can move them all to its device.
template <class Visit>
void for_each_table(SceneView& view, const Visit& visit) {
    [&](auto&... tables) { (visit(tables), ...); }(
        view.data, view.instances, view.parts, view.materials, view.textures, view.images, view.media, view.byte_values,
        view.coat_tables, view.albedo_table, view.emitters, view.punctual_lights, view.light_tree, view.far_lights,
        view.sky_distributions, view.luminaires, view.beam_profile);
}

}  // namespace ludus::transport
