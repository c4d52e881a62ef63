#pragma once

// What the stages of the budget profile share.

#include <array>
#include <string>
#include <vector>

#include "ludus/cook/budget.h"
#include "ludus/import/import.h"
#include "stages/job.h"
#include "texture_sampler.h"

namespace ludus::budget {

/// A texture of a source material, split into what is baked and how a material reads the result.
struct Layer {
    Expression baked;  ///< Over the unit square. Empty for a parameter without a texture.
    TextureNode reader;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    [[nodiscard]] bool empty() const { return baked.empty(); }
};

/// An image of the bundle. Each layer lies in its own texture space, so they need not share a mapping.
struct Map {
    TextureKind kind = TextureKind::Color;
    Layer rgb;          ///< A colour, or the normal, of which red and green are kept.
    Layer blue;         ///< Roughness.
    Layer alpha;        ///< Coverage or metallic.
    Index sky = kNone;  ///< An environment's source image, in place of layers.
    std::string name;
    ImageShape unhalved;
    ImageShape shape;
    std::string_view halved_for;  ///< The option of the last limit that it was halved for.
    DataOffset pixels = 0;
};

/// A texture that found no place in a map, and whose mean multiplies its parameter instead.
struct Mean {
    Layer layer;
    std::vector<std::span<float>> factors;  ///< In the scene's materials.
};

/// Which vertex arrays a slot's mesh has, in the order of ir::for_each_attribute().
using Attributes = std::array<bool, 6>;
inline constexpr std::size_t kNormals = 1;
inline constexpr std::size_t kColors = 5;

struct Plan {
    CookJob& job;
    BudgetReport& report;
    SceneFormat format = SceneFormat::Pbrt;
    Index chosen_sky = kNone;  ///< The light that CookOptions::environment added.
    std::uint64_t licence_bytes = 0;

    std::vector<std::uint64_t> copies;   ///< How often each object is placed.
    std::vector<Attributes> attributes;  ///< Of each slot.
    std::vector<Map> maps;
    std::vector<Mean> means;

    [[nodiscard]] const Budget& limits() const { return report.limits; }
    /// glTF and MTL give emission in no photometric unit, so it may give way. Area lights may not.
    [[nodiscard]] bool emission_is_decorative() const {
        return format != SceneFormat::Pbrt && format != SceneFormat::Luscene;
    }

    /// Records a use of a limit, and throws LIMIT_EXCEEDED if it is too much. `what` is the message's subject.
    void admit(std::uint64_t Budget::* limit, std::uint64_t amount, std::string_view what) const;
    /// "the material 'oak'".
    [[nodiscard]] std::string title(const Material& material) const;
    void warn(Code code, const Material& material, std::string_view message) const;
};

[[nodiscard]] const BudgetLimit& limit_of(std::uint64_t Budget::* amount);

[[nodiscard]] inline bool emits(const Material& material) { return largest(material.emission.factor) > 0; }

inline void make_opaque(Material& material) {
    material.alpha_mode = AlphaMode::Opaque;
    material.opacity = {1};
}

/// Calls `visit` with each object's index and each of its parts.
template <class AnyScene, class Visit>
void for_each_part(AnyScene& scene, const Visit& visit) {
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        for (auto& part : std::span(scene.parts).subspan(object.first_part, object.part_count)) visit(i, part);
    }
}

/// Calls `visit` with the name and the member of each parameter that has a factor and a texture.
template <class Visit>
void for_each_input(Material& m, const Visit& visit) {
    visit("base colour", m.base_color);
    visit("transmittance", m.transmittance);
    visit("metallic", m.metallic);
    visit("roughness", m.roughness);
    visit("second roughness", m.roughness_v);
    visit("opacity", m.opacity);
    visit("emission", m.emission);
    visit("eta", m.conductor.eta);
    visit("k", m.conductor.k);
    visit("coat", m.coat.weight);
    visit("coat roughness", m.coat.roughness);
    visit("second coat roughness", m.coat.roughness_v);
    visit("specular", m.gltf.specular);
    visit("specular colour", m.gltf.specular_color);
    visit("sheen colour", m.gltf.sheen_color);
    visit("sheen roughness", m.gltf.sheen_roughness);
}

[[nodiscard]] inline std::span<float> channels_of(float& factor) { return {&factor, 1}; }
[[nodiscard]] inline std::span<float> channels_of(Vec3& factor) { return {&factor.x, 3}; }

inline void multiply(std::span<float> factor, const Vec3& value) {
    for (std::size_t c = 0; c < factor.size(); ++c) factor[c] *= value[static_cast<glm::length_t>(c)];
}

}  // namespace ludus::budget
