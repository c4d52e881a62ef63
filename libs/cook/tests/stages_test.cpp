#include <cmath>
#include <numbers>

#include <catch2/catch_test_macros.hpp>

#include "scene_builder.h"

namespace ludus {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kPi = std::numbers::pi_v<float>;

bool near(float value, float wanted) { return std::abs(value - wanted) <= 1e-5F * wanted; }

TEST_CASE("Meshes get tangents only where a material needs them") {
    Builder b;
    const Index map = b.texture(png(3, {128, 128, 255}));
    const Index plain = b.add({.roughness_v = {0.5F}, .bump = {1, map}});
    const Index mapped = b.add({.normal_map = {map}});
    b.add({.model = MaterialModel::MetallicRoughness, .coat = {.normal_map = {map}}});
    b.add({.model = MaterialModel::MetallicRoughness, .gltf = {.anisotropy = {1}}});
    b.add({.model = MaterialModel::Conductor, .roughness_v = {0.5F}});
    b.add({.model = MaterialModel::Mix, .mix = {plain, b.add({.model = MaterialModel::Mix, .mix = {plain, mapped}})}});
    const Bundle bundle = b.cook().bundle;
    REQUIRE(bundle.tables().meshes.size() == 7);
    for (Index i = 0; i < 7; ++i) CHECK(bundle.mesh(i).tangents.empty() == (i == 0));
}

TEST_CASE("What is emptied or not finite is dropped, and the rest is measured and framed") {
    Builder b;
    b.add({});
    b.scene.meshes[0].positions[1] = Vec3(kNan);
    b.add({}, Affine(kNan));
    b.add({.base_color = {Vec3(kNan)}}, Affine(2));
    b.scene.placements.push_back({Affine(3), 2});
    b.scene.parts[2].material = kNone;
    b.scene.cameras.push_back({.eye = DVec3(0)});
    b.scene.lights.push_back({.position = DVec3(kNan), .intensity = Vec3(1)});
    const auto [bundle, report, licence] = b.cook();
    const SceneTables& tables = bundle.tables();
    CHECK(report.source.triangles == 4);
    CHECK(report.cooked.triangles == 2);
    CHECK(tables.meshes.size() == 2);
    CHECK(tables.info.placed_triangles == 2);
    CHECK(tables.info.bounds.upper == DVec3(3, 3, 0));
    CHECK(tables.info.camera_is_framed == 1);
    CHECK(tables.cameras[0].target == DVec3(1.5, 1.5, 0));
    CHECK(tables.materials[2].base_color == Material{}.base_color);
    CHECK(tables.text(tables.materials[tables.parts[1].material].name) == "default");
    CHECK(tables.lights[0].intensity == Vec3(0));
    for (const Code& wanted : {code::kMaterialApproximated, code::kCameraApproximated, code::kLightApproximated}) {
        CHECK(report.diagnostics.count(wanted) == 1);
    }
}

TEST_CASE("A scene with no triangle left is refused with the cause") {
    CHECK(cook_to_memory(ir::Scene()).error().code == code::kNoGeometry);
    Builder b;
    b.add({}, Affine(kNan));
    CHECK(cook_to_memory(std::move(b.scene)).error().message.contains("not finite"));
}

TEST_CASE("Textures are settled from their pixels, and those that nothing reaches are dropped") {
    Builder b;
    b.texture(png(1, {0}));
    Bytes cut = png(3, {1, 2, 3});
    cut.resize(cut.size() - 20);
    b.add({.base_color = {Vec3(1), b.texture(cut, {.value = Vec3(0.5F), .scale = Vec3(4), .bias = Vec3(1)})},
           .normal_map = {b.texture(Bytes(8, std::byte{'?'}))}});
    b.add({.opacity = {1, b.texture(png(2, {9, 255}), {.channel = Channel::AlphaOrMean})}});
    b.add({.opacity = {1, b.texture(png(2, {9, 255}), {.channel = Channel::AlphaOrRed})}});
    b.add({.opacity = {1, b.texture(png(2, {9, 254}), {.channel = Channel::AlphaOrRed})}});
    const auto [bundle, report, licence] = b.cook();
    const SceneTables& tables = bundle.tables();
    REQUIRE(tables.textures.size() == 4);
    CHECK(tables.images.size() == 5);
    CHECK(report.cooked.images == 3);
    CHECK(report.diagnostics.count(code::kTextureUnreadable) == 2);
    CHECK(report.status() == CookStatus::Complete);
    CHECK(tables.textures[tables.materials[0].base_color.texture] == TextureNode{.value = Vec3(3)});
    CHECK(tables.materials[0].normal_map.texture == kNone);
    CHECK(tables.textures[tables.materials[1].opacity.texture].channel == Channel::Mean);
    CHECK(tables.textures[tables.materials[2].opacity.texture].channel == Channel::Red);
    CHECK(tables.textures[tables.materials[3].opacity.texture].channel == Channel::Alpha);
}

TEST_CASE("A bump map becomes a normal map only if it holds normals") {
    const std::vector<std::pair<std::vector<std::uint8_t>, bool>> cases{
        {{128, 128, 255, 160, 120, 250, 90, 140, 248}, true},
        {{128, 128, 255, 0, 0, 0, 0, 0, 0}, true},
        {{201, 201, 201, 200, 202, 201, 128, 128, 128}, false},
        {{220, 170, 150, 210, 160, 140, 225, 180, 160}, false},
    };
    for (const auto& [pixels, is_normal_map] : cases) {
        Builder b;
        const Index height = b.texture(png(3, pixels), {.channel = Channel::Mean});
        const Index normals = b.scene.add_texture({.op = TextureOp::Image, .image = 0});
        b.scene.doubtful_bumps.push_back({b.add({.bump = {1, height}}), {normals}});
        const Bundle bundle = b.cook().bundle;
        CHECK(bundle.tables().textures.size() == 1);
        CHECK((bundle.tables().materials[0].normal_map.texture == 0) == is_normal_map);
        CHECK((bundle.tables().materials[0].bump.texture == kNone) == is_normal_map);
        CHECK(bundle.mesh(0).tangents.empty() != is_normal_map);
    }
}

TEST_CASE("A sky is scaled to the illuminance asked of it") {
    Builder b;
    b.add({});
    b.sky(kNone, SkyMapping::LatLong);
    // Not square, so read as latitude and longitude. Its cap of 45 degrees has half of the cosine's integral.
    b.sky(b.image(grey_pfm(1, {8, 0, 99, 99})), SkyMapping::EqualArea);
    // The corners lie south of the equator.
    b.sky(b.image(grey_pfm(4, {99, 99, 99, 99, 99, 2, 2, 99, 99, 2, 2, 99, 99, 99, 99, 99})), SkyMapping::EqualArea);
    b.sky(b.image(grey_pfm(1, {0, 99})), SkyMapping::LatLong);
    for (Index light = 0; light < 4; ++light) b.scene.illuminance_requests.push_back({light, 100});
    const auto [bundle, report, licence] = b.cook();
    const std::span<const Light> lights = bundle.tables().lights;
    CHECK(near(lights[0].intensity.r, 100 / kPi));
    CHECK(lights[1].mapping == SkyMapping::LatLong);
    CHECK(near(lights[1].intensity.r, 100 / (4 * kPi)));
    CHECK(lights[2].mapping == SkyMapping::EqualArea);
    CHECK(near(lights[2].intensity.r, 100 / (2 * kPi)));
    CHECK(lights[3].intensity == Vec3(1));
    CHECK(report.json.contains("upper half is black"));
}

TEST_CASE("A sky's bad samples are repaired, and a sky that cannot be read is refused") {
    Builder b;
    b.add({});
    b.sky(b.image(grey_pfm(5, {kNan, kInfinity, -kInfinity, -1, 7})), SkyMapping::LatLong);
    const auto [bundle, report, licence] = b.cook();
    CHECK(as_text(bundle.pixels(bundle.tables().image_levels[0])) ==
          as_text(bytes_of(std::vector<float>{0, 7, 0, 0, 7})));
    CHECK(report.diagnostics.count(code::kLightApproximated) == 4);

    for (const SourcePtr& file : {SourcePtr(), memory_source("sky.exr", Bytes(8, std::byte{'?'}))}) {
        Builder broken;
        broken.add({});
        broken.sky(broken.scene.add_image({"sky.exr", file}), SkyMapping::LatLong);
        CHECK(to_string(cook_to_memory(std::move(broken.scene)).error()).contains("sky.exr"));
    }
}

TEST_CASE("A disabled light is reported, with the remedy once no other is on") {
    for (const float other : {0.0F, 1.0F}) {
        Builder b;
        b.add({});
        b.scene.lights = {{.name = b.scene.add_text("lamp")}, {.intensity = Vec3(other)}};
        const Report report = b.cook().report;
        CHECK(report.cooked.lights == 2);
        CHECK(report.json.contains("the point light 'lamp' has no intensity"));
        CHECK(report.json.contains("--environment") == (other == 0));
    }
}

}  // namespace
}  // namespace ludus
