#include "output/glb/materials.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace ludus::glb {
namespace {

enum Slot : std::uint8_t { Red, Green, Blue, Alpha };

const Expression kOne{TextureNode{}};

/// A factor within glTF's range, and what it multiplies.
struct Parameter {
    Vec3 factor;
    Expression texture;

    [[nodiscard]] bool is_off() const { return factor == Vec3(0); }
    /// What the parameter needs of a channel in an image that it shares with another.
    [[nodiscard]] Expression shared() const { return texture.empty() && !is_off() ? kOne : texture; }
};

void multiply(Expression& expression, const Vec3& factor) {
    if (factor == Vec3(1)) return;
    expression.insert(expression.end(), {{.value = factor}, {.op = TextureOp::Multiply}});
}

class MaterialWriter {
public:
    MaterialWriter(const ir::Scene& scene, const Material& material, JsonWriter& json, Asset& asset, Textures& textures,
                   WrittenMaterial& written)
        : scene_(scene), material_(material), json_(json), asset_(asset), textures_(textures), written_(written) {}

    void write(const Medium* inside) {
        asset_.label(json_, material_.name, material_.extras);
        json_.key("pbrMetallicRoughness").object([&] { write_core(); });
        if (material_.alpha_mode != AlphaMode::Opaque) {
            json_.member("alphaMode", material_.alpha_mode == AlphaMode::Mask ? "MASK" : "BLEND");
        }
        if (material_.alpha_mode == AlphaMode::Mask) json_.member("alphaCutoff", material_.alpha_cutoff);
        // glTF has one flag for both, and a lamp that also shone backwards would change the picture more.
        const bool emits = material_.emission.factor != Vec3(0);
        json_.member("doubleSided", (emits ? material_.emits_both_sides : material_.double_sided) != 0);
        if (material_.model == MaterialModel::Unlit) {
            json_.key("extensions").object([&] { extension("KHR_materials_unlit", [] {}); });
            return;
        }
        write_normal_map("normalTexture", material_.normal_map);
        write_occlusion();
        const float strength = emits ? write_emission() : 1;
        json_.key("extensions").object([&] {
            if (strength > 1)
                extension("KHR_materials_emissive_strength", [&] { json_.member("emissiveStrength", strength); });
            write_dielectric();
            write_layers();
            write_volume(inside);
        });
    }

private:
    void extension(std::string_view name, const std::function<void()>& fill) {
        asset_.extension(json_, name).object(fill);
    }

    [[nodiscard]] Expression expression(Index texture) const {
        const std::span<const TextureNode> nodes = expression_of(scene_.textures, texture);
        return {nodes.begin(), nodes.end()};
    }

    /// Moves an image's scale into the factor where it can, so that the image need not be baked.
    template <class T>
    Parameter parameter(const Textured<T>& input, float high = 1) {
        Parameter result{Vec3(input.factor), expression(input.texture)};
        TextureNode* only = result.texture.size() == 1 ? result.texture.data() : nullptr;
        if (only != nullptr && only->op == TextureOp::Constant) {
            result = {result.factor * only->value, {}};
        } else if (only != nullptr && only->bias == Vec3(0)) {
            result.factor *= std::exchange(only->scale, Vec3(1));
        }
        if constexpr (std::is_same_v<T, float>) result.factor = Vec3(result.factor.x);
        const Vec3 allowed = clamp(result.factor, 0.0F, high);
        if (allowed != result.factor) {
            asset_.warn(code::kMaterialApproximated, "a parameter outside glTF's range is clamped to it");
            if (!result.texture.empty()) multiply(result.texture, max(result.factor / high, 1.0F));
        }
        result.factor = allowed;
        return result;
    }

    void write_texture(std::string_view name, const Recipe& recipe, const std::function<void()>& more = [] {}) {
        json_.key(name).object([&] {
            written_.uv_sets = std::max(written_.uv_sets, textures_.write_reference(json_, recipe) + 1);
            more();
        });
    }

    /// The members "STEMFactor" and "STEMTexture".
    void write_scalar(const std::string& stem, const ScalarInput& input, Slot slot, float high = 1) {
        const Parameter value = parameter(input, high);
        json_.member(stem + "Factor", value.factor.x);
        Recipe recipe;
        recipe.scalars[slot] = value.texture;
        if (!value.texture.empty()) write_texture(stem + "Texture", recipe);
    }
    void write_color(const std::string& stem, const Parameter& value) {
        json_.member(stem + "Factor", value.factor);
        if (!value.texture.empty())
            write_texture(stem + "Texture", {.color = value.texture, .encoding = Encoding::Srgb});
    }
    void write_normal_map(std::string_view name, const NormalMap& map) {
        if (map.texture == kNone) return;
        write_texture(name, {.color = expression(map.texture)}, [&] { json_.member("scale", map.scale); });
    }

    void write_core() {
        const bool opaque = material_.alpha_mode == AlphaMode::Opaque;
        const Parameter color = parameter(material_.base_color);
        const Parameter alpha = parameter(opaque ? ScalarInput{1} : material_.opacity);
        json_.member("baseColorFactor", Vec4(color.factor, alpha.factor.x));
        if (!color.texture.empty() || !alpha.texture.empty()) {
            write_texture("baseColorTexture",
                          {color.shared(), {{{}, {}, {}, opaque ? Expression() : alpha.shared()}}, Encoding::Srgb});
        }
        const Parameter metallic = parameter(material_.metallic);
        const Parameter roughness = parameter(material_.roughness);
        json_.member("metallicFactor", metallic.factor.x);
        json_.member("roughnessFactor", roughness.factor.x);
        if (!metallic.texture.empty() || !roughness.texture.empty()) {
            write_texture("metallicRoughnessTexture", {.scalars = {{{}, roughness.shared(), metallic.shared(), {}}}});
        }
    }

    void write_occlusion() {
        Expression map = expression(material_.occlusion.texture);
        if (map.empty()) return;
        float strength = 1;
        if (TextureNode& node = map.back(); node.op == TextureOp::Image && node.bias == 1.0F - node.scale &&
                                            node.scale == clamp(node.scale, 0.0F, 1.0F)) {
            strength = std::exchange(node.scale, Vec3(1)).x;
            node.bias = Vec3(0);
        }
        multiply(map, Vec3(material_.occlusion.factor));
        write_texture("occlusionTexture", {.scalars = {map}}, [&] { json_.member("strength", strength); });
    }

    /// Returns the strength that brings the factor and the image back from [0, 1].
    float write_emission() {
        Parameter emission = parameter(material_.emission, kInfinity);
        if (const float peak = emission.texture.empty() ? 1 : upper_bound(asset_.bundle, emission.texture); peak > 1) {
            multiply(emission.texture, Vec3(1 / peak));
            emission.factor *= peak;
            asset_.warn(code::kEmissionApproximated,
                        "an emission map brighter than 1 is scaled to its peak and stored in 8 bits");
        }
        const float strength = std::max(largest(emission.factor), 1.0F);
        emission.factor /= strength;
        write_color("emissive", emission);
        return strength;
    }

    void write_dielectric() {
        const Material defaults;
        const float ior = material_.ior == 0 ? 0 : 1 + parameter(ScalarInput{material_.ior - 1}, kInfinity).factor.x;
        if (ior != defaults.ior) extension("KHR_materials_ior", [&] { json_.member("ior", ior); });
        const GltfExtensions& more = material_.gltf;
        if (more.specular == defaults.gltf.specular && more.specular_color == defaults.gltf.specular_color) return;
        extension("KHR_materials_specular", [&] {
            write_scalar("specular", more.specular, Alpha);
            write_color("specularColor", parameter(more.specular_color, kInfinity));
        });
    }

    void write_layers() {
        const GltfExtensions& more = material_.gltf;
        if (material_.coat.weight.factor > 0) {
            extension("KHR_materials_clearcoat", [&] {
                write_scalar("clearcoat", material_.coat.weight, Red);
                write_scalar("clearcoatRoughness", material_.coat.roughness, Green);
                write_normal_map("clearcoatNormalTexture", material_.coat.normal_map);
            });
        }
        if (more.sheen_color.factor != Vec3(0)) {
            extension("KHR_materials_sheen", [&] {
                write_color("sheenColor", parameter(more.sheen_color));
                write_scalar("sheenRoughness", more.sheen_roughness, Alpha);
            });
        }
        if (material_.model == MaterialModel::DiffuseTransmission) {
            extension("KHR_materials_diffuse_transmission", [&] {
                write_scalar("diffuseTransmission", material_.mix.amount, Alpha);
                write_color("diffuseTransmissionColor", parameter(material_.transmittance));
            });
        }
        if (more.anisotropy.factor > 0) {
            written_.needs_tangents = true;
            extension("KHR_materials_anisotropy", [&] {
                json_.member("anisotropyStrength", std::min(more.anisotropy.factor, 1.0F));
                json_.member("anisotropyRotation", more.anisotropy_rotation);
                if (more.anisotropy.texture != kNone)
                    write_texture("anisotropyTexture", {.color = expression(more.anisotropy.texture)});
            });
        }
    }

    void write_volume(const Medium* inside) {
        const GltfExtensions& more = material_.gltf;
        const bool transmits = more.transmission.factor > 0;
        const bool is_solid = transmits && more.thickness.factor > 0;
        if (inside != nullptr && (!is_solid || inside->scattering != Vec3(0) || inside->emission != Vec3(0))) {
            asset_.warn(code::kMediumApproximated,
                        "glTF has only absorption inside glass; the rest of a medium is left out");
        }
        if (transmits)
            extension("KHR_materials_transmission", [&] { write_scalar("transmission", more.transmission, Red); });
        if (!is_solid) return;
        extension("KHR_materials_volume", [&] {
            write_scalar("thickness", more.thickness, Green, kInfinity);
            const float densest = inside != nullptr ? largest(inside->absorption) : 0;
            if (!std::isnormal(densest)) return;
            json_.member("attenuationDistance", 1 / densest);
            json_.member("attenuationColor", min(exp(-inside->absorption / densest), 1.0F));
        });
    }

    const ir::Scene& scene_;
    const Material& material_;
    JsonWriter& json_;
    Asset& asset_;
    Textures& textures_;
    WrittenMaterial& written_;
};

}  // namespace

WrittenMaterial add_material(const ir::Scene& translated, const Material& material, Index medium, Asset& asset,
                             Textures& textures) {
    WrittenMaterial written;
    written.index = asset.add("materials", [&](JsonWriter& json) {
        MaterialWriter(translated, material, json, asset, textures, written)
            .write(medium == kNone ? nullptr : &asset.tables.media[medium]);
    });
    return written;
}

}  // namespace ludus::glb
