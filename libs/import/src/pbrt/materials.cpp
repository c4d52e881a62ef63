#include "pbrt/materials.h"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "pbrt/lights.h"
#include "pbrt/material_models.h"
#include "reader.h"

namespace ludus::pbrt {
namespace {

constexpr std::size_t kMaxMixDepth = 64;

}  // namespace

StringRef Materials::text(std::string_view text) {
    const auto [found, is_new] = texts_.try_emplace(std::string(text));
    if (is_new) found->second = job_.scene.add_text(text);
    return found->second;
}

MeshNeeds Materials::needs_of(const Material& material, const Statement& origin) const {
    std::vector<Index> expressions;
    for_each_texture(material, [&](Index texture) {
        if (texture != kNone) expressions.push_back(texture);
    });
    MeshNeeds own{.uv = !expressions.empty(),
                  .bitangent = material.normal_map.texture != kNone || material.bump.texture != kNone,
                  .projection = textures_.projection_of(expressions, origin),
                  .normal_map = material.normal_map.texture != kNone};
    for (const Index part : {material.mix.first, material.mix.second}) {
        if (part == kNone) continue;
        own = {own.uv || needs_[part].uv, own.bitangent || needs_[part].bitangent,
               std::min(own.projection, needs_[part].projection), own.normal_map || needs_[part].normal_map};
    }
    return own;
}

Index Materials::store(const Material& material, const MeshNeeds& needs) {
    const auto [found, is_new] = by_bytes_.try_emplace(std::string(as_text(bytes_of(std::span(&material, 1)))));
    if (!is_new) return found->second;
    needs_.push_back(needs);
    return found->second = ir::append(job_.scene.materials, material);
}

const Material& Materials::named(std::string_view name, const Statement& user) {
    const Index definition = description_.materials.find(name, user.epoch);
    if (definition == kNone) {
        job_.log.warn(code::kMaterialDefaulted, user.location(),
                      fmt::format(R"(no material is named "{}", so the default grey stands for it)", name));
    }
    return convert_once(definition);
}

void Materials::read_mix(const Statement& statement, MaterialMix& mix) {
    // pbrt-v3's amount is the share of its first material.
    const Parameter* const names = statement.find("materials");
    const auto part = [&](std::size_t index, std::string_view in_v3) {
        const Material& own =
            named(names == nullptr ? statement.text(in_v3) : statement.text(*names, index), statement);
        return store(own, needs_of(own, statement));
    };
    mix.first = part(0, "namedmaterial2");
    mix.second = part(1, "namedmaterial1");
    if (mix.amount.texture == kNone) mix.amount.factor = std::clamp(mix.amount.factor, 0.0F, 1.0F);
}

Material Materials::convert(const Statement& statement) {
    if (statement.directive == "NamedMaterial") return named(statement.name, statement);
    if (statement.directive == "MakeNamedMaterial" && !statement.has("type")) {
        fail(code::kMalformedInput, statement.location(), statement.title() + R"( needs a "string type")");
    }
    Material material = read_material(job_, textures_, conductors_, statement);
    if (material.model == MaterialModel::Mix) read_mix(statement, material.mix);
    if (material.opacity != ScalarInput{1}) material.alpha_mode = AlphaMode::Blend;
    material.name = text(statement.name.empty() ? statement.type : statement.name);
    material.source_model = text(statement.type);
    return material;
}

const Material& Materials::convert_once(Index statement) {
    if (const auto found = converted_.find(statement); found != converted_.end()) return found->second;
    if (statement == kNone) return converted_[kNone] = {.name = text("default"), .source_model = text("diffuse")};
    const Statement& source = description_.statements[statement];
    if (std::ranges::contains(converting_, statement)) {
        fail(code::kMalformedInput, source.location(),
             fmt::format(R"(the material "{}" is a mix of itself)", source.name));
    }
    if (converting_.size() == kMaxMixDepth) {
        fail(code::kLimitExceeded, source.location(), fmt::format("mixes nest over {} deep", kMaxMixDepth));
    }
    converting_.push_back(statement);
    const Material material = convert(source);
    converting_.pop_back();
    return converted_[statement] = material;
}

void Materials::add_alpha(const Statement& shape, Material& material) {
    const ScalarInput alpha = textures_.scalar(shape, "alpha", 1);
    if (alpha.texture == kNone && alpha.factor >= 1) return;
    const ColorInput product = textures_.multiply({Vec3(material.opacity.factor), material.opacity.texture},
                                                  {Vec3(std::max(alpha.factor, 0.0F)), alpha.texture}, shape);
    material.opacity = {product.factor.x, product.texture};
    material.alpha_mode = AlphaMode::Blend;
}

bool Materials::add_emission(const Statement& light, Material& material) {
    const auto warn = [&](std::string message) {
        job_.log.warn(code::kEmissionApproximated, light.location(), std::move(message));
    };
    if (light.type != "diffuse" && light.type != "area") {
        warn(light.title() + R"( is left out: pbrt has only "diffuse")");
        return false;
    }
    if (material.model == MaterialModel::Interface) {
        warn("as in pbrt, a shape with the interface material gives no light");
        return false;
    }
    if (material.opacity == ScalarInput{0}) {
        warn("a light with an alpha of 0 still lets rays through, but is no longer invisible");
        material = {.name = material.name, .source_model = material.source_model, .model = MaterialModel::Interface};
    }
    const TextureNode picture{.encoding = Encoding::Srgb, .wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp};
    const Index image = textures_.image(light, "filename", picture);
    material.emission = {read_intensity(job_, light, "L", image != kNone), image};
    material.emits_both_sides = light.flag("twosided", false) ? 1 : 0;
    const float power = light.number("power", 0);
    if (power > 0) {
        material.emission.factor *=
            power / (std::numbers::pi_v<float> * (material.emits_both_sides == 0 ? 1.0F : 2.0F));
        if (image != kNone) warn("the power of a light with an image is met as if that were white");
    }
    light.report_unused(job_.log);
    return power > 0;
}

const Look& Materials::look_of(const Surface& surface) {
    const auto [found, is_new] = looks_.try_emplace({surface.material, surface.light, surface.alpha});
    Look& look = found->second;
    if (!is_new) return look;
    const std::deque<Statement>& statements = description_.statements;
    Material material = convert_once(surface.material);
    if (surface.alpha != kNone) add_alpha(statements[surface.alpha], material);
    const bool has_power = surface.light != kNone && add_emission(statements[surface.light], material);
    look.needs = surface.material == kNone ? needs_of(material, {}) : needs_of(material, statements[surface.material]);
    look.refracts = material.model == MaterialModel::Dielectric;
    if (has_power) {
        look.unit_emitter = std::make_unique<Material>(material);
    } else {
        look.material = store(material, look.needs);
    }
    return look;
}

Index Materials::emitter_of_area(const Look& look, double area) {
    Material scaled = *look.unit_emitter;
    scaled.emission.factor = min(DVec3(scaled.emission.factor) / area, double{std::numeric_limits<float>::max()});
    return store(scaled, look.needs);
}

void Materials::add_unused() {
    for (const Index statement : description_.named_materials) {
        if (converted_.contains(statement)) continue;
        const Material& material = convert_once(statement);
        store(material, needs_of(material, description_.statements[statement]));
    }
}

}  // namespace ludus::pbrt
