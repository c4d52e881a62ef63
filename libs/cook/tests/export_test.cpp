#include <catch2/catch_test_macros.hpp>

#include "ludus/cook/export_glb.h"
#include "ludus/cook/export_obj.h"
#include "scene_builder.h"
#include "scratch.h"

namespace ludus {
namespace {

ir::Scene triangle_with(const Material& material) {
    ir::Scene scene;
    scene.meshes.push_back(
        {.triangles = {{0, 1, 2}}, .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .uv0 = {{0, 0}, {1, 0}, {0, 1}}});
    scene.materials.push_back(material);
    const Part part{.mesh = 0, .material = 0};
    scene.placements.push_back({.object = scene.add_object("triangle", std::span(&part, 1))});
    return scene;
}

Bundle round_trip(ir::Scene scene, Diagnostics& log) {
    const test::Scratch folder;
    Progress progress;
    unwrap(export_glb(unwrap(cook_to_memory(std::move(scene))).bundle, folder / "a.glb", log, progress));
    return unwrap(cook_to_memory(folder / "a.glb", {.strict = true}, progress)).bundle;
}

TEST_CASE("A GLB keeps a sheared, mirrored instance, a spot and a camera") {
    ir::Scene scene = triangle_with({.model = MaterialModel::Dielectric, .ior = 1.33F});
    const Affine sheared(1, 0.5, 0, 2, 1, 0.25, 0, 3, -1, 7, 8, 9);
    scene.placements.push_back({sheared, 0});
    scene.lights.push_back(
        {.position = {1, 2, 3}, .kind = LightKind::Spot, .intensity = {8, 4, 2}, .outer_angle = 0.5F});
    scene.lights.push_back({.kind = LightKind::Environment, .intensity = Vec3(1)});
    scene.lights.push_back({.kind = LightKind::Luminaire, .intensity = Vec3(6), .half_extent = 0.35F});
    scene.cameras.push_back({.eye = {5, 0, 0}, .target = {4, 0, 0}});
    Diagnostics log;
    const Bundle bundle = round_trip(std::move(scene), log);
    const SceneTables& tables = bundle.tables();

    CHECK(tables.meshes.size() == 1);
    REQUIRE(tables.placements.size() == 2);
    for (int i = 0; i < 4; ++i) CHECK(distance(tables.placements[1].to_world[i], sheared[i]) < 1e-9);
    CHECK(tables.materials[0].gltf.transmission.factor == 1);
    CHECK(tables.materials[0].ior == 1.33F);
    REQUIRE(tables.lights.size() == 1);
    CHECK(tables.lights[0].intensity == Vec3(8, 4, 2));
    CHECK(distance(tables.lights[0].direction, Vec3(0, -1, 0)) < 1e-6F);
    CHECK(distance(tables.cameras[0].target, DVec3(4, 0, 0)) < 1e-9);
    CHECK(log.count(code::kLightApproximated) == 2);
}

TEST_CASE("A GLB holds a checkerboard as one period of it") {
    ir::Scene scene = triangle_with({});
    const Index red = scene.add_texture({.value = {1, 0, 0}});
    const Index blue = scene.add_texture({.value = {0, 0, 1}});
    scene.materials[0].base_color.texture =
        scene.add_texture({.op = TextureOp::Checkerboard, .uv_transform = UvTransform(8)}, {red, blue});
    Diagnostics log;
    const Bundle bundle = round_trip(std::move(scene), log);
    const SceneTables& tables = bundle.tables();

    CHECK(log.entries().empty());
    CHECK(tables.textures[tables.materials[0].base_color.texture].uv_transform == UvTransform(4));
    CHECK(as_text(bundle.pixels(tables.image_levels[0])) == std::string_view("\xFF\0\0\0\0\xFF\0\0\xFF\xFF\0\0", 12));
}

TEST_CASE("An OBJ export keeps each colour, wherever the bundle holds it, and names what it loses") {
    Builder b;
    b.add({.base_color = {Vec3(0.5F), b.scene.add_texture({.value = {1, 0.5F, 0}})}});
    b.add({.base_color = {Vec3(1), b.texture(png(3, {9, 9, 9}), {.encoding = Encoding::Srgb, .scale = Vec3(0.25F)})}});
    b.add({.model = MaterialModel::Conductor, .conductor = {.eta = {Vec3(3)}}});
    b.add({.model = MaterialModel::CoatedDiffuse, .coat = {.roughness = {0.125F}, .roughness_v = {0.125F}}});
    b.add({.model = MaterialModel::MetallicRoughness, .gltf = {.transmission = {1}}});
    b.add(
        {.base_color = {Vec3(1), b.texture(png(3, {9, 9, 9}), {.encoding = Encoding::Srgb, .wrap_u = Wrap::Mirror})}});
    const test::Scratch folder;
    Diagnostics log;
    Progress progress;
    unwrap(export_obj(b.cook().bundle, folder / "a.obj", log, progress));
    const Bundle bundle = unwrap(cook_to_memory(folder / "a.obj", {}, progress)).bundle;
    const std::span<const Material> materials = bundle.tables().materials;

    REQUIRE(materials.size() == 6);
    CHECK(materials[0].base_color.factor == Vec3(0.5F, 0.25F, 0));
    CHECK(materials[1].base_color.factor == Vec3(0.25F));
    CHECK((materials[2].base_color.factor == Vec3(0.25F) && materials[2].metallic.factor == 1));
    CHECK(materials[3].roughness.factor == 0.125F);
    CHECK(log.count(code::kMaterialApproximated) == 3);
    CHECK(log.count(code::kTextureApproximated) == 1);
    CHECK(log.count(code::kTextureDropped) == 0);
}

}  // namespace
}  // namespace ludus
