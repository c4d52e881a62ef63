#include <cmath>
#include <numbers>

#include <catch2/catch_test_macros.hpp>

#include "import_fixture.h"
#include "scenes.h"

using namespace ludus;

namespace {

constexpr std::string_view kDocument = R"({
"format": "ludus.scene", "version": 1, "name": "Test", "description": "All members",
"camera": {"eye": [0, 0, 3], "target": [0, 0, -1], "up": [0, 2, 0], "vertical_fov_degrees": 40},
"materials": [
  {"name": "Lamp", "model": "diffuse", "base_color": [0.25, 0.5, 1], "emission": {"radiance": [1, 2, 3], "two_sided": true}},
  {"name": "Metal", "model": "metallic_roughness", "base_color": [1, 1, 1], "metallic": 0.75, "roughness": 0.25},
  {"name": "Blend", "model": "mix", "base_color": [0, 1, 0], "weight": 0.125,
   "conductor": {"alpha": 0.25, "eta": [0.5, 1, 2], "k": [4, 3, 0]}},
  {"name": "demo/glaze", "model": "project_brdf", "base_color": [0, 0, 1], "roughness": 0.5,
   "brdf": {"version": 1, "weights": [0.5, 1, 0.5], "powers": [0, 4, 12], "fixed_dimension_reflection": true}}],
"objects": [
  {"name": "Fold", "material": "Blend",
   "positions": [[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0], [0, 0, 1]],
   "polygons": [[0, 1, 2, 3], [0, 4, 1]]}]
})";

constexpr std::string_view kPositions = "[[0, 0, 0], [2, 0, 0], [2, 1, 0], [0, 1, 0], [0, 0, 1]]";

test::Imported import_text(std::string_view text) {
    const test::Scratch folder;
    return test::import_path(folder.write("a.luscene.json", text));
}

test::Imported import_changed(std::string_view from, std::string_view to) {
    std::string text(kDocument);
    return import_text(text.replace(text.find(from), from.size(), to));
}

std::string repeated(std::string_view text, std::size_t count) {
    std::string result;
    for (std::size_t i = 0; i < count; ++i) result += text;
    return result;
}

struct Refusal {
    std::string_view from;
    std::string to;
    std::string_view message;
};

void check_refusals(Code code, std::initializer_list<Refusal> refusals) {
    for (const auto& [from, to, message] : refusals) {
        const test::Imported imported = import_changed(from, to);
        CAPTURE(message, imported.messages());
        REQUIRE(imported.refusal);
        CHECK(imported.refusal->code == code);
        CHECK(imported.says(message));
    }
}

}  // namespace

TEST_CASE("luscene: the root and the camera") {
    const test::Imported imported = import_text(kDocument);
    const ir::Scene& scene = imported.scene;
    CHECK(imported.messages().empty());
    CHECK(scene.text(scene.info.name) == "Test");
    CHECK(scene.text(scene.info.description) == "All members");
    const Camera& camera = scene.cameras.at(0);
    CHECK(DMat3(camera.eye, camera.target, camera.up) == DMat3(0, 0, 3, 0, 0, -1, 0, 1, 0));
    CHECK(camera.vertical_fov_degrees == 40);
}

TEST_CASE("luscene: the four material models") {
    const ir::Scene scene = import_text(kDocument).scene;
    REQUIRE(scene.materials.size() == 6);

    const Material& lamp = scene.materials[0];
    CHECK(lamp.model == MaterialModel::Diffuse);
    CHECK(lamp.base_color.factor == Vec3(0.25, 0.5, 1));
    CHECK(lamp.emission.factor == Vec3(1, 2, 3));
    CHECK(lamp.emits_both_sides == 1);

    const Material& metal = scene.materials[1];
    CHECK(metal.model == MaterialModel::MetallicRoughness);
    CHECK(Vec3(metal.metallic.factor, metal.roughness.factor, metal.roughness_v.factor) == Vec3(0.75, 0.25, 0.25));
    const Material plain = import_changed(R"(, "metallic": 0.75, "roughness": 0.25)", "").scene.materials.at(1);
    CHECK(Vec2(plain.metallic.factor, plain.roughness.factor) == Vec2(0, 1));

    const Material& blend = scene.materials.at(scene.parts.at(0).material);
    CHECK(blend.model == MaterialModel::Mix);
    REQUIRE(blend.mix == MaterialMix{2, 3, {0.125F}});
    CHECK(scene.materials[2].model == MaterialModel::Diffuse);
    CHECK(scene.materials[2].base_color.factor == Vec3(0, 1, 0));
    const Material& conductor = scene.materials[3];
    CHECK(conductor.model == MaterialModel::Conductor);
    CHECK(conductor.conductor == ConductorOptics{{{0.5, 1, 2}}, {{4, 3, 0}}});
    CHECK(Vec2(conductor.roughness.factor, conductor.roughness_v.factor) == Vec2(0.5));

    const Material& glaze = scene.materials[5];
    CHECK(glaze.model == MaterialModel::ProjectBrdf);
    CHECK(glaze.roughness.factor == 0.5F);
    CHECK(glaze.project == ProjectBrdf{{0.25, 0.5, 0.25}, {0, 4, 12}, 1});
}

TEST_CASE("luscene: each polygon is a fan with its own vertices and normal") {
    const ir::Scene scene = import_text(kDocument).scene;
    const ir::Mesh& mesh = scene.meshes.at(0);
    const Vec3 y(0, 1, 0);
    const Vec3 z(0, 0, 1);
    CHECK(mesh.triangles == Array<Triangle>{{0, 1, 2}, {0, 2, 3}, {4, 5, 6}});
    CHECK(mesh.positions == Array<Vec3>{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, y, {0, 0, 0}, z, {2, 0, 0}});
    CHECK(mesh.normals == Array<Vec3>{z, z, z, z, y, y, y});
    CHECK(scene.placements.at(0).to_world == Affine(1));
    CHECK(scene.text(scene.nodes.at(scene.placements[0].node).name) == "Fold");
}

TEST_CASE("luscene: a tilted millimetre square far from the origin keeps its shape") {
    const test::Imported imported = import_changed(kPositions, R"([[900000.1, 500000.2, 700000.3],
        [900000.101, 500000.2003, 700000.3], [900000.101, 500000.201, 700000.301],
        [900000.1, 500000.2007, 700000.301], [900000.1, 500000.2, 700000.301]])");
    REQUIRE(imported.messages().empty());
    const DVec3 corner = transform_point(imported.scene.placements[0].to_world, imported.scene.meshes[0].positions[1]);
    CHECK(distance(corner, DVec3(900000.101, 500000.2003, 700000.3)) < 1e-9);
}

TEST_CASE("luscene: files as editors save them") {
    std::string utf16 = "\xFF\xFE";
    std::string windows = "\xEF\xBB\xBF\r\n\t";
    for (const char c : kDocument) {
        utf16 += {c, '\0'};
        windows += c == '\n' ? "\r\n" : std::string(1, c);
    }
    const Array<Vec3> expected = import_text(kDocument).scene.meshes.at(0).positions;
    for (const test::Imported& imported :
         {import_text(utf16), import_text(windows), import_changed("[0, 4, 1]", "[0.0, 4e0, 1]")}) {
        REQUIRE(imported.messages().empty());
        CHECK(imported.scene.meshes.at(0).positions == expected);
    }
}

TEST_CASE("luscene: a fault is refused by its path") {
    check_refusals(
        code::kMalformedInput,
        {
            {R"("format": "ludus.scene", "version": 1)", R"("version": 1, "format": "ludus.scene")",
             "format: must be the first member"},
            {R"("version": 1)", R"("version": 2, "lights": [])", "version: must be 1"},
            {R"("version": 1)", R"("version": 1, "lights": [])", "lights: is an unknown member"},
            {R"("version": 1)", R"("version": 1, "version": 1)", "version: is repeated"},
            {R"("name": "Test", )", "", R"(must have the member "name")"},
            {"{", "// A note\n{", ":1: error: not valid JSON at column 1: JSON has no comments"},
            {R"("Test")", R"("")", "name: must not be empty"},
            {"[0, 0, -1]", "[0, 0, 3]", "camera.target: must be distinct from eye"},
            {"[0, 2, 0]", "[0, 0, 5]", "camera.up: must not be zero or parallel"},
            {"[0, 2, 0]", "[0, 0, 0]", "camera.up: must not be zero or parallel"},
            {": 40", ": 180", "camera.vertical_fov_degrees: must be in (0, 180)"},
            {R"("diffuse")", R"("glass")", "materials[0].model: must be"},
            {R"("diffuse")", R"("diffuse", "metallic": 1)", "materials[0].metallic: is an unknown member"},
            {"[0.25, 0.5, 1]", "[64, 128, 255]", "materials[0].base_color: must be three numbers in [0, 1]"},
            {"[1, 2, 3]", "[1, -2, 3]", "materials[0].emission.radiance: must not be negative"},
            {"[1, 2, 3]", "[1, 2, 1e39]", "materials[0].emission.radiance[2]: must be a number within"},
            {R"("Metal")", R"("Lamp")", "materials[1].name: must be unique"},
            {"0.75", "1.5", "materials[1].metallic: must be in [0, 1]"},
            {R"("alpha": 0.25)", R"("alpha": 0)", "materials[2].conductor.alpha: must be in [0.0001, 1]"},
            {"[0.5, 1, 2]", "[0.5, 0, 2]", "materials[2].conductor.eta: must be three positive numbers"},
            {"[4, 3, 0]", "[4, 3, 10001]", "materials[2].conductor.k: must be three numbers in [0, 10000]"},
            {R"("roughness": 0.5)", R"("roughness": 0.04)", "materials[3].roughness: must be in [0.045, 1]"},
            {R"({"version": 1)", R"({"version": 2)", "materials[3].brdf.version: must be 1"},
            {"[0.5, 1, 0.5]", "[0, 0.0005, 0]", "materials[3].brdf.weights: must total at least 0.001"},
            {"[0, 4, 12]", "[0, 4, 33]", "materials[3].brdf.powers: must be three numbers in [0, 32]"},
            {R"("material": "Blend")", R"("material": "blend")", "objects[0].material: must name a declared material"},
            {"1]]}]", R"(1]]}, {"name": "Fold"}])", "objects[1].name: must be unique"},
            {"[2, 0, 0]", "[1000001, 0, 0]", "objects[0].positions[1]: must be three numbers in [-1000000, 1000000]"},
            {"[0, 4, 1]", "[0, 5, 1]", ":14: error: objects[0].polygons[1][1]: must be a whole number from 0 to 4"},
            {"[0, 4, 1]", "[0, 4]", "objects[0].polygons[1]: must list 3 or more corners"},
            {"[0, 4, 1]", "[0, 4, 1,]", ":14: error: not valid JSON"},
        });
}

TEST_CASE("luscene: a polygon that is not planar and strictly convex is refused with the cause") {
    check_refusals(
        code::kMalformedInput,
        {
            {"[0, 4, 1]", "[0, 4, 1, 0]",
             "objects[0].polygons[1]: must be planar and strictly convex, with distinct corners: corners 3 and 0 "
             "coincide"},
            {"[0, 1, 2, 3]", "[0, 2, 1, 3]", "its edges cross"},
            {"[0, 1, 2, 3]", "[0, 1, 2, 0, 1, 2]", "corner 3 is not to the left of the edge from corner 0 to 1"},
            {"[2, 1, 0]", "[2, 1, 1e-7]", "m off its plane"},
            {"[2, 1, 0]", "[1, 0.5, 0]", "corner 3 is not to the left of the edge from corner 1 to 2"},
            {"[2, 1, 0]", "[0.5, 0.25, 0]", "corner 3 is not to the left of the edge from corner 1 to 2"},
        });
}

TEST_CASE("luscene: limits") {
    CHECK(import_changed("All members", repeated("a", 1024)).is_clean());
    check_refusals(
        code::kLimitExceeded,
        {
            {"All members", repeated("a", 1025), "description: may have at most 1024 bytes"},
            {"\n}", std::string(std::size_t{16} << 20U, ' ') + '}', "at most 16 MiB"},
            {R"("materials": [)", R"("materials": [)" + repeated("{},", 253), "materials: may list at most 256"},
            {R"("objects": [)", R"("objects": [)" + repeated("{},", 4096), "objects: may list at most 4096"},
            {"[0, 4, 1]", '[' + repeated("0,", 64) + "0]", "objects[0].polygons[1]: may list at most 64 corners"},
            {kPositions, '[' + repeated("0,", 1U << 20U) + "0]", "takes the document past 1048576 positions"},
            {"[0, 4, 1]", '[' + repeated("0,", (1U << 22U) - 4) + "0]",
             "takes the document past 4194304 polygon corners"},
        });
}

TEST_CASE("luscene: the engine's test scenes") {
    struct Expected {
        std::string name;
        std::size_t triangles;
        std::size_t emitting_triangles;
        std::size_t emitting_objects;
        double half_height_over_distance = 1 / 2.2;
    };
    const std::vector<Expected> scenes = {
        {"light_occlusion/louvre-near-emitter", 22, 2, 1},     {"light_occlusion/louvre-at-wall", 18, 2, 1},
        {"light_occlusion/occluded-penumbra", 8, 2, 1},        {"cornell_box/cornell-box", 14, 2, 1},
        {"cornell_box/cornell-box-glossy", 14, 2, 1},          {"many_lights/many-emitter-room", 44, 32, 16},
        {"many_lights/emitter-field-diffuse", 3212, 3200, 12}, {"many_lights/emitter-field-specular", 3212, 3200, 12},
        {"diffraction/single-slit", 12, 2, 1, 0.4 / 0.9},      {"line_sampling/large-line-grid", 102402, 2, 1, 1 / 1.2},
    };
    for (const Expected& expected : scenes) {
        const test::Imported imported = test::import_path(test::scene_path(expected.name));
        const ir::Scene& scene = imported.scene;
        CAPTURE(expected.name);
        REQUIRE(imported.messages().empty());
        Expected found{};
        for (const Part& part : scene.parts) {
            const ir::Mesh& mesh = scene.meshes[part.mesh];
            found.triangles += mesh.triangles.size();
            if (scene.materials[part.material].emission.factor == Vec3(0)) continue;
            found.emitting_triangles += mesh.triangles.size();
            ++found.emitting_objects;
            // Every light shines down, but the slit's, which shines towards the screen.
            CHECK(mesh.normals[0] == (expected.name.contains("slit") ? Vec3(0, 0, -1) : Vec3(0, -1, 0)));
        }
        CHECK(found.triangles == expected.triangles);
        CHECK(found.emitting_triangles == expected.emitting_triangles);
        CHECK(found.emitting_objects == expected.emitting_objects);
        const double half_fov = scene.cameras.at(0).vertical_fov_degrees * std::numbers::pi / 360;
        CHECK(std::abs(std::tan(half_fov) - expected.half_height_over_distance) < 1e-12);
    }
}
