#include "gltf/materials.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "gltf/textures.h"
#include "text/words.h"

namespace ludus::gltf {
namespace {

// Each `value` stands for an image that cannot be read, and is chosen to leave the surface plain.
const TextureNode kColor{.encoding = Encoding::Srgb};
const TextureNode kEmission{.encoding = Encoding::Srgb, .value = Vec3(0)};
const TextureNode kNormal{.value = {0.5F, 0.5F, 1}};
const TextureNode kDirection{.value = {1, 0.5F, 1}};
const TextureNode kRed{.channel = Channel::Red};
const TextureNode kGreen{.channel = Channel::Green};
const TextureNode kAlpha{.channel = Channel::Alpha};
const TextureNode kMetallic{.channel = Channel::Blue, .value = Vec3(0)};
const TextureNode kReflectance{.encoding = Encoding::Srgb, .value = Vec3(0.04F)};

// Keeps the absorption of a medium that passes nothing finite.
constexpr float kLeastTransmittance = 1e-6F;

class MaterialReader {
public:
    MaterialReader(Document& document, Textures& textures, JsonValue description, Material& material)
        : document_(document), textures_(textures), description_(description), material_(material) {}

    /// Returns the medium inside the surface.
    Index read() {
        read_alpha_mode();
        const OptionalJson glossy = extension(description_, "KHR_materials_pbrSpecularGlossiness");
        const OptionalJson core = member(description_, "pbrMetallicRoughness");
        if (extension(description_, "KHR_materials_unlit")) {
            set_model(MaterialModel::Unlit, "KHR_materials_unlit");
            read_base_color(core, "baseColor");
            return kNone;
        }
        if (glossy) {
            read_specular_glossiness(*glossy);
        } else {
            read_metallic_roughness(core);
        }
        material_.roughness_v = material_.roughness;
        read_maps();
        read_layers();
        return read_volume();
    }

private:
    void set_model(MaterialModel model, std::string_view source_model) {
        material_.model = model;
        material_.source_model = document_.job.scene.add_text(source_model);
    }

    template <class Value>
    [[nodiscard]] Value limited(const Value& value, float high) const {
        const Value result = glm::clamp(value, 0.0F, high);
        if (result != value)
            document_.warn(code::kMaterialApproximated, "a factor outside glTF's range is clamped to it");
        return result;
    }

    /// The members "STEMFactor" and "STEMTexture".
    ScalarInput scalar(const OptionalJson& owner, const std::string& stem, float absent, const TextureNode& node,
                       float high = 1) {
        return {limited(real_or(owner, stem + "Factor", absent), high), textures_.add(owner, stem + "Texture", node)};
    }
    ColorInput color(const OptionalJson& owner, const std::string& stem, float absent, const TextureNode& node,
                     float high = 1) {
        return {limited(vector_or(owner, stem + "Factor", Vec3(absent)), high),
                textures_.add(owner, stem + "Texture", node)};
    }
    NormalMap normal_map(const OptionalJson& owner, std::string_view name) {
        return {textures_.add(owner, name, kNormal), real_or(member(owner, name), "scale", 1)};
    }

    void read_alpha_mode() {
        const std::string mode = lower_case(string_or(description_, "alphaMode", "opaque"));
        if (mode == "mask") {
            material_.alpha_mode = AlphaMode::Mask;
            material_.alpha_cutoff = limited(real_or(description_, "alphaCutoff", 0.5F), kInfinity);
        } else if (mode == "blend") {
            material_.alpha_mode = AlphaMode::Blend;
        } else if (mode != "opaque") {
            document_.warn(code::kAlphaApproximated, "the unknown alphaMode \"" + mode + "\" is taken as OPAQUE");
        }
        material_.double_sided = boolean_or(description_, "doubleSided", false) ? 1 : 0;
    }

    void read_base_color(const OptionalJson& owner, const std::string& stem) {
        Vec4 factor(1);
        if (const OptionalJson given = member(owner, stem + "Factor")) {
            factor = limited(given->size() == 3 ? Vec4(given->vector<Vec3>(), 1) : given->vector<Vec4>(), 1);
        }
        material_.base_color = {Vec3(factor), textures_.add(owner, stem + "Texture", kColor)};
        if (material_.alpha_mode == AlphaMode::Opaque) return;
        material_.opacity.factor = factor.a;
        if (material_.base_color.texture != kNone)
            material_.opacity.texture = textures_.add(owner, stem + "Texture", kAlpha);
    }

    void read_metallic_roughness(const OptionalJson& core) {
        read_base_color(core, "baseColor");
        material_.metallic = {limited(real_or(core, "metallicFactor", 1), 1),
                              textures_.add(core, "metallicRoughnessTexture", kMetallic)};
        material_.roughness.factor = limited(real_or(core, "roughnessFactor", 1), 1);
        if (material_.metallic.texture != kNone) {
            material_.roughness.texture = textures_.add(core, "metallicRoughnessTexture", kGreen);
        }
        const float ior = real_or(extension(description_, "KHR_materials_ior"), "ior", material_.ior);
        material_.ior = ior == 0 ? 0 : 1 + limited(ior - 1, kInfinity);
        const OptionalJson specular = extension(description_, "KHR_materials_specular");
        material_.gltf.specular = scalar(specular, "specular", 1, kAlpha);
        material_.gltf.specular_color = color(specular, "specularColor", 1, kColor, kInfinity);
    }

    /// With an infinite index, the specular colour is the reflectance at normal incidence, so nothing is lost.
    /// KHR_materials_ior describes this conversion.
    void read_specular_glossiness(JsonValue glossy) {
        set_model(MaterialModel::MetallicRoughness, "KHR_materials_pbrSpecularGlossiness");
        read_base_color(glossy, "diffuse");
        material_.metallic.factor = 0;
        material_.ior = 0;
        material_.gltf.specular_color = {limited(vector_or(glossy, "specularFactor", Vec3(1)), 1),
                                         textures_.add(glossy, "specularGlossinessTexture", kReflectance)};
        const float glossiness = limited(real_or(glossy, "glossinessFactor", 1), 1);
        if (material_.gltf.specular_color.texture == kNone) {
            material_.roughness.factor = 1 - glossiness;
            return;
        }
        material_.roughness.texture =
            textures_.add(glossy, "specularGlossinessTexture",
                          {.channel = Channel::Alpha, .value = Vec3(0), .scale = Vec3(-glossiness), .bias = Vec3(1)});
    }

    void read_maps() {
        material_.normal_map = normal_map(description_, "normalTexture");
        const float strength = limited(real_or(member(description_, "occlusionTexture"), "strength", 1), 1);
        material_.occlusion.texture =
            textures_.add(description_, "occlusionTexture",
                          {.channel = Channel::Red, .scale = Vec3(strength), .bias = Vec3(1 - strength)});
        material_.emission = color(description_, "emissive", 0, kEmission, kInfinity);
        material_.emission.factor *= limited(
            real_or(extension(description_, "KHR_materials_emissive_strength"), "emissiveStrength", 1), kInfinity);
        material_.emission.factor = limited(material_.emission.factor, std::numeric_limits<float>::max());
        material_.emits_both_sides = material_.double_sided;
    }

    void read_layers() {
        if (const OptionalJson coat = extension(description_, "KHR_materials_clearcoat")) {
            material_.coat.weight = scalar(coat, "clearcoat", 0, kRed);
            material_.coat.roughness = material_.coat.roughness_v = scalar(coat, "clearcoatRoughness", 0, kGreen);
            material_.coat.normal_map = normal_map(coat, "clearcoatNormalTexture");
        }
        if (const OptionalJson sheen = extension(description_, "KHR_materials_sheen")) {
            material_.gltf.sheen_color = color(sheen, "sheenColor", 0, kColor);
            material_.gltf.sheen_roughness = scalar(sheen, "sheenRoughness", 0, kAlpha);
        }
        if (const OptionalJson anisotropy = extension(description_, "KHR_materials_anisotropy")) {
            material_.gltf.anisotropy = {limited(real_or(anisotropy, "anisotropyStrength", 0), 1),
                                         textures_.add(anisotropy, "anisotropyTexture", kDirection)};
            material_.gltf.anisotropy_rotation = real_or(anisotropy, "anisotropyRotation", 0);
        }
        if (const OptionalJson transmission = extension(description_, "KHR_materials_transmission")) {
            material_.gltf.transmission = scalar(transmission, "transmission", 0, kRed);
        }
    }

    /// White light is left with the attenuation colour after the attenuation distance.
    Index read_volume() {
        const OptionalJson volume = extension(description_, "KHR_materials_volume");
        if (!volume) return kNone;
        material_.gltf.thickness = scalar(volume, "thickness", 0, kGreen, kInfinity);
        const Vec3 left = max(limited(vector_or(volume, "attenuationColor", Vec3(1)), 1), kLeastTransmittance);
        const OptionalJson given = member(volume, "attenuationDistance");
        const double distance = given ? given->number() : 0;
        if (material_.gltf.thickness.factor == 0 || distance <= 0 || left == Vec3(1)) return kNone;
        const DVec3 absorption = min(log(1.0 / DVec3(left)) / distance, double{std::numeric_limits<float>::max()});
        return ir::append(document_.job.scene.media, {.name = material_.name, .absorption = absorption});
    }

    Document& document_;
    Textures& textures_;
    JsonValue description_;
    Material& material_;
};

/// A mesh has two sets of texture coordinates. A TEXCOORD beyond them takes the place of one that is not used.
std::array<std::uint8_t, 2> assign_uv_sets(std::span<TextureNode> nodes, const Document& document) {
    std::set<std::uint8_t> used;
    for (const TextureNode& node : nodes) used.insert(node.uv_set);
    std::array<std::uint8_t, 2> sets{0, 1};
    auto beyond = used.lower_bound(2);
    for (std::uint8_t& set : sets) {
        if (!used.contains(set) && beyond != used.end()) set = *beyond++;
    }
    if (beyond != used.end()) {
        document.warn(code::kTextureApproximated,
                      "a material uses more than two sets of texture coordinates; the first stands for the others");
    }
    for (TextureNode& node : nodes) node.uv_set = node.uv_set == sets[1] ? 1 : 0;
    return sets;
}

}  // namespace

Material default_material(ir::Scene& scene) {
    return {.source_model = scene.add_text("pbrMetallicRoughness"),
            .model = MaterialModel::MetallicRoughness,
            .double_sided = 0,
            .base_color = {Vec3(1)},
            .metallic = {1}};
}

std::vector<Surface> read_materials(Document& document, Buffers& buffers) {
    ir::Scene& scene = document.job.scene;
    Textures textures(document, buffers);
    const Material defaults = default_material(scene);
    std::vector<Surface> surfaces(document.materials.size());
    for (Index i = 0; i < surfaces.size(); ++i) {
        const JsonValue description = document.materials[i];
        const std::size_t first_texture = scene.textures.size();
        Material material = defaults;
        document.or_warn(code::kMaterialDefaulted, "the rest of the material keeps glTF's defaults", [&] {
            material.name = document.name_of(description);
            material.extras = document.extras_of(description);
            surfaces[i].inside = MaterialReader(document, textures, description, material).read();
        });
        surfaces[i].uv_sets = assign_uv_sets(std::span(scene.textures).subspan(first_texture), document);
        surfaces[i].material = ir::append(scene.materials, material);
    }
    return surfaces;
}

}  // namespace ludus::gltf
