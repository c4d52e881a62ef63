#include "obj/materials.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include <fmt/format.h>

#include "obj/lines.h"

namespace ludus::obj {
namespace {

// The reflectance of glass and plastic at normal incidence. A diffuse term below it counts as none.
constexpr float kDielectricReflectance = 0.04F;
// The Ks that exporters write for that reflectance, as Blender and Disney's model have it.
constexpr float kOrdinarySpecular = 0.5F;
// MTL gives heights no unit. From black to white is this share of the image's width: 1 cm on a wall of 2 m.
constexpr float kBumpPerImageWidth = 0.005F;

float largest(const Vec3& color) { return std::max({color.r, color.g, color.b}); }

// Walter et al. 2007 match a Phong exponent with the microfacet width sqrt(2 / (Ns + 2)). Roughness is its root.
constexpr float kRoughnessPower = -0.25F;
float roughness_of(float exponent) { return std::pow(std::max(exponent, 0.0F) / 2 + 1, kRoughnessPower); }

class Converter {
public:
    Converter(const ImportJob& job, const MtlMaterial& mtl, const MaterialUse& use)
        : job_(job), mtl_(mtl), use_(use), where_{mtl.library->name(), mtl.line} {}

    Material convert() {
        job_.log.append(mtl_.log);
        const float plain = use_.has_vertex_colors ? 1 : 0.5F;
        out_.base_color = color("kd", Vec3(plain));
        out_.emission = color("ke", Vec3(0));
        if (value("ni", 0) > 1) out_.ior = value("ni", 0);
        set_opacity();
        set_scattering();
        set_surface_detail();
        report_unused();
        return out_;
    }

private:
    [[nodiscard]] bool has(std::string_view keyword) const {
        return mtl_.values.contains(keyword) || mtl_.maps.contains(keyword);
    }
    [[nodiscard]] bool has_any(std::initializer_list<std::string_view> keywords) const {
        return std::ranges::any_of(keywords, [&](std::string_view keyword) { return has(keyword); });
    }
    [[nodiscard]] Vec3 value(std::string_view keyword, const Vec3& otherwise) const {
        const auto found = mtl_.values.find(keyword);
        return found == mtl_.values.end() ? otherwise : found->second;
    }
    [[nodiscard]] float value(std::string_view keyword, float otherwise) const {
        return value(keyword, Vec3(otherwise)).x;
    }
    [[nodiscard]] bool illum_is(std::initializer_list<float> models) const {
        return std::ranges::contains(models, value("illum", 2));
    }

    // `keyword` must be one of the material's maps.
    TextureNode image_node(const std::string& keyword, Channel channel, Encoding encoding) {
        const MtlMap& map = mtl_.maps.at(keyword);
        used_maps_.insert(keyword);
        const auto [known, is_new] = images_.try_emplace(map.file);
        if (is_new) known->second = job_.image(map.file, *mtl_.library, {where_.file, map.line});
        const Wrap wrap = map.clamp ? Wrap::Clamp : Wrap::Repeat;
        // The options act on a v that runs upwards.
        const Vec2 offset(map.offset.x, 1 - map.scale.y - map.offset.y);
        return {.op = TextureOp::Image,
                .channel = map.channel.value_or(channel),
                .encoding = map.encoding.value_or(encoding),
                .wrap_u = wrap,
                .wrap_v = wrap,
                .image = known->second,
                .uv_transform = UvTransform(Vec2(map.scale.x, 0), Vec2(0, map.scale.y), offset),
                .scale = Vec3(map.gain),
                .bias = Vec3(map.base)};
    }

    Index texture(const std::string& keyword, Channel channel = Channel::Red, Encoding encoding = Encoding::Linear) {
        return has(keyword) ? job_.scene.add_texture(image_node(keyword, channel, encoding)) : kNone;
    }

    // Beside a map, a value of zero is a placeholder.
    ColorInput color(const std::string& keyword, const Vec3& otherwise) {
        const Index map = texture("map_" + keyword, Channel::Rgb, Encoding::Srgb);
        const Vec3 factor = max(value(keyword, map == kNone ? otherwise : Vec3(0)), 0.0F);
        return {map != kNone && factor == Vec3(0) ? Vec3(1) : factor, map};
    }

    ScalarInput fraction(const std::string& keyword, float otherwise) {
        const Index map = texture("map_" + keyword);
        const float factor = std::clamp(value(keyword, map == kNone ? otherwise : 0), 0.0F, 1.0F);
        return {map != kNone && factor == 0 ? 1 : factor, map};
    }

    void set_opacity() {
        out_.opacity.factor = std::clamp(value("d", 1 - value("tr", 0)), 0.0F, 1.0F);
        if (has("map_d")) {
            out_.opacity.texture = texture("map_d", Channel::AlphaOrRed);
        } else if (has("map_tr")) {
            TextureNode node = image_node("map_tr", Channel::Red, Encoding::Linear);
            node.scale = -node.scale;
            node.bias = 1.0F - node.bias;
            out_.opacity.texture = job_.scene.add_texture(node);
        }
        if (out_.opacity.factor == 0 && (out_.opacity.texture != kNone || !has("d"))) {
            out_.opacity.factor = 1;
            job_.log.info(code::kAlphaApproximated, where_,
                          "Tr 1 without d, or d 0 beside a map, is not read as invisible");
        }
        if (out_.opacity.factor < 1) {
            out_.alpha_mode = AlphaMode::Blend;
        } else if (out_.opacity.texture != kNone) {
            out_.alpha_mode = AlphaMode::Mask;
            job_.log.info(code::kAlphaApproximated, where_, "an opacity map is a cut-out, with its edge at 0.5");
        }
    }

    void set_scattering() {
        const bool has_highlight = !illum_is({0, 1}) && (largest(value("ks", Vec3(0))) > 0 || has("map_ks"));
        if (has_any({"pr", "pm", "map_pr", "map_pm"})) {
            set_physical();
        } else if (is_glass()) {
            set_glass();
        } else if (has_highlight || (mtl_.by_blender && (illum_is({3, 6}) || has("map_refl")))) {
            set_phong();
        }
        out_.roughness_v = out_.roughness;
    }

    // Blender's illum tells only of alpha and metalness, and Maya writes illum 4 for everything.
    [[nodiscard]] bool is_glass() const {
        if (mtl_.by_blender || has_any({"map_kd", "map_d"})) return false;
        const bool is_clear =
            largest(value("kd", Vec3(0))) < kDielectricReflectance || (has("tf") && out_.opacity.factor < 1);
        return illum_is({6, 7}) || (illum_is({4, 9}) && value("ni", 1) > 1 && is_clear);
    }

    void set_glass() {
        out_.model = MaterialModel::Dielectric;
        out_.roughness = {0};
        out_.ior = value("ni", 0) > 0 ? value("ni", 0) : out_.ior;
        // Dissolve stood in for refraction.
        out_.opacity = {1};
        out_.alpha_mode = AlphaMode::Opaque;
        out_.transmittance = color("tf", Vec3(1));
        // G3D, which wrote McGuire's archive, has Tf for what is absorbed. No one means glass of a dark grey.
        Vec3& tint = out_.transmittance.factor;
        if (tint == Vec3(tint.x) && tint.x < 0.5F) tint = 1.0F - tint;
        tint = min(tint, 1.0F);
        uses_filter_ = true;
        job_.log.info(code::kMaterialApproximated, where_, "a refracting illum model becomes smooth glass");
    }

    void set_phong() {
        out_.model = MaterialModel::MetallicRoughness;
        out_.roughness = phong_roughness();
        const ColorInput specular = color("ks", Vec3(0));
        const bool is_mirror = !mtl_.by_blender && illum_is({3, 5, 8});
        if (is_mirror && !has("map_ns")) out_.roughness = {0};

        const bool lacks_diffuse = largest(out_.base_color.factor) < kDielectricReflectance && !has("map_kd");
        if (!mtl_.by_blender && lacks_diffuse && largest(specular.factor) > kOrdinarySpecular) {
            out_.model = MaterialModel::Conductor;
            out_.conductor.from_base_color = 1;
            out_.base_color = {min(specular.factor, 1.0F), specular.texture};
        } else {
            out_.gltf.specular_color = {specular.factor / (is_mirror ? kDielectricReflectance : kOrdinarySpecular),
                                        specular.texture};
        }
        if (mtl_.by_blender) out_.metallic = blender_metalness();
        job_.log.info(code::kMaterialApproximated, where_, "Phong's Ks and Ns become a microfacet reflection");
    }

    ScalarInput phong_roughness() {
        if (!has("map_ns")) return {roughness_of(value("ns", 0))};
        // Blender puts its roughness image there.
        if (mtl_.by_blender) return {1, texture("map_ns")};
        constexpr float kHighestExponent = 1000;
        const float half_exponent = (value("ns", 0) > 0 ? value("ns", 0) : kHighestExponent) / 2;
        TextureNode node = image_node("map_ns", Channel::Red, Encoding::Linear);
        node.scale *= half_exponent;
        node.bias = node.bias * half_exponent + 1.0F;
        const Index base = job_.scene.add_texture(node);
        return {1, job_.scene.add_texture({.op = TextureOp::Power, .exponent = kRoughnessPower}, {base})};
    }

    ScalarInput blender_metalness() {
        if (has("map_refl")) return {1, texture("map_refl")};
        return {illum_is({3, 6}) ? std::clamp(value("ka", 0), 0.0F, 1.0F) : 0};
    }

    void set_physical() {
        out_.model = MaterialModel::MetallicRoughness;
        out_.roughness = fraction("pr", 1);
        out_.metallic = fraction("pm", 0);
        out_.coat.weight = fraction("pc", 0);
        out_.coat.roughness = out_.coat.roughness_v = fraction("pcr", 0);
        out_.gltf.sheen_color = color("ps", Vec3(0));
        if (out_.gltf.sheen_color.factor != Vec3(0)) out_.gltf.sheen_roughness = {out_.roughness.factor};
        out_.gltf.anisotropy = {std::clamp(value("aniso", 0), 0.0F, 1.0F)};
        out_.gltf.anisotropy_rotation = value("anisor", 0) * 2 * std::numbers::pi_v<float>;
        if (has("map_ks") || (mtl_.by_blender && has("ks"))) {
            out_.gltf.specular_color = color("ks", Vec3(0));
            out_.gltf.specular_color.factor /= kOrdinarySpecular;
        }
        // Blender writes Tf only for what transmits.
        uses_filter_ = mtl_.by_blender ? has("tf") : is_glass();
        if (!uses_filter_) return;
        out_.gltf.transmission = {std::clamp(largest(value("tf", Vec3(1))), 0.0F, 1.0F)};
        out_.gltf.thickness = {1};
    }

    NormalMap normal_map(const std::string& keyword) {
        constexpr float kMostStrength = 8;
        TextureNode node = image_node(keyword, Channel::Rgb, Encoding::Linear);
        node.channel = Channel::Rgb;
        node.value = {0.5F, 0.5F, 1};
        return {job_.scene.add_texture(node), std::clamp(mtl_.maps.at(keyword).bump_multiplier, 0.0F, kMostStrength)};
    }

    void set_surface_detail() {
        out_.occlusion.texture = texture("map_ao");
        if (has("map_norm")) {
            out_.normal_map = normal_map("map_norm");
            return;
        }
        const std::string keyword = has("map_bump") ? "map_bump" : "map_disp";
        if (!has(keyword)) return;
        const MtlMap& map = mtl_.maps.at(keyword);
        const float repeats = std::sqrt(std::abs(map.scale.x * map.scale.y));
        const float image_width = use_.uv_length() / (repeats > 0 ? repeats : 1);
        out_.bump = {map.bump_multiplier * kBumpPerImageWidth * image_width, texture(keyword, Channel::Mean)};
        if (!map.channel) {
            job_.scene.doubtful_bumps.push_back({static_cast<Index>(job_.scene.materials.size()), normal_map(keyword)});
        }
        if (keyword == "map_disp") {
            job_.log.warn(code::kTextureApproximated, {where_.file, map.line},
                          "disp shades as a bump map, and moves no vertex");
        }
    }

    void report_unused() const {
        for (const auto& [keyword, map] : mtl_.maps) {
            // Exporters repeat the diffuse image as the ambient one, and a normal map as the bump map.
            if (used_maps_.contains(keyword) ||
                (images_.contains(map.file) && (keyword == "map_ka" || keyword == "map_bump")))
                continue;
            job_.log.warn(code::kTextureDropped, {where_.file, map.line},
                          fmt::format("{} has no place in the converted material, and is left out", excerpt(keyword)));
        }
        const Vec3 filter = value("tf", Vec3(1));
        if (!uses_filter_ && filter != Vec3(1) && filter != Vec3(0) && out_.alpha_mode == AlphaMode::Opaque) {
            job_.log.warn(code::kMaterialApproximated, where_,
                          "Tf is ignored where nothing refracts; for glass, write illum 7");
        }
        const float ambient = largest(value("ka", Vec3(0)));
        if (ambient > 1 && out_.emission.factor == Vec3(0)) {
            job_.log.warn(code::kStatementIgnored, where_, "Ka above 1 gives no light; for a lamp, write Ke");
        } else if (ambient > 0 && !mtl_.by_blender) {
            job_.log.info(code::kStatementIgnored, where_,
                          "Ka is not used: the scene's own light takes the place of ambient light");
        }
    }

    const ImportJob& job_;
    const MtlMaterial& mtl_;
    const MaterialUse& use_;
    Location where_;
    Material out_;
    std::set<std::string> used_maps_;
    std::map<std::string, Index> images_;
    bool uses_filter_ = false;
};

}  // namespace

void add_material(const ImportJob& job, std::string_view name, const MtlMaterial& mtl, const MaterialUse& use) {
    Material material = Converter(job, mtl, use).convert();
    material.name = job.scene.add_text(name);
    job.scene.materials.push_back(material);
}

}  // namespace ludus::obj
