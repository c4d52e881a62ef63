// How alike two materials look. No pixel is read, so that a dry run plans the slots that a cook makes.

#include <algorithm>

#include <glm/exponential.hpp>

#include "budget/stages.h"
#include "ludus/core/parallel.h"
#include "ludus/scene/optics.h"

namespace ludus::budget {
namespace {

/// Surfaces of different kinds are further apart than any two of one kind.
enum class Kind : std::uint8_t { Reflects, Glass, Invisible, Unlit };

struct Look {
    Kind kind = Kind::Reflects;
    Vec3 color{0};  ///< Its square root, which is near enough to what the eye sees.
    float roughness = 1;
    float metallic = 0;
    Index base_image = kNone;
    Index mask_image = kNone;
};

Index first_image_of(const ir::Scene& scene, Index texture) {
    const TextureNode* node = first_image(scene.textures, texture);
    return node == nullptr ? kNone : node->image;
}

Look look_of(const ir::Scene& scene, const Material& material) {
    using enum MaterialModel;
    constexpr float kUsualTexel = 0.4F;
    const auto guess = [](const auto& input) { return input.factor * (input.texture == kNone ? 1 : kUsualTexel); };
    Look look{.color = guess(color_of(material)),
              .roughness = guess(roughness_of(material)),
              .metallic = is_conductor(material) ? 1 : guess(material.metallic),
              .base_image = first_image_of(scene, material.base_color.texture),
              .mask_image = first_image_of(scene, material.opacity.texture)};
    if (material.model == Dielectric || material.model == ThinDielectric) look.kind = Kind::Glass;
    if (material.model == Unlit) look.kind = Kind::Unlit;
    const bool is_cut_away = material.alpha_mode == AlphaMode::Mask && material.opacity.factor < material.alpha_cutoff;
    if (material.model == Interface || is_cut_away) look.kind = Kind::Invisible;
    look.color = sqrt(clamp(look.color, 0.0F, 1.0F));
    return look;
}

// Colours are at most 3 apart. Another material's mask cuts holes, and another's image shows its own pattern.
float distance(const Look& a, const Look& b) {
    constexpr float kOtherKind = 16;
    constexpr float kOtherMask = 8;
    constexpr float kOtherImage = 0.25F;
    constexpr float kFinish = 0.25F;
    const Vec3 color = a.color - b.color;
    const Vec2 finish(a.roughness - b.roughness, 2 * (a.metallic - b.metallic));
    const float image = b.base_image == kNone ? kOtherImage / 2 : kOtherImage;
    const float mask = b.mask_image == kNone ? kOtherMask / 2 : kOtherMask;
    return dot(color, color) + kFinish * dot(finish, finish) + (a.kind == b.kind ? 0 : kOtherKind) +
           (a.base_image == b.base_image ? 0 : image) + (a.mask_image == b.mask_image ? 0 : mask);
}

}  // namespace

std::string look_key(const ir::Scene& scene, Material material) {
    std::string key;
    for_each_texture(material, [&](Index& texture) {
        const std::span<const TextureNode> nodes = expression_of(scene.textures, texture);
        key += as_text(bytes_of(nodes));
        texture = static_cast<Index>(nodes.size());
    });
    material.name = material.source_model = material.extras = {};
    return key += as_text(bytes_of(std::span(&material, 1)));
}

std::string emitter_key(const ir::Scene& scene, const Material& material) {
    const bool is_invisible = material.model == MaterialModel::Interface;
    return look_key(scene, {.model = is_invisible ? material.model : MaterialModel::Diffuse,
                            .alpha_mode = material.alpha_mode,
                            .opacity = material.opacity,
                            .alpha_cutoff = material.alpha_cutoff,
                            .emission = material.emission,
                            .emits_both_sides = material.emits_both_sides,
                            .normal_map = material.normal_map});
}

std::vector<Index> nearest_looks(const ir::Scene& scene, std::span<const Index> materials,
                                 std::span<const Index> candidates) {
    constexpr std::size_t kMaterialsPerTask = 256;
    std::vector<Look> looks;
    for (const Index candidate : candidates) looks.push_back(look_of(scene, scene.materials[candidate]));
    std::vector<Index> nearest(materials.size());
    parallel_ranges(materials.size(), kMaterialsPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Look look = look_of(scene, scene.materials[materials[i]]);
            const auto best = std::ranges::min_element(looks, {}, [&](const Look& to) { return distance(look, to); });
            nearest[i] = candidates[static_cast<std::size_t>(best - looks.begin())];
        }
    });
    return nearest;
}

}  // namespace ludus::budget
