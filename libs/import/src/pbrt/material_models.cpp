#include "pbrt/material_models.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <glm/exponential.hpp>

#include "reader.h"

namespace ludus::pbrt {
namespace {

// pbrt's default metal.
constexpr std::string_view kCopperEta = "metal-Cu-eta";
constexpr std::string_view kCopperK = "metal-Cu-k";

class ModelReader {
public:
    ModelReader(const ImportJob& job, Textures& textures, ConductorFits& conductors, const Statement& statement)
        : job_(job), textures_(textures), conductors_(conductors), statement_(statement) {}

    Material read() && {
        const std::span<const Model> known = models();
        const auto found = std::ranges::find(known, statement_.type, &Model::name);
        if (found == known.end()) {
            unresolved();
            surface_detail();
            return material_;
        }
        material_.model = found->model;
        (this->*found->read)();
        surface_detail();
        statement_.ignore({"nsamples", "remaproughness"});
        statement_.report_unused(job_.log);
        return material_;
    }

private:
    struct Model {
        std::string_view name;
        MaterialModel model;
        void (ModelReader::*read)();
    };

    static std::span<const Model> models();

    ColorInput color(std::string_view name, float fallback) {
        return textures_.color(statement_, name, Vec3(fallback));
    }
    ScalarInput scalar(std::string_view name, float fallback) { return textures_.scalar(statement_, name, fallback); }

    void approximate(std::string_view how) const {
        job_.log.warn(code::kMaterialApproximated, statement_.location(),
                      fmt::format("{} {}", statement_.title(), how));
    }

    template <class Value>
    Value constant(const Textured<Value>& input, const Value& fallback, std::string_view name) const {
        if (input.texture == kNone) return input.factor;
        job_.log.warn(code::kTextureDropped, statement_.location(),
                      fmt::format(R"(a coat's "{}" cannot have a texture, and keeps its default)", name));
        return fallback;
    }

    // pbrt's α is the root of a roughness, or the roughness itself if it is not remapped. Ours is the root of α.
    void roughness(const std::string& prefix, float fallback, ScalarInput& along_u, ScalarInput& along_v) {
        const float exponent = statement_.flag("remaproughness", true) ? 0.25F : 0.5F;
        const ScalarInput both = textures_.power(scalar(prefix + "roughness", fallback), exponent, statement_);
        const auto own = [&](const std::string& name) {
            return statement_.has(name) ? textures_.power(scalar(name, 0), exponent, statement_) : both;
        };
        along_u = own(prefix + "uroughness");
        along_v = own(prefix + "vroughness");
    }

    void surface_detail() {
        material_.bump = scalar(statement_.has("bumpmap") ? "bumpmap" : "displacement", 0);
        if (material_.bump.texture == kNone) material_.bump = {0};
        material_.normal_map.texture = textures_.image(statement_, "normalmap", {.value = {0.5F, 0.5F, 1}});
    }

    void coat(const std::string& prefix, float default_roughness) {
        const Coat defaults;
        Coat& coat = material_.coat;
        roughness(prefix, default_roughness, coat.roughness, coat.roughness_v);
        coat.ior = read_ior(job_, statement_, statement_.has("index") ? "index" : prefix + "eta");
        coat.thickness =
            std::max(constant(scalar("thickness", defaults.thickness), defaults.thickness, "thickness"), 0.0F);
        coat.albedo = constant(color("albedo", 0), defaults.albedo, "albedo");
        coat.asymmetry = std::clamp(constant(scalar("g", 0), defaults.asymmetry, "g"), -1.0F, 1.0F);
        coat.max_depth = static_cast<std::uint32_t>(std::max(statement_.integer("maxdepth", 10), 0));
    }

    [[nodiscard]] bool is_textured(std::string_view name) const {
        const Parameter* const parameter = statement_.find(name);
        return parameter != nullptr && parameter->type == ValueType::Texture;
    }

    [[nodiscard]] spectra::Spectrum spectrum(std::string_view name, std::string_view fallback) const {
        const auto given = is_textured(name) ? std::nullopt : read_spectrum(job_, statement_, name);
        return given ? *given : spectra::named_spectrum(fallback).value_or(spectra::Spectrum{});
    }

    const spectra::Conductor& fit(std::string_view eta, std::string_view k, float outside) {
        std::string key;
        statement_.excerpt({eta, k}).write_key(key);
        key += as_text(std::as_bytes(std::span(&outside, 1)));
        const auto [found, is_new] = conductors_.try_emplace(std::move(key));
        if (is_new) {
            const spectra::Spectrum real = spectrum(eta, kCopperEta);
            found->second = spectra::fit_conductor(real, spectrum(k, kCopperK), outside);
        }
        return found->second;
    }

    void optics(const std::string& prefix, float outside) {
        ConductorOptics& optics = material_.conductor;
        if (statement_.has("reflectance")) {
            material_.base_color = color("reflectance", 1);
            optics.from_base_color = 1;
            return;
        }
        const std::string eta = prefix + "eta";
        const std::string k = prefix + "k";
        if (is_textured(eta) || is_textured(k)) {
            const auto input = [&](std::string_view name, std::string_view fallback) {
                const Vec3 constant = spectra::reflected_color(spectrum(name, fallback));
                return textures_.color(statement_, name, constant, ColorUse::Coefficient);
            };
            optics = {input(eta, kCopperEta), input(k, kCopperK)};
            return;
        }
        const spectra::Conductor& fitted = fit(eta, k, outside);
        optics = {{fitted.eta}, {fitted.k}};
        material_.base_color = {fitted.reflectance};
    }

    // pbrt-v4.

    void diffuse() { material_.base_color = color("reflectance", 0.5F); }

    void diffuse_transmission() {
        const Vec3 scale(statement_.number("scale", 1));
        const auto scaled = [&](std::string_view name) {
            ColorInput input = color(name, 0.25F);
            input.factor = clamp(input.factor * scale, 0.0F, input.texture == kNone ? 1 : kInfinity);
            return input;
        };
        material_.base_color = scaled("reflectance");
        material_.transmittance = scaled("transmittance");
    }

    void conductor() {
        optics("", 1);
        roughness("", 0, material_.roughness, material_.roughness_v);
    }

    void thin_dielectric() {
        material_.base_color = {Vec3(1)};
        material_.ior = read_ior(job_, statement_, statement_.has("index") ? "index" : "eta");
        material_.roughness = material_.roughness_v = {0};
    }

    void dielectric() {
        thin_dielectric();
        roughness("", 0, material_.roughness, material_.roughness_v);
    }

    void coated_diffuse() {
        diffuse();
        coat("", 0);
    }

    void coated_conductor() {
        coat("interface.", 0);
        optics("conductor.", material_.coat.ior);
        roughness("conductor.", 0, material_.roughness, material_.roughness_v);
    }

    void mix() {
        statement_.ignore({"materials", "namedmaterial1", "namedmaterial2"});
        material_.mix.amount = scalar("amount", 0.5F);
    }

    void interface() {}

    // pbrt-v3, with its own defaults. The models are those that pbrt-v4 upgrades them to.

    void matte() {
        material_.base_color = color("Kd", 0.5F);
        if (scalar("sigma", 0) != ScalarInput{0}) approximate("became Lambertian, without its sigma");
    }

    void glossy(float default_color) {
        material_.base_color = color("Kd", default_color);
        coat("", 0.1F);
        if (color("Ks", default_color).factor == Vec3(0)) {
            material_.model = MaterialModel::Diffuse;
        } else {
            approximate(R"(became coated diffuse, whose coat does not follow "Ks")");
        }
    }

    void plastic() { glossy(0.25F); }
    void substrate() { glossy(0.5F); }

    void uber() {
        plastic();
        if (color("Kr", 0).factor != Vec3(0) || color("Kt", 0).factor != Vec3(0)) approximate(R"(lost "Kr" and "Kt")");
        material_.opacity = scalar("opacity", 1);
    }

    void metal() {
        optics("", 1);
        roughness("", 0.01F, material_.roughness, material_.roughness_v);
    }

    void mirror() {
        material_.base_color = color("Kr", 0.9F);
        material_.conductor.from_base_color = 1;
        material_.roughness = material_.roughness_v = {0};
    }

    void glass() {
        dielectric();
        material_.transmittance = color("Kt", 1);
        if (color("Kr", 1) != ColorInput{Vec3(1)}) approximate(R"(reflects without the tint of "Kr")");
    }

    void translucent() {
        const ColorInput diffuse = color("Kd", 0.25F);
        material_.base_color = textures_.multiply(diffuse, color("reflect", 0.5F), statement_);
        material_.transmittance = textures_.multiply(diffuse, color("transmit", 0.5F), statement_);
        statement_.ignore({"roughness"});
        if (color("Ks", 0.25F).factor != Vec3(0)) approximate("became diffuse transmission, without its gloss");
    }

    void disney() {
        material_.base_color = color("color", 0.5F);
        material_.metallic = scalar("metallic", 0);
        material_.roughness = material_.roughness_v = scalar("roughness", 0.5F);
        material_.ior = read_ior(job_, statement_, "eta");
        material_.coat.weight = scalar("clearcoat", 0);
        material_.gltf.transmission = scalar("spectrans", 0);
        approximate("became metallic-roughness");
    }

    // Chiang, Bitterli, Tappan and Burley, "A Practical and Controllable Hair and Fur Model for Production Path
    // Tracing" (2016), at pbrt's default roughness, with the pigments of d'Eon and others (2011).
    Vec3 hair_color() const {
        constexpr Vec3 kEumelanin{0.419F, 0.697F, 1.37F};
        constexpr Vec3 kPheomelanin{0.187F, 0.4F, 1.05F};
        constexpr float kPathFactor = 5.888F;
        const auto amount = [&](std::string_view name, float fallback) {
            return std::max(textures_.scalar(statement_, name, fallback).factor, 0.0F);
        };
        const Vec3 pigments = kEumelanin * amount("eumelanin", statement_.has("pheomelanin") ? 0 : 1.3F) +
                              kPheomelanin * amount("pheomelanin", 0);
        const Vec3 absorption = textures_.color(statement_, "sigma_a", pigments, ColorUse::Coefficient).factor;
        return exp(-kPathFactor * sqrt(abs(absorption)));
    }

    void unresolved() {
        material_.model = MaterialModel::Unresolved;
        if (statement_.type == "hair") material_.base_color = {hair_color()};
        for (const std::string_view name : {"Kd", "color", "reflectance"}) {
            if (statement_.has(name)) material_.base_color = color(name, 0.5F);
        }
        job_.log.warn(
            code::kMaterialDefaulted, statement_.location(),
            fmt::format(R"(Ludus has no material model "{}": it keeps its name as unresolved)", statement_.type));
    }

    const ImportJob& job_;
    Textures& textures_;
    ConductorFits& conductors_;
    const Statement& statement_;
    Material material_;
};

std::span<const ModelReader::Model> ModelReader::models() {
    using enum MaterialModel;
    static constexpr auto kModels = std::to_array<Model>({
        {"diffuse", Diffuse, &ModelReader::diffuse},
        {"diffusetransmission", DiffuseTransmission, &ModelReader::diffuse_transmission},
        {"conductor", Conductor, &ModelReader::conductor},
        {"dielectric", Dielectric, &ModelReader::dielectric},
        {"thindielectric", ThinDielectric, &ModelReader::thin_dielectric},
        {"coateddiffuse", CoatedDiffuse, &ModelReader::coated_diffuse},
        {"coatedconductor", CoatedConductor, &ModelReader::coated_conductor},
        {"mix", Mix, &ModelReader::mix},
        {"interface", Interface, &ModelReader::interface},
        {"none", Interface, &ModelReader::interface},
        {"", Interface, &ModelReader::interface},
        {"matte", Diffuse, &ModelReader::matte},
        {"plastic", CoatedDiffuse, &ModelReader::plastic},
        {"substrate", CoatedDiffuse, &ModelReader::substrate},
        {"uber", CoatedDiffuse, &ModelReader::uber},
        {"metal", Conductor, &ModelReader::metal},
        {"mirror", Conductor, &ModelReader::mirror},
        {"glass", Dielectric, &ModelReader::glass},
        {"translucent", DiffuseTransmission, &ModelReader::translucent},
        {"disney", MetallicRoughness, &ModelReader::disney},
    });
    return kModels;
}

}  // namespace

Material read_material(const ImportJob& job, Textures& textures, ConductorFits& conductors,
                       const Statement& statement) {
    return ModelReader(job, textures, conductors, statement).read();
}

}  // namespace ludus::pbrt
