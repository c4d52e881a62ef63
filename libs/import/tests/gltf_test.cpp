#include <cmath>

#include <catch2/catch_test_macros.hpp>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "gltf/block_cache.h"
#include "gltf/draco_decoder.h"
#include "import_fixture.h"
#include "ludus/core/file.h"

namespace ludus {
namespace {

using gltf::BlockCache;
using gltf::decode_draco_mesh;
using test::Fixture;

template <class T>
std::string binary(std::initializer_list<T> values) {
    return std::string(as_text(bytes_of(values)));
}

/// Accessors 0 to 7: a unit square's corners as a strip, two triangles' indices, a sparse copy of the corners,
/// joints, weights, the corners as normalized bytes, and indices of which one is stray.
const std::string kBuffer = binary<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) +
                            binary<std::uint8_t>({0, 1, 2, 2, 1, 3, 0, 1, 9, 0, 0, 0}) +
                            binary<std::uint8_t>({0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0});
const std::string kTables = R"("asset": {"version": "2.0"},
    "bufferViews": [{"buffer": 0, "byteLength": 60}, {"buffer": 0, "byteOffset": 60, "byteLength": 16, "byteStride": 4}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
      {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "type": "SCALAR", "count": 3},
      {"bufferView": 0, "byteOffset": 51, "componentType": 5121, "type": "SCALAR", "count": 3},
      {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 1,
       "indices": {"bufferView": 0, "byteOffset": 49, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 36}}},
      {"componentType": 5121, "type": "VEC4", "count": 4},
      {"bufferView": 1, "componentType": 5121, "normalized": true, "type": "VEC4", "count": 4},
      {"bufferView": 1, "componentType": 5121, "normalized": true, "type": "VEC3", "count": 4},
      {"bufferView": 0, "byteOffset": 51, "componentType": 5121, "type": "SCALAR", "count": 6},
      {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 400},
      {"componentType": 5126, "type": "VEC3", "count": 4000000000}])";
const std::string kOneNode = R"("nodes": [{"mesh": 0}],)";
const std::string kSquare = R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}])";

std::vector<test::FixtureFile> document(const std::string& members, const std::string& uri = "a b.bin",
                                        const std::string& file = "a b.bin") {
    return {{"a.gltf", "{" + kTables + R"(, "buffers": [{"byteLength": 76, "uri": ")" + uri + "\"}]," + members + "}"},
            {file, kBuffer}};
}

std::vector<test::FixtureFile> primitives(const std::string& list) {
    return document(kOneNode + R"("meshes": [{"primitives": [)" + list + "]}]");
}

std::string glb(std::string json) {
    json.resize((json.size() + 4) / 4 * 4, '\0');
    const auto word = [](std::size_t size) { return binary({static_cast<std::uint32_t>(size)}); };
    return "glTF" + word(2) + word(28 + json.size() + kBuffer.size()) + word(json.size()) + "JSON" + json +
           word(kBuffer.size()) + std::string("BIN\0", 4) + kBuffer;
}

const Array<Vec3> kCorners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};

TEST_CASE("A glTF buffer is found however its URI is spelled") {
    const std::vector<std::pair<std::string, std::string>> spellings{
        {"a%20b.bin", "a b.bin"},
        {"A B.BIN", "a b.bin"},
        {R"(d\\a+b.bin)", "d/a+b.bin"},
        {"a%20b.bin", "a%20b.bin"},
        {"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\\nAACAPwAAgD8AAAAAAAECAgEDAAEJAAAAAA%3D%3D",
         "unused"}};
    for (const auto& [uri, file] : spellings) {
        const Fixture fixture(document(kOneNode + kSquare, uri, file));
        INFO(uri << fixture.messages());
        REQUIRE(fixture.is_clean());
        CHECK(fixture.scene.meshes[0].positions == kCorners);
        CHECK(fixture.scene.meshes[0].triangles == Array<Triangle>{{0, 1, 2}, {1, 3, 2}});
    }
}

TEST_CASE("A GLB may be padded with zeros, and may not be cut short") {
    const std::string whole = glb("{" + kTables + R"(, "buffers": [{"byteLength": 74}],)" + kOneNode + kSquare + "}");
    const Fixture fixture("a.glb", whole);
    REQUIRE(fixture.is_clean());
    CHECK(fixture.scene.meshes[0].positions == kCorners);
    CHECK(Fixture("a.glb", whole.substr(0, whole.size() - 40)).says("cut short"));
}

TEST_CASE("glTF accessors may be sparse, quantized and shared") {
    const Fixture fixture(
        primitives(R"({"attributes": {"POSITION": 3}}, {"attributes": {"POSITION": 6, "COLOR_0": 0}, "mode": 6},
        {"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 0}, "indices": 2},
        {"attributes": {"POSITION": 0}, "indices": 2})"));
    const std::vector<ir::Mesh>& meshes = fixture.scene.meshes;
    REQUIRE(meshes.size() == 4);
    CHECK(meshes[0].positions == Array<Vec3>{{0, 0, 0}, {1, 1, 0}, {0, 0, 0}, {0, 0, 0}});
    CHECK(meshes[1].positions == kCorners);
    CHECK(meshes[1].colors[1] == Vec4(1, 0, 0, 1));
    CHECK(meshes[1].triangles == Array<Triangle>{{1, 2, 0}, {2, 3, 0}});
    CHECK(meshes[3].positions == Array<Vec3>{{1, 0, 0}, {0, 1, 0}, {1, 1, 0}});
    CHECK(meshes[3].triangles == Array<Triangle>{{1, 0, 2}});
    CHECK(fixture.scene.parts[4].mesh == 3);
}

/// One mesh, whose only view is all of `stream`. `view` and `primitive` are further members of those.
std::vector<test::FixtureFile> compressed(const std::string& stream, const std::string& view,
                                          const std::string& primitive) {
    return {
        {"a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin"}, {"byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{)" +
                       view + R"(}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0})" + primitive + "}]}]}"},
        {"a.bin", stream}};
}

/// One triangle, with metadata and further attributes of 100 components each.
std::string draco_triangle(int wide_attributes = 0) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), kCorners.data(), &kCorners[1], &kCorners[2]);
    const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
    for (int i = 0; i < wide_attributes; ++i) {
        draco::GeometryAttribute wide;
        wide.Init(draco::GeometryAttribute::GENERIC, nullptr, 100, draco::DT_UINT8, false, 100, 0);
        mesh->AddAttribute(wide, true, mesh->num_points());
    }
    auto metadata = std::make_unique<draco::AttributeMetadata>();
    metadata->AddEntryString("name", "corners");
    metadata->AddSubMetadata("child", std::make_unique<draco::Metadata>());
    mesh->AddAttributeMetadata(positions, std::move(metadata));
    draco::EncoderBuffer buffer;
    REQUIRE(draco::Encoder().EncodeMeshToBuffer(*mesh, &buffer).ok());
    return {buffer.data(), buffer.size()};
}

TEST_CASE("glTF geometry may be compressed by meshopt or Draco") {
    std::string packed(meshopt_encodeVertexBufferBound(3, sizeof(Vec3)), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                             kCorners.data(), 3, sizeof(Vec3)));
    const auto range = [](const std::string& stream) {
        return R"("buffer": 0, "byteLength": )" + std::to_string(stream.size());
    };
    const std::string meshopt = R"("buffer": 1, "byteLength": 36, "extensions": {"KHR_meshopt_compression":
        {"mode": "ATTRIBUTES", "count": 3, "byteStride": 12, )" +
                                range(packed) + "}}";

    const std::string encoded = draco_triangle();
    const std::string uses_draco =
        R"(, "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})";

    for (auto files : {compressed(packed, meshopt, ""), compressed(encoded, range(encoded), uses_draco)}) {
        const Fixture fixture(files);
        INFO(fixture.messages());
        REQUIRE(fixture.is_clean());
        const ir::Mesh& mesh = fixture.scene.meshes[0];
        const Triangle t = mesh.triangles.at(0);
        CHECK(cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]) ==
              Vec3(0, 0, 1));
        files[1].content[0] = '?';
        CHECK(Fixture(files).says("is damaged"));
    }
}

TEST_CASE("No count in Draco data is believed") {
    using namespace std::string_literals;
    // A grid of 16 vertices and 18 triangles, by each of Draco's methods.
    const std::string seed(as_text(InputFile("fuzz/seeds/gltf/draco.glb").read_all()));
    const std::string edgebreaker = seed.substr(seed.find("DRACO"), 277);
    const std::string sequential = seed.substr(seed.rfind("DRACO"));
    const auto verdict = [](const std::string& stream) {
        const auto mesh = decode_draco_mesh(bytes_of(stream), 16 + 54);
        return mesh ? "whole" : mesh.error();
    };
    const auto with = [&](std::string stream, std::size_t at, std::size_t size, const std::string& bytes) {
        return verdict(stream.replace(at, size, bytes));
    };
    CHECK((verdict(edgebreaker) == "whole" && verdict(sequential) == "whole" && verdict(draco_triangle(1)) == "whole"));

    const std::string huge = "\xFF\xFF\xFF\x3F";
    CHECK(with(edgebreaker, 248, 4, huge).contains("point attributes"));  // Orientations.
    CHECK(with(edgebreaker, 12, 4, huge + huge + "\x02" + huge).contains("room for"));
    CHECK(with(edgebreaker, 14, 1, "\xFF").contains("room for"));           // Sets of seams.
    CHECK(with(sequential, 12, 1, huge).contains("room for"));              // Vertices.
    CHECK(with(sequential, 9, 2, "\0\x80\0\0\x7F"s).contains("room for"));  // Children of metadata.
    CHECK(with(sequential, 6, 1, "\x01").contains("version 2.1"));
    CHECK(verdict(draco_triangle(2)).contains("point attributes"));
    for (const std::string& stream : {edgebreaker, sequential}) {
        for (std::size_t at = 0; at < stream.size(); ++at) CHECK_NOTHROW(with(stream, at, 4, huge));
    }
}

TEST_CASE("Small reads of a buffer give its bytes, in any order") {
    Bytes bytes(1'200'000);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(i % 251);
    const BlockCache cache;
    const SourcePtr whole = cache.in_front_of(memory_source("a", bytes));
    const SourcePtr later = cache.in_front_of(memory_source("b", Bytes(bytes.begin() + 1, bytes.end())));
    for (const std::size_t step : {5000U, 70001U}) {
        Bytes part(3000);
        for (std::size_t i = 0; i < 250; ++i) {
            const std::size_t offset = i * step % (bytes.size() - part.size());
            (i % 3 == 0 ? later : whole)->read(offset, part);
            REQUIRE(as_text(part) == as_text(bytes).substr(offset + (i % 3 == 0 ? 1 : 0), part.size()));
        }
    }
}

TEST_CASE("A hidden glTF node hides the meshes and lights below it, and no camera") {
    const Fixture fixture(document(kSquare + R"(, "extensionsRequired": ["KHR_node_visibility"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
        "nodes": [{"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}},
          {"mesh": 0, "camera": 0, "extensions": {"KHR_node_visibility": {}, "KHR_lights_punctual": {"light": 0}}},
          {"mesh": 0, "extensions": {"KHR_node_visibility": {}}}])"));
    REQUIRE(fixture.scene.placements.size() == 1);
    CHECK(fixture.scene.placements[0].node == 2);
    CHECK((fixture.scene.lights.empty() && fixture.scene.cameras.size() == 1 && fixture.says("hidden node")));
}

TEST_CASE("glTF vertex colours are clamped after their morphs") {
    const Fixture fixture(document(kOneNode + R"("meshes": [{"weights": [-1.5], "primitives": [{"mode": 5,
        "attributes": {"POSITION": 0, "COLOR_0": 0}, "targets": [{"COLOR_0": 3}]}]}])"));
    REQUIRE(fixture.is_clean());
    CHECK(fixture.scene.meshes[0].colors[1] == Vec4(0, 0, 0, 1));
}

TEST_CASE("glTF nodes keep their names, extras and instances") {
    const Fixture fixture(document(kSquare + R"(, "nodes": [
        {"name": "leaf", "mesh": 0, "extras": {"a": 1}, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
        {"children": [0], "translation": [5, 0, 0], "rotation": [0, 0, 3, 3]}])"));
    REQUIRE(fixture.is_clean());
    const ir::Scene& scene = fixture.scene;
    CHECK(scene.text(scene.nodes[1].name) == "leaf");
    CHECK(scene.text(scene.nodes[1].extras) == R"({"a":1})");
    CHECK(scene.nodes[1].parent == 0);
    REQUIRE(scene.placements.size() == 4);
    CHECK(scene.placements[1].node == 1);
    CHECK(distance(transform_point(scene.placements[1].to_world, {1, 0, 0}), DVec3(5, 2, 0)) < 1e-12);
}

TEST_CASE("glTF placements come in the order of their nodes, with instances or without") {
    const std::string instanced =
        R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})";
    const Fixture fixture(document(kSquare + R"(, "nodes": [)" + instanced + R"(, {"mesh": 0, "translation": [0, 0, 1]},
        {"mesh": 0, "translation": [0, 0, 2], "children": [3, 4]}, )" +
                                   instanced + R"(, {"mesh": 0, "translation": [0, 0, 2]}])"));
    std::vector<Index> nodes;
    std::vector<double> depths;
    for (const Placement& placement : fixture.scene.placements) {
        nodes.push_back(placement.node);
        depths.push_back(placement.to_world[3].z);
    }
    CHECK(nodes == std::vector<Index>{0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 4});
    CHECK(depths == std::vector<double>{0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 4});
}

TEST_CASE("A glTF mesh is morphed and then skinned, wherever its own node is") {
    const Fixture fixture(document(R"("skins": [{"joints": [1]}],
        "nodes": [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"translation": [0, 0, 4], "scale": [2, 2, 2]}],
        "meshes": [{"weights": [0.5], "primitives": [{"mode": 5, "targets": [{"POSITION": 3}],
                    "attributes": {"POSITION": 0, "JOINTS_0": 4, "WEIGHTS_0": 5}}]}])"));
    REQUIRE(fixture.scene.placements.size() == 1);
    CHECK(transform_point(fixture.scene.placements[0].to_world, fixture.scene.meshes[0].positions[1]) ==
          DVec3(3, 1, 4));
}

TEST_CASE("glTF materials keep their extensions") {
    const Fixture fixture(document(R"("images": [{"uri": "a b.bin"}], "samplers": [{"wrapS": 33648, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_2": 6}, "mode": 5, "material": 0}]}],
        "materials": [{"emissiveFactor": [1, 0, 0], "extensions": {
          "KHR_materials_emissive_strength": {"emissiveStrength": 7},
          "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [0.5, 1, 1]},
          "KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.25, "specularGlossinessTexture": {"index": 0,
            "extensions": {"KHR_texture_transform": {"scale": [4, 2], "offset": [1, 0], "texCoord": 2}}}}}}])"));
    REQUIRE(fixture.is_clean());
    const ir::Scene& scene = fixture.scene;
    const Material& material = scene.materials[0];
    CHECK(material.emission.factor == Vec3(7, 0, 0));
    CHECK(material.ior == 0);
    const TextureNode& roughness = scene.textures[material.roughness.texture];
    CHECK(roughness.scale + roughness.bias == Vec3(0.75F));
    CHECK(roughness.uv_transform * Vec3(1) == Vec2(5, 2));
    CHECK((roughness.wrap_u == Wrap::Mirror && roughness.filter == Filter::Nearest && roughness.uv_set == 0));
    CHECK(scene.meshes[0].uv0[3] == Vec2(1));
    CHECK(std::abs(std::exp(-2 * scene.media[scene.parts[0].inside].absorption.r) - 0.5F) < 1e-6F);
}

TEST_CASE("A fault in a glTF costs only what it spoils") {
    struct Case {
        std::vector<test::FixtureFile> files;
        bool refused;
        std::string message;
    };
    const std::string good = R"({"attributes": {"POSITION": 0}, "mode": 5},)";
    const std::vector<Case> cases{
        {document(kOneNode + kSquare, "gone.bin"), true, "gone.bin"},
        {document(kSquare + R"(, "nodes": [{"children": [1]}, {"children": [0]}])"), true, "nodes[0]: has no root"},
        {document(kSquare + R"(, "nodes": [{"children": [2]}, {"children": [2]}, {}])"), true, "one parent"},
        {document(kSquare + R"(, "nodes": [{"mesh": 0, "mesh": 1}])"), true, "nodes[0].mesh: is given twice"},
        {document(kSquare + R"(, "extensionsRequired": ["X_mesh_magic"])"), true, "EXTENSION_REQUIRED"},
        {{{"a.gltf", R"({"asset": {"version": "2.1", "minVersion": "2.1"}})"}}, true, "needs a reader of glTF 2.1"},
        {primitives(R"({"attributes": {"POSITION": 9}})"), true, "LIMIT_EXCEEDED"},
        {document(kSquare + R"(, "extensionsRequired": ["KHR_materials_iridescence"])"), false, "no thin film"},
        {primitives(good + R"({"attributes": {"POSITION": 8}})"), false, "error: accessors[8]: needs 4800 bytes"},
        {primitives(R"({"attributes": {"POSITION": 0}, "indices": 7})"), false, "error: triangles with an index past"},
        {primitives(good + R"({"attributes": {"POSITION": 0}, "mode": 1})"), false, "warning: points and lines"},
        {primitives(R"({"attributes": {"POSITION": 0, "NORMAL": 1}})"), false, "NORMAL: cannot be a SCALAR"},
        {primitives(R"({"attributes": {"POSITION": 0}, "material": 3})"), false, "there is no materials[3]"},
    };
    for (const Case& each : cases) {
        const Fixture fixture(each.files);
        INFO(each.message << " in " << fixture.messages());
        CHECK(fixture.refusal.has_value() == each.refused);
        CHECK(fixture.says(each.message));
    }
}

}  // namespace
}  // namespace ludus
