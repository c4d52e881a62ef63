#include "output/glb/translate.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "expression.h"
#include "ludus/core/huge_pages.h"
#include "ludus/scene/optics.h"

namespace ludus::glb {
namespace {

// glTF's thickness only tells a solid from a thin wall to a ray tracer; a rasteriser bends light by it.
constexpr float kSolidThickness = 0.1F;

class Translator {
public:
    Translator(Asset& asset, ir::Scene& scene) : asset_(asset), scene_(scene) {}

    Material translate(const Material& source) {
        if (source.bump.texture != kNone && source.normal_map.texture == kNone) {
            asset_.warn(code::kTextureDropped, "glTF has no height maps; a bump map is left out");
        }
        if (source.model == MaterialModel::MetallicRoughness || source.model == MaterialModel::Unlit) return source;
        Material result = source;
        result.model = MaterialModel::MetallicRoughness;
        result.metallic = {0};
        result.coat = {};
        result.gltf = {};
        if (source.distribution != Distribution::Ggx) approximate("a Beckmann distribution is written as GGX");
        translate_model(source, result);
        return result;
    }

private:
    void approximate(std::string message) { asset_.warn(code::kMaterialApproximated, std::move(message)); }

    void translate_model(const Material& source, Material& result) {
        using enum MaterialModel;
        switch (source.model) {
            case Diffuse: make_matte(result); break;
            case DiffuseTransmission: make_translucent(result); break;
            case Conductor: make_metal(source, result); break;
            case CoatedConductor:
                make_metal(source, result);
                result.coat = {.weight = {1}, .roughness = source.coat.roughness};
                approximate(
                    "a coated conductor is written as a metal under a clearcoat, which is not layered physically");
                break;
            case CoatedDiffuse:
                result.ior = source.coat.ior;
                set_roughness(source.coat.roughness, source.coat.roughness_v, result);
                approximate(
                    "a coated diffuse material is written as glTF's dielectric, which lacks the darkening inside the "
                    "coat");
                break;
            case Dielectric:
            case ThinDielectric: make_glass(source, result); break;
            case Mix: make_mix(source, result); break;
            case Interface:
                result.alpha_mode = AlphaMode::Mask;
                result.alpha_cutoff = 0.5F;
                result.opacity = {0};
                break;
            default: approximate("a material that glTF has no model for is written as its colour and roughness");
        }
    }

    static void make_matte(Material& result) {
        result.roughness = {1};
        result.gltf.specular = {0};
    }

    /// glTF divides the light between the two sides by a share, and then tints each.
    static void make_translucent(Material& result) {
        make_matte(result);
        const float reflected = largest(result.base_color.factor);
        const float transmitted = largest(result.transmittance.factor);
        if (transmitted <= 0) return;
        result.model = MaterialModel::DiffuseTransmission;
        result.mix.amount = {transmitted / (reflected + transmitted)};
        if (reflected > 0) result.base_color.factor *= (reflected + transmitted) / reflected;
        result.transmittance.factor /= result.mix.amount.factor;
    }

    /// KHR_materials_anisotropy widens the narrower lobe: wide = mix(narrow, 1, strength²), in microfacet widths.
    void set_roughness(const ScalarInput& along, const ScalarInput& across, Material& result) {
        result.roughness = along;
        if (along.texture != kNone || across.texture != kNone) {
            if (along.factor != across.factor || !std::ranges::equal(expression_of(scene_.textures, along.texture),
                                                                     expression_of(scene_.textures, across.texture))) {
                approximate("a textured anisotropic roughness is written as its value along the tangent");
            }
            return;
        }
        const float low = std::min({along.factor, across.factor, 1.0F});
        const float high = std::min(std::max(along.factor, across.factor), 1.0F);
        if (low == high) return;
        result.roughness = {low};
        result.gltf.anisotropy = {std::sqrt(((high * high) - (low * low)) / (1 - (low * low)))};
        if (across.factor > along.factor) result.gltf.anisotropy_rotation = std::numbers::pi_v<float> / 2;
    }

    void make_metal(const Material& source, Material& result) {
        result.metallic = {1};
        set_roughness(source.roughness, source.roughness_v, result);
        const ConductorOptics& optics = source.conductor;
        if (optics.from_base_color != 0) return;
        result.base_color = color_of(source);
        approximate("a conductor's eta and k are written as its reflectance at normal incidence");
        if (optics.eta.texture != kNone || optics.k.texture != kNone) {
            asset_.warn(code::kTextureDropped, "a texture on a conductor's eta or k is left out");
        }
    }

    void make_glass(const Material& source, Material& result) {
        result.gltf.transmission = {1};
        if (source.model == MaterialModel::ThinDielectric) {
            result.base_color = {Vec3(1)};
            result.roughness = {0};
            return;
        }
        result.base_color = source.transmittance;
        result.gltf.thickness = {kSolidThickness};
        set_roughness(source.roughness, source.roughness_v, result);
    }

    template <class T>
    Index as_expression(const Textured<T>& input) {
        const Index constant = scene_.add_texture({.value = Vec3(input.factor)});
        return input.texture == kNone ? constant
                                      : scene_.add_texture({.op = TextureOp::Multiply}, {input.texture, constant});
    }

    /// Leaves `out` as it is if the expression would be too long.
    template <class T>
    void blend(const Textured<T>& a, const Textured<T>& b, const ScalarInput& amount, Textured<T>& out) {
        if (a == b) return;
        if (a.texture == kNone && b.texture == kNone && amount.texture == kNone) {
            out = {glm::mix(a.factor, b.factor, amount.factor)};
            return;
        }
        const Index mixed =
            scene_.add_texture({.op = TextureOp::Mix}, {as_expression(a), as_expression(b), as_expression(amount)});
        if (mixed != kNone) out = {T(1), mixed};
    }

    /// The two materials come earlier, and are translated already.
    void make_mix(const Material& source, Material& result) {
        const Material& a = scene_.materials[source.mix.first];
        const Material& b = scene_.materials[source.mix.second];
        const ScalarInput& amount = source.mix.amount;
        const Material& major = amount.factor > 0.5F ? b : a;
        result.base_color = major.base_color;
        result.metallic = major.metallic;
        result.roughness = major.roughness;
        result.ior = major.ior;
        result.coat = major.coat;
        result.gltf = major.gltf;
        if (result.normal_map.texture == kNone) result.normal_map = major.normal_map;
        blend(a.base_color, b.base_color, amount, result.base_color);
        blend(a.metallic, b.metallic, amount, result.metallic);
        blend(a.roughness, b.roughness, amount, result.roughness);
        blend(a.gltf.specular, b.gltf.specular, amount, result.gltf.specular);
        blend(a.gltf.transmission, b.gltf.transmission, amount, result.gltf.transmission);
        approximate("a mix of two materials is written as one with blended parameters");
    }

    Asset& asset_;
    ir::Scene& scene_;
};

}  // namespace

ir::Scene translate_materials(Asset& asset) {
    ir::Scene scene;
    scene.textures.assign(asset.tables.textures.begin(), asset.tables.textures.end());
    reserve_table(scene.materials, asset.tables.materials.size());
    Translator translator(asset, scene);
    for (const Material& material : asset.tables.materials) scene.materials.push_back(translator.translate(material));
    return scene;
}

}  // namespace ludus::glb
