#include "luscene/materials.h"

#include <array>
#include <cmath>

#include <fmt/format.h>

#include "luscene/fields.h"

namespace ludus::luscene {
namespace {

constexpr std::array<std::string_view, 4> kCommonMembers = {"name", "model", "base_color", "emission"};

constexpr Range kUnit{0, 1};
constexpr Range kProjectRoughness{0.045, 1};
constexpr Range kProjectPower{0, 32};
constexpr double kMinProjectWeight = 0.001;
constexpr Range kAlpha{0.0001, 1};
constexpr Range kOpticalConstant{0, 10000};

void set_roughness(Material& material, double roughness) {
    material.roughness.factor = material.roughness_v.factor = static_cast<float>(roughness);
}

void read_metallic_roughness(JsonValue source, Material& material) {
    allow_members(source, {"metallic", "roughness"}, kCommonMembers);
    material.model = MaterialModel::MetallicRoughness;
    if (const auto metallic = source.find("metallic")) {
        material.metallic.factor = static_cast<float>(number_in(*metallic, kUnit));
    }
    if (const auto roughness = source.find("roughness")) set_roughness(material, number_in(*roughness, kUnit));
}

void read_project_brdf(JsonValue source, Material& material) {
    allow_members(source, {"roughness", "brdf"}, kCommonMembers);
    material.model = MaterialModel::ProjectBrdf;
    set_roughness(material, number_in(source.at("roughness"), kProjectRoughness));

    const JsonValue brdf = source.at("brdf");
    if (brdf.at("version").number() != 1) brdf.at("version").refuse("must be 1");
    allow_members(brdf, {"version", "weights", "powers", "fixed_dimension_reflection"});
    const DVec3 weights = triple_in(brdf.at("weights"), kUnit);
    const double total = weights.x + weights.y + weights.z;
    if (total < kMinProjectWeight) brdf.at("weights").refuse(fmt::format("must total at least {}", kMinProjectWeight));
    material.project = {weights / total, triple_in(brdf.at("powers"), kProjectPower),
                        flag(brdf, "fixed_dimension_reflection") ? 1U : 0U};
}

Material read_conductor(JsonValue source) {
    allow_members(source, {"alpha", "eta", "k"});
    Material conductor{.model = MaterialModel::Conductor};
    set_roughness(conductor, std::sqrt(number_in(source.at("alpha"), kAlpha)));
    const Vec3 eta = triple_in(source.at("eta"), kOpticalConstant);
    if (eta.r == 0 || eta.g == 0 || eta.b == 0) source.at("eta").refuse("must be three positive numbers");
    conductor.conductor.eta.factor = eta;
    conductor.conductor.k.factor = triple_in(source.at("k"), kOpticalConstant);
    return conductor;
}

void read_mix(JsonValue source, Material& material, ir::Scene& scene) {
    allow_members(source, {"weight", "conductor"}, kCommonMembers);
    const auto add_lobe = [&](Material lobe) {
        lobe.name = scene.add_text(fmt::format("{} ({})", scene.text(material.name), to_string(lobe.model)));
        return ir::append(scene.materials, lobe);
    };
    material.model = MaterialModel::Mix;
    material.mix.amount.factor = static_cast<float>(number_in(source.at("weight"), kUnit));
    material.mix.first = add_lobe({.base_color = material.base_color});
    material.mix.second = add_lobe(read_conductor(source.at("conductor")));
}

void read_emission(JsonValue source, Material& material) {
    allow_members(source, {"radiance", "two_sided"});
    const auto radiance = source.at("radiance").vector<Vec3>();
    if (radiance.r < 0 || radiance.g < 0 || radiance.b < 0) source.at("radiance").refuse("must not be negative");
    material.emission.factor = radiance;
    material.emits_both_sides = flag(source, "two_sided") ? 1 : 0;
}

}  // namespace

Index add_material(JsonValue source, ir::Scene& scene) {
    const std::string_view model = source.at("model").string();
    Material material;
    material.name = scene.add_text(name_of(source.at("name")));
    material.source_model = scene.add_text(model);
    material.base_color.factor = triple_in(source.at("base_color"), kUnit);
    if (model == "diffuse") {
        allow_members(source, {}, kCommonMembers);
    } else if (model == "metallic_roughness") {
        read_metallic_roughness(source, material);
    } else if (model == "mix") {
        read_mix(source, material, scene);
    } else if (model == "project_brdf") {
        read_project_brdf(source, material);
    } else {
        source.at("model").refuse(R"(must be "diffuse", "metallic_roughness", "mix" or "project_brdf")");
    }
    if (const auto emission = source.find("emission")) read_emission(*emission, material);
    return ir::append(scene.materials, material);
}

}  // namespace ludus::luscene
