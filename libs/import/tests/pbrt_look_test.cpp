// pbrt's materials, textures, lights, media and spectra.

#include <complex>
#include <numbers>

#include <fmt/format.h>

#include "ludus/core/color.h"
#include "pbrt_fixture.h"
#include "spectra/spectrum.h"

namespace ludus::test {
namespace {

using std::numbers::pi;

/// The material of a triangle that follows `text`.
Material material_after(const std::string& text, std::vector<FixtureFile> others = {}) {
    const Fixture file = pbrt_world(text + kPbrtTriangle, std::move(others));
    INFO(text << '\n' << file.messages());
    REQUIRE(!file.refusal);
    return material_of(file.scene);
}

Light light_of(const std::string& text) {
    const Fixture file = pbrt_world(text);
    INFO(text << '\n' << file.messages());
    REQUIRE(file.scene.lights.size() == 1);
    return file.scene.lights[0];
}

/// As much of a PNG as the importer looks at.
std::string png_header(char color_type) { return "\x89PNG" + std::string(21, ' ') + color_type; }

double fresnel(std::complex<double> index, double cosine) {
    const std::complex<double> inside = std::sqrt(1.0 - (1 - cosine * cosine) / (index * index));
    return (std::norm((index * cosine - inside) / (index * cosine + inside)) +
            std::norm((cosine - index * inside) / (cosine + index * inside))) /
           2;
}

TEST_CASE("pbrt: materials keep their model and colour") {
    using enum MaterialModel;
    struct Case {
        std::string text;
        MaterialModel model;
        Vec3 color;
    };
    for (const Case& c : std::vector<Case>{
             {"", Diffuse, Vec3(0.5)},
             {R"(Material "diffuse" "rgb reflectance" [2 0.5 -1])", Diffuse, {1, 0.5, 0}},
             {R"(Material "diffuse" "spectrum reflectance" [800 0.3 300 0.3])", Diffuse, Vec3(0.3)},
             {R"(Material "diffuse" "spectrum reflectance" "grey.spd")", Diffuse, Vec3(0.2)},
             {R"(ColorSpace "aces2065-1" Material "diffuse" "rgb reflectance" [0.4 0.4 0.4])", Diffuse, Vec3(0.4)},
             {R"(Attribute "material" "rgb reflectance" [1 0 0] Material "coateddiffuse")", CoatedDiffuse, {1, 0, 0}},
             {R"(Material "diffusetransmission" "float scale" 2)", DiffuseTransmission, Vec3(0.5)},
             {R"(NamedMaterial "a" MakeNamedMaterial "a" "string type" "thindielectric")", ThinDielectric, Vec3(1)},
             {R"(Material "diffuse" "rgb reflectance" [1 0 0] "rgb reflectance" [0 1 0])", Diffuse, {0, 1, 0}},
             {R"(TransformBegin Material "mirror" TransformEnd)", Diffuse, Vec3(0.5)},
             {R"(Material "interface")", Interface, Vec3(0.5)},
             {R"(Material "subsurface" "rgb reflectance" [0 1 0])", Unresolved, {0, 1, 0}},
             {R"(Material "matte" "color Kd" [0.1 0.2 0.3])", Diffuse, {0.1, 0.2, 0.3}},
             {R"(Material "plastic")", CoatedDiffuse, Vec3(0.25)},
             {R"(Material "uber" "color Ks" [0 0 0])", Diffuse, Vec3(0.25)},
             {R"(Material "mirror")", Conductor, Vec3(0.9)},
             {R"(Texture "a" "float" "constant" "float value" 0.25 Texture "b" "spectrum" "mix" "texture amount" "a"
                 Material "diffuse" "texture reflectance" "b")",
              Diffuse, Vec3(0.25)},
             {R"(Texture "a" "color" "constant" Texture "a" "color" "scale" "texture tex1" "a" "color tex2" [1 0 1]
                 Material "matte" "texture Kd" "a" Texture "a" "color" "constant")",
              Diffuse,
              {1, 0, 1}},
         }) {
        const Material material = material_after(c.text, {{"grey.spd", "# nm value\r\n300 .2\r\n900, 0.2\r\n"}});
        INFO(c.text);
        CHECK(material.model == c.model);
        CHECK(near(material.base_color.factor, c.color));
    }
}

TEST_CASE("pbrt: roughness, coats and indices") {
    const Material glass = material_after(
        R"(Material "dielectric" "spectrum eta" "glass-BK7" "float roughness" 0.0625 "float vroughness" 0.0016)");
    CHECK(near({glass.roughness.factor, glass.roughness_v.factor, glass.ior}, {0.5, 0.2, 1.5183}, 3e-4));
    const Material coated = material_after(R"(Material "coatedconductor" "bool remaproughness" "false"
        "float interface.roughness" 0.04 "float conductor.roughness" 0.25 "float interface.eta" 1.4
        "float conductor.eta" 0.5 "float conductor.k" 3 "float thickness" 0.2 "float g" 0.3)");
    CHECK(near({coated.coat.roughness_v.factor, coated.roughness.factor, coated.coat.ior}, {0.2, 0.5, 1.4}));
    CHECK(near({coated.coat.thickness, coated.coat.asymmetry, 0}, {0.2, 0.3, 0}));
    CHECK(near(coated.conductor.eta.factor, DVec3(0.5), 0.01));
    CHECK(near(coated.conductor.k.factor, DVec3(3), 0.03));
}

TEST_CASE("pbrt: a metal is the same after any others") {
    const std::vector<std::string> metals{
        R"(Material "conductor" "float eta" 0.5)",
        R"(Material "conductor" "float k" 0.5)",
        R"(Material "conductor" "float eta" 0.5 "float roughness" 0.1)",
        R"(Material "coatedconductor" "float interface.eta" 1.2)",
        R"(Material "coatedconductor" "float interface.eta" 1.8)",
    };
    std::string all;
    for (const std::string& metal : metals) all += metal + kPbrtTriangle;
    const Fixture file = pbrt_world(all);
    REQUIRE(file.is_clean());
    for (std::size_t i = 0; i < metals.size(); ++i) {
        CHECK(material_of(file.scene, i).conductor == material_after(metals[i]).conductor);
    }
}

TEST_CASE("pbrt: dots that are mapped alike share their image") {
    std::string text;
    for (const std::string_view parameter : {R"("float inside" 0.2)", R"("float inside" 0.4)", R"("float uscale" 2)"}) {
        text += fmt::format(R"(Texture "t" "float" "dots" {}{}"texture alpha" "t" )", parameter, kPbrtTriangle);
    }
    CHECK(pbrt_world(text).scene.images.size() == 2);
}

TEST_CASE("pbrt: a mix follows its materials") {
    for (const std::string mix :
         {R"("string materials" ["a" "b"])", R"("string namedmaterial1" "b" "string namedmaterial2" "a")"}) {
        const Fixture file = pbrt_world(fmt::format(R"(Material "mix" "float amount" 0.75 {}{}
            MakeNamedMaterial "a" "string type" "diffuse" MakeNamedMaterial "b" "string type" "dielectric")",
                                                    mix, kPbrtTriangle));
        REQUIRE(file.is_clean());
        CHECK(part_of(file.scene).material == 2);
        CHECK(file.scene.text(file.scene.materials.at(material_of(file.scene).mix.second).name) == "b");
        CHECK(material_of(file.scene).mix.amount.factor == 0.75F);
    }
}

TEST_CASE("pbrt: an image is mapped from the top left, and a mesh without UVs gets pbrt's") {
    const Fixture file = pbrt_world(R"(
        Texture "t" "spectrum" "imagemap" "string filename" "a.png" "string wrap" "black" "float scale" 0.5
            "float uscale" 2 "float vscale" 3 "float udelta" 0.25 "float vdelta" 0.5
        Material "diffuse" "texture reflectance" "t")" +
                                        kPbrtTriangle,
                                    {{"a.png", png_header(2)}});
    REQUIRE(file.is_clean());
    const ColorInput color = material_of(file.scene).base_color;
    const TextureNode& node = file.scene.textures.at(color.texture);
    CHECK(color.factor == Vec3(0.5));
    CHECK((node.encoding == Encoding::Srgb && node.wrap_v == Wrap::Black));
    // The second corner is pbrt's (1, 0), so s is 2.25 and t is 0.5; the third has a t of 3.5.
    CHECK(node.uv_transform * Vec3(mesh_of(file.scene).uv0.at(1), 1) == Vec2(2.25, 0.5));
    CHECK(node.uv_transform * Vec3(mesh_of(file.scene).uv0.at(2), 1) == Vec2(2.25, -2.5));
    CHECK(mesh_of(pbrt_world(kPbrtTriangle).scene).uv0.empty());
}

TEST_CASE("pbrt: alpha makes a variant, from the channel that pbrt reads") {
    for (const auto& [parameters, channel] : std::vector<std::pair<std::string, Channel>>{
             {R"("rgba.png")", Channel::AlphaOrMean},
             {R"("grey-alpha.png")", Channel::Mean},
             {R"("rgba.png" "string filter" "point")", Channel::Red},
         }) {
        const Fixture file =
            pbrt_world(fmt::format(R"(Texture "t" "float" "imagemap" "string filename" {0}{1}"texture alpha" "t"{1})",
                                   parameters, kPbrtTriangle),
                       {{"rgba.png", png_header(6)}, {"grey-alpha.png", png_header(4)}});
        REQUIRE(file.is_clean());
        CHECK(material_of(file.scene, 0).alpha_mode == AlphaMode::Blend);
        CHECK(file.scene.textures.at(material_of(file.scene, 0).opacity.texture).channel == channel);
        CHECK(material_of(file.scene, 1).alpha_mode == AlphaMode::Opaque);
    }
}

TEST_CASE("pbrt: a planar mapping fills the second UV set") {
    const Fixture file = pbrt_world(R"(Texture "t" "float" "checkerboard" "string mapping" "planar"
        "vector3 v1" [0 0.5 0] "vector3 v2" [1 0 0] "float udelta" 3
        Material "dielectric" "texture roughness" "t" Translate 1 0 0)" +
                                    kPbrtTriangle);
    REQUIRE(file.is_clean());
    const Index power = material_of(file.scene).roughness.texture;
    CHECK(file.scene.textures.at(power).exponent == 0.25F);
    CHECK(file.scene.textures.at(power - 1).uv_set == 1);
    CHECK(mesh_of(file.scene).uv1 == Array<Vec2>{{3, 0}, {3, -2}, {4, 0}});
}

TEST_CASE("pbrt: the bitangent is normal × tangent in pbrt's world, under any mirror") {
    const Fixture file =
        pbrt_world(R"(Material "diffuse" "string normalmap" "n.png" ObjectBegin "a")" + kPbrtTriangle +
                       R"(ObjectEnd ObjectInstance "a" Scale -1 1 1 ObjectInstance "a")" + kPbrtTriangle,
                   {{"n.png", png_header(2)}});
    REQUIRE(file.scene.placements.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(mesh_of(file.scene, i).bitangent_sign == (mirrors(file.scene.placements[i].to_world) ? -1 : 1));
    }
}

TEST_CASE("pbrt: what is approximated is reported") {
    const auto textured = [](const std::string& texture) {
        return R"(Texture "t" "spectrum" )" + texture + R"( Material "diffuse" "texture reflectance" "t")";
    };
    for (const auto& [text, expected] : std::vector<std::pair<std::string, Code>>{
             {textured(R"("dots" "float uscale" 4)"), code::kTextureApproximated},
             {textured(R"("bilerp")"), code::kTextureApproximated},
             {textured(R"("marble")"), code::kTextureApproximated},
             {textured(R"("ptex")"), code::kTextureDropped},
             {textured(R"("imagemap" "string filename" "gone.png")"), code::kTextureUnreadable},
             {R"(Material "diffuse" "texture reflectance" "gone")", code::kTextureDropped},
             {R"(Material "diffuse" "spectrum reflectance" "gone.spd")", code::kSpectrumApproximated},
             {R"(Material "diffuse" "rgb reflectence" [1 1 1])", code::kStatementIgnored},
             {R"(Material "hair")", code::kMaterialDefaulted},
             {R"(NamedMaterial "gone")", code::kMaterialDefaulted},
             {R"(Material "dielectric" "rgb eta" [1.4 1.5 1.6])", code::kSpectrumApproximated},
             {R"(Scale 1 2 1 LightSource "spot")", code::kLightApproximated},
             {R"(LightSource "goniometric")", code::kLightApproximated},
             {R"(MakeNamedMedium "m" "string type" "cloud" MediumInterface "m" "")", code::kMediumApproximated},
             {R"(Camera "spherical")", code::kCameraApproximated},
             {"AttributeEnd", code::kStatementIgnored},
         }) {
        const Fixture file = pbrt_world(text + kPbrtTriangle);
        INFO(text << '\n' << file.messages());
        CHECK(file.log.has(Severity::Warning));
        CHECK(file.log.count(expected) >= 1);
        CHECK(file.scene.placements.size() == 1);
    }
}

TEST_CASE("pbrt: lights are in pbrt's photometric units") {
    for (const auto& [text, intensity] : std::vector<std::pair<std::string, DVec3>>{
             {R"(LightSource "point" "rgb I" [30 20 10] "float scale" 2)", {60, 40, 20}},
             {R"(LightSource "point" "float power" 8)", DVec3(2 / pi)},
             {R"(LightSource "spot" "float power" 3 "float coneangle" 90 "float conedeltaangle" 30)", DVec3(2 / pi)},
             {R"(LightSource "distant" "spectrum L" "stdillum-D65" "float illuminance" 5)", DVec3(5)},
             {R"(LightSource "infinite" "float illuminance" 5)", DVec3(5 / pi)},
             {R"(LightSource "distant" "color L" [1 2 3] "color scale" [3 2 1])", {3, 4, 3}},
             // Illuminant A is a blackbody, of chromaticity (0.4476, 0.4074).
             {R"(LightSource "point" "blackbody I" 2856)", {1.8453, 0.8261, 0.2334}},
             // The first column of the published matrix from Rec. 2020, with what is negative cut off.
             {R"(ColorSpace "rec2020" LightSource "point" "rgb I" [1 0 0])", {1.6605, 0, 0}},
         }) {
        INFO(text);
        CHECK(near(light_of(text).intensity, intensity, 2e-3));
    }
    const Light spot = light_of(R"(Translate 1 0 0 LightSource "spot" "point3 from" [0 2 0] "point3 to" [0 0 0])");
    CHECK((near(spot.position, {1, 2, 0}) && near(spot.direction, {0, -1, 0})));
    CHECK(near({spot.inner_angle, spot.outer_angle, 0}, DVec3(25, 30, 0) * pi / 180.0));
}

TEST_CASE("pbrt: a sky's north is pbrt's +Z") {
    const Fixture file = pbrt_world(R"(ColorSpace "aces2065-1" Rotate 90 1 0 0 Scale 3 3 3
        LightSource "infinite" "string filename" "a.png" "float scale" 3 "float illuminance" 10)",
                                    {{"a.png", png_header(2)}});
    const Light& sky = file.scene.lights.at(0);
    CHECK(file.is_clean());
    CHECK(sky.intensity == Vec3(3));
    CHECK(sky.mapping == SkyMapping::EqualArea);
    CHECK(sky.sky_to_world == Mat3(1, 0, 0, 0, -1, 0, 0, 0, 1));
    CHECK(near(file.scene.illuminance_requests.at(0).lux, 60));
}

TEST_CASE("pbrt: an emitter keeps its material, and each of pbrt's shapes gets the whole power") {
    const Fixture file = pbrt_world(R"(Material "dielectric"
        AreaLightSource "diffuse" "float power" 8 "bool twosided" true Scale 2 1 1
        Shape "trianglemesh" "point3 P" [0 0 0  1 0 0  0 1 0  0 -4 0] "integer indices" [0 1 2  0 3 1]
        Identity Shape "disk" "float radius" 2)");
    REQUIRE(file.scene.parts.size() == 3);
    const std::array areas{1.0, 4.0, 4 * pi};
    for (std::size_t i = 0; i < areas.size(); ++i) {
        const Material& material = file.scene.materials.at(file.scene.parts[i].material);
        CHECK(material.model == MaterialModel::Dielectric);
        CHECK(near(luminance(material.emission.factor) * 2 * pi * areas[i], 8, 0.01));
    }
}

TEST_CASE("pbrt: media") {
    const Fixture file = pbrt_world(R"(MediumInterface "a" "b")" + kPbrtTriangle + R"(
        MakeNamedMedium "a" "string type" "homogeneous" "rgb sigma_a" [1 2 3] "float scale" 2 "float g" 0.5
        MakeNamedMedium "b" "string type" "homogeneous" "string preset" "Marble")");
    REQUIRE(file.is_clean());
    const Medium& inside = file.scene.media.at(part_of(file.scene).inside);
    CHECK((inside.absorption == Vec3(2, 4, 6) && inside.scattering == Vec3(2) && inside.asymmetry == 0.5F));
    CHECK(near(file.scene.media.at(part_of(file.scene).outside).scattering, {2.19, 2.62, 3}));
}

TEST_CASE("A colour's spectrum has that colour") {
    for (const Vec3& color : {Vec3(0.5), Vec3(0.2, 0.9, 1.1), Vec3(3.9, 2.4, 2.1), Vec3(1, 0, 0), Vec3(0, 0, 7)}) {
        CHECK(near(spectra::reflected_color(spectra::from_color(color)), color, 1e-3));
    }
}

TEST_CASE("A fitted conductor reflects what its spectra do") {
    for (const std::string metal : {"metal-Ag", "metal-Al", "metal-Au", "metal-Cu", "metal-CuZn", "metal-TiO2"}) {
        const spectra::Spectrum eta = spectra::named_spectrum(metal + "-eta").value_or(spectra::Spectrum{});
        const spectra::Spectrum k = spectra::named_spectrum(metal + "-k").value_or(spectra::Spectrum{});
        const spectra::Conductor fitted = spectra::fit_conductor(eta, k, 1);
        for (const double cosine : {1.0, 0.7, 0.3}) {
            spectra::Spectrum reflected{};
            for (std::size_t i = 0; i < eta.size(); ++i)
                reflected[i] = static_cast<float>(fresnel({eta[i], k[i]}, cosine));
            DVec3 ours;
            for (int i = 0; i < 3; ++i) ours[i] = fresnel({fitted.eta[i], fitted.k[i]}, cosine);
            INFO(metal << ' ' << cosine);
            CHECK(near(ours, min(spectra::reflected_color(reflected), 1.0F), cosine == 1 ? 2e-4 : 0.01));
        }
    }
}

}  // namespace
}  // namespace ludus::test
