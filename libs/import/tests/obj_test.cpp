#include <cmath>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "import_fixture.h"

namespace ludus {
namespace {

using test::Fixture;

const std::string kSquare = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\n";

bool close(float first, float second) { return std::abs(first - second) < 1e-4F; }
bool close(const Vec3& first, const Vec3& second) { return length(first - second) < 1e-4F; }

float area_of(const ir::Scene& scene) {
    double area = 0;
    for (const ir::Mesh& mesh : scene.meshes) {
        for (const Triangle& t : mesh.triangles) {
            area += length(cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]));
        }
    }
    return static_cast<float>(area / 2);
}

Fixture with_material(const std::string& statements, const std::string& header = "") {
    return Fixture({{"a.obj", "mtllib a.mtl\n" + kSquare + "vt 0 0\nvt 1 0\nvt 1 .5\nusemtl m\nf 1/1 2/2 3/3\n"},
                    {"a.mtl", header + "newmtl m\n" + statements},
                    {"2k map.png", "pixels"}});
}

TEST_CASE("an OBJ file gives the same square however it is written") {
    for (const std::string& text : std::vector<std::string>{
             kSquare + "f 1 2 3 4",
             "\xEF\xBB\xBF" + kSquare + "f -4 -3 -2 -1\n",
             "f 1 2 3 4\n" + kSquare,
             "# C:\\art\\\rv 0 0 0\rv 2 0 0\rv 2 1 0\rv 0 1 0\rf 1 2 3 4\r\x1A",
             std::string(
                 "  v\t0 0 0 1\r\nv +2. -0 3e-047 # two\r\n\r\nv 2 \\\r\n1 0\r\nv 0 .1E+001 0\r\nf 1// 2// \\ \r\n 3/ "
                 "4#end\r\n"),
             "v 0.000000 -0.000000 0 # C:\\art\\\nv 2.000000 0 0\nv 2 1 0\nv 0 0.100000e1 0\nf 1 2 3 4",
             "v 0,0 0,0 0,0\nv 2,0 0 0\nv 2.0, 1.0, 0.0\nv 0,1,0\nf 1 2 3 4\n",
         }) {
        const Fixture square("a.obj", text);
        INFO(text << '\n' << square.messages());
        REQUIRE(square.is_clean());
        CHECK((square.scene.meshes.at(0).positions == Array<Vec3>{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}}));
        CHECK((square.scene.meshes[0].triangles == Array<Triangle>{{0, 1, 2}, {0, 2, 3}}));
    }
}

TEST_CASE("OBJ numbers of six decimals are rounded correctly") {
    std::string text = kSquare;
    Array<Vec3> expected;
    for (int i = 1; i <= 999; ++i) {
        const std::string number = fmt::format("{}.{:06}", i % 10, i * 7919 % 1'000'000);
        const float value = std::stof(number);
        expected.emplace_back(value, -value, std::stof(number + "5"));
        text += fmt::format("vn {0} -{0} {0}5\n{1}", number, i % 3 == 0 ? "f 1//-3 2//-2 3//-1\n" : "");
    }
    CHECK(Fixture("a.obj", text).scene.meshes.at(0).normals == expected);
}

TEST_CASE("OBJ faults are told with their line") {
    const std::vector<std::tuple<std::string, std::string, bool>> cases = {
        {"f 1 2 9", "a.obj:5: error: the face names vertex 9, but the file has 4", true},
        {"f 1 2 900000000", "vertex 900000000", true},
        {"\nf 0 1 2", "a.obj:6: error", true},
        {"f -5 1 2", "a.obj:5: error", true},
        {"f 1 \\\n2 3\nf 1 2 x", "a.obj:7: error", true},
        {"v 1 2", "a.obj:5: error: v needs three numbers", true},
        {"f 1/0 2/0 3/0", "vt index that is 0", false},
        {"f 1//7 2//7 3//7", "names vn 7, but the file has 0", false},
        {"f 1 2", "fewer than three corners", false},
        {"l 1 2\nl 2 3", "lines (l)", false},
        {"mtllib gone.mtl", "'gone.mtl' was not found", false},
        {"frobnicate", "'frobnicate'", false},
    };
    for (const auto& [tail, message, is_refused] : cases) {
        const Fixture faulty("a.obj", kSquare + tail);
        INFO(faulty.messages());
        CHECK((faulty.says(message) && faulty.refusal.has_value() == is_refused && !faulty.is_clean()));
    }
}

TEST_CASE("statements and negative indices reach across the blocks of a large OBJ file") {
    constexpr int kQuads = 30'000;
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string text = "#" + std::string(1'100'000, '-') + end;
        for (int i = 0; i < kQuads; ++i) {
            for (const char* corner : {"0 0 ", "1 0 ", "1 1 ", "0 1 "})
                text += fmt::format("v {}\\{}{}{}", corner, end, i % 999, end);
            text += fmt::format("g {1}{0}f -4 -3 -2 -1{0}", end, i % 2 == 0 ? "even" : "odd");
        }
        const Fixture large("a.obj", text + "p 1");
        INFO(large.messages());
        REQUIRE(large.scene.meshes.size() == 2);
        CHECK((area_of(large.scene) == kQuads && large.scene.meshes[1].positions.size() == 2 * kQuads));
        CHECK(large.says("a.obj:" + std::to_string(10 * kQuads + 2) + ":"));
    }
}

TEST_CASE("concave OBJ faces keep their area") {
    const Fixture concave("a.obj",
                          "v 0 0 0\nv 6 0 0\nv 6 5 0\nv 4.5 5.5 0\nv 4 1.5 0\nv 2 1 0\nv 1.5 4.75 0\nv 0 4 0\n"
                          "v 0 0 1\nv 2 1 1\nv 4 0 1\nv 2 3 1\nf 1 2 3 4 5 6 7 8\nf 9 10 11 12\n");
    CHECK(close(area_of(concave.scene), 24.125F));
}

TEST_CASE("equal corners are welded, also where a group is resumed or a position has many normals") {
    std::string text = kSquare + "vt 0 .25\n";
    for (int i = 0; i < 40; ++i) text += "vn 0 " + std::to_string(i) + " 1\n";
    for (int i = 0; i < 80; ++i) text += "f 1/1/" + std::to_string(1 + i % 40) + " 2/1/1 3/1/1\n";
    const Fixture welded("a.obj", text + "g a\nf 1 2 3\ng b\nf 1 2 3\ng a\nf 1 3 4\n");
    const std::vector<ir::Mesh>& meshes = welded.scene.meshes;
    REQUIRE(meshes.size() == 3);
    CHECK((meshes[0].positions.size() == 42 && meshes[0].uv0[0] == Vec2(0, 0.75F)));
    CHECK((meshes[1].triangles == Array<Triangle>{{0, 1, 2}, {0, 2, 3}} && meshes[1].normals.empty()));
}

TEST_CASE("an index that begins as the one before it is read whole") {
    std::string text = kSquare;
    for (int i = 1; i <= 12; ++i) text += "vt " + std::to_string(i) + "\n";
    const Fixture fixture("a.obj", text + "f 1/12 2/2 -1/-1\n");
    CHECK((fixture.scene.meshes.at(0).uv0 == Array<Vec2>{{12, 1}, {2, 1}, {12, 1}}));
}

TEST_CASE("a smoothing group reaches across materials, and no further") {
    const std::string roof = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\ns 1\nf 1/1 2/1 3/1\n";
    CHECK(
        close(Fixture("a.obj", roof + "usemtl b\nf 1 4 2").scene.meshes.at(0).normals.at(0), normalize(Vec3(0, 1, 1))));
    CHECK(close(Fixture("a.obj", roof + "s 2\nf 1/1 4/1 2/1").scene.meshes.at(0).normals.at(0), Vec3(0, 0, 1)));
    CHECK(Fixture("a.obj", roof + "s off\nf 1 4 2").scene.meshes.at(1).shading == ir::Shading::Flat);
}

TEST_CASE("many smoothing groups that meet at one position each keep their own normal") {
    constexpr std::size_t kGroups = 40;
    std::string text = "v 0 0 0\nv 0 0 1\n";
    for (std::size_t i = 0; i < kGroups; ++i) text += fmt::format("v 1 {0} 0\ns {1}\nf 1 -1 2\n", i, i + 1);
    const Fixture book("a.obj", text);
    const ir::Mesh& mesh = book.scene.meshes.at(0);
    for (std::size_t i = 0; i < kGroups; ++i)
        CHECK(close(mesh.normals.at(mesh.triangles.at(i).x), normalize(Vec3(i, -1, 0))));
}

TEST_CASE("OBJ colours, names and survey coordinates are kept") {
    const Fixture survey("a.obj",
                         "o Caf\xE9 front\ng door\nv 500000.001 4100000 9 255 0 51\nv 500002.002 4100000 9\n"
                         "v 500000 4100001 9 0 0 0\nf 1 2 3\n");
    const ir::Scene& scene = survey.scene;
    REQUIRE(scene.nodes.size() == 2);
    CHECK((scene.text(scene.nodes[0].name) == "Café front" && scene.text(scene.nodes[1].name) == "door"));
    CHECK(std::abs(transform_point(scene.placements[0].to_world, scene.meshes[0].positions[1]).x - 500002.002) < 1e-6);
    CHECK((scene.meshes[0].colors == Array<Vec4>{{1, 0, 0.2F, 1}, Vec4(1), {0, 0, 0, 1}}));
    CHECK(scene.materials[0].base_color.factor == Vec3(1));
}

TEST_CASE("MTL statements choose the model, colour and opacity") {
    using enum MaterialModel;
    const std::vector<std::tuple<std::string, MaterialModel, float, float>> cases = {
        {"Kd .7 .7 .7 # white\nKs 0 0 0\nNi 1.5\nillum 2", Diffuse, 0.7F, 1},
        {"kd 0,25\nKs 1 1 1\nillum 1\nTr .25", Diffuse, 0.25F, 0.75F},
        {"Kd 0 0 0\nmap_Kd 2k map.png\nd 1\nTr 1", Diffuse, 1, 1},
        {"Tr 1", Diffuse, 0.5F, 1},
        {"Kd .8 .8 .8\nKs .5 .5 .5\nNi 1.45\nd .3\nillum 9", MetallicRoughness, 0.8F, 0.3F},
        {"Kd 0 0 0\nTf 1 1 1\nNi 1\nillum 4", Diffuse, 0, 1},
        {"Kd .01 .01 .01\nKs .95 .95 .95\nNs 1000\nillum 5", Conductor, 0.95F, 1},
        {"Kd .01 .01 .01\nKs .3 .3 .3\nTf .1 .1 .1\nNi 2.5\nd .5\nillum 7", Dielectric, 0.01F, 1},
        {"Kd 0 0 0\nKs 1 1 1\nPr .3", MetallicRoughness, 0, 1},
    };
    for (const auto& [statements, model, red, opacity] : cases) {
        const Fixture fixture = with_material(statements);
        INFO(statements << '\n' << fixture.messages());
        REQUIRE(fixture.is_clean());
        const Material& material = fixture.scene.materials.at(0);
        CHECK((material.model == model && close(material.base_color.factor.r, red) &&
               close(material.opacity.factor, opacity)));
    }
    CHECK(close(with_material("Ks .5\nNs 30").scene.materials[0].roughness.factor, 0.5F));
    const Material metal =
        with_material("Ka .9 .9 .9\nKd 0 0 0\nKs 1 1 1\nd .5\nillum 6", "# Blender MTL\n").scene.materials[0];
    CHECK((metal.model == MetallicRoughness && close(metal.metallic.factor, 0.9F) &&
           metal.alpha_mode == AlphaMode::Blend));
}

TEST_CASE("a map's options are applied") {
    const Fixture fixture = with_material(
        "map_Kd -blendu on -mm .1 .5 -o -1 .25 -s 4 2 1 -clamp on 2k map.png # tiles\n"
        "map_d -imfchan g \"2k map.png\"\nbump 2k map.png -bm 3\n");
    INFO(fixture.messages());
    REQUIRE((fixture.is_clean() && fixture.scene.images.size() == 1));
    const Material& material = fixture.scene.materials[0];
    const TextureNode& node = fixture.scene.textures.at(material.base_color.texture);
    CHECK(node.uv_transform * Vec3(1, 0, 1) == Vec2(3, 1 - 2.25F));
    CHECK(
        (node.wrap_v == Wrap::Clamp && node.encoding == Encoding::Srgb && node.bias.x == 0.1F && node.scale.x == 0.5F));
    CHECK(fixture.scene.textures.at(material.opacity.texture).channel == Channel::Green);
    CHECK((close(material.bump.factor, 3 * 0.005F * 2) && fixture.scene.doubtful_bumps.size() == 1));
}

TEST_CASE("material libraries are found by several names, with spaces, or by the OBJ file's own") {
    for (const std::string statement : {"mtllib b.mtl my shed.mtl", "mtllib \"My Shed.mtl\"", "mtllib old.mtl", ""}) {
        const Fixture fixture({{"my shed.obj", fmt::format("{}usemtl Material #25\nf 1 2 3\n{}", kSquare, statement)},
                               {"b.mtl", "newmtl Material #2\n"},
                               {"my shed.mtl", "newmtl Material #25\nKe 17 12 4"}});
        INFO(fixture.messages());
        CHECK(fixture.scene.materials.at(0).emission.factor == Vec3(17, 12, 4));
    }
}

}  // namespace
}  // namespace ludus
