#include "ludus/scene/bundle.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include <catch2/catch_test_macros.hpp>

#include "ludus/scene/bundle_writer.h"

namespace ludus {
namespace {

/// A scene with a row in every table. A test spoils it before it is written, so that its checksums are right.
struct Sample {
    std::vector<Triangle> triangles{{0, 1, 2}};
    std::vector<Vec3> positions{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    std::vector<Vec2> uvs{{0, 0}, {1, 0}, {0, 1}};
    std::string pixels = "abcdef";

    SceneInfo info{.placed_triangles = 1, .name = {0, 4}};
    MeshInfo mesh;
    Part part{0, 2, 0, kNone};
    Object object{{4, 3}, 0, 1};
    Placement placement{Affine(1), 0, 1};
    std::vector<Node> nodes{{}, {.parent = 0}};
    std::vector<Material> materials{{.base_color = {Vec3(1), 2}}, {}, {.model = MaterialModel::Mix, .mix = {0, 1}}};
    std::vector<TextureNode> textures{
        {.op = TextureOp::Image, .image = 0}, {}, {.op = TextureOp::Multiply, .length = 3}};
    ImageInfo image{{}, {SampleType::U8, 3}, 0, 1};
    ImageLevel level{0, 6, 2, 1};
    Medium medium;
    Light light{.kind = LightKind::Environment, .image = 0};
    Camera camera;
    std::function<void(BundleWriter&)> extra = [](BundleWriter&) {};

    Bytes write(const std::function<void(Sample&)>& spoil_records = [](Sample&) {}) {
        const OutputFile file = OutputFile::in_memory("sample");
        BundleWriter writer(file);
        mesh = writer.add_mesh({.triangles = triangles, .positions = positions, .uv0 = uvs});
        extra(writer);
        level.pixels = writer.add_array(bytes_of(pixels));
        spoil_records(*this);
        const auto one = [](const auto& row) { return std::span(&row, 1); };
        const std::uint64_t size =
            writer.finish({info, "roombox", one(mesh), one(part), one(object), one(placement), nodes, materials,
                           textures, one(image), one(level), one(medium), one(light), one(camera)});
        REQUIRE(size == file.read_back().size());
        return file.read_back().read_all();
    }
};

Result<Bundle> open(ByteSpan bytes, BundleCheck check = BundleCheck::Full) {
    OutputFile file = OutputFile::in_memory("sample");
    file.append(bytes);
    return Bundle::open(file.read_back(), check);
}

std::string refusal(ByteSpan bytes) {
    const Result<Bundle> bundle = open(bytes);
    return bundle ? "" : to_string(bundle.error());
}

TEST_CASE("A bundle gives back what was written, aligned and with room after each array") {
    // Sizes on both sides of those at which the writer stops buffering, and a digest takes several blocks.
    for (const std::uint32_t vertices : {3U, 10'000U, 11'000U, 200'000U}) {
        Sample sample;
        sample.positions.resize(vertices, Vec3(7));
        sample.uvs.resize(vertices, Vec2(5));
        sample.extra = [](BundleWriter& writer) {
            for (int i = 0; i < 9; ++i) REQUIRE(writer.add_array(std::vector<std::byte>(100'001)) % 16 == 0);
        };
        const Bundle bundle = unwrap(open(sample.write()));
        const SceneTables& tables = bundle.tables();
        const MeshView mesh = bundle.mesh(0);
        CHECK(tables.text(tables.info.name) == "room");
        CHECK(tables.text(tables.objects[0].name) == "box");
        CHECK(std::ranges::equal(tables.materials, sample.materials));
        CHECK(std::ranges::equal(tables.expression(2), sample.textures));
        CHECK(std::ranges::equal(mesh.triangles, sample.triangles));
        CHECK(std::memcmp(mesh.positions.data(), sample.positions.data(), vertices * sizeof(Vec3)) == 0);
        CHECK(std::memcmp(mesh.uv0.data(), sample.uvs.data(), vertices * sizeof(Vec2)) == 0);
        CHECK(mesh.normals.empty());
        CHECK(as_text(bundle.pixels(tables.image_levels[0])) == "abcdef");
        CHECK(tables.image_levels[0].pixels + 6 + 16 <= bundle.bytes().size());
    }
}

TEST_CASE("Every truncation, extension and changed byte of a bundle is refused") {
    Bytes bytes = Sample().write();
    std::size_t accepted = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        accepted += open(ByteSpan(bytes).first(i), BundleCheck::Tables) ? 1 : 0;
        for (const std::byte flip : {std::byte{0x01}, std::byte{0x80}}) {
            bytes[i] ^= flip;
            accepted += open(bytes) ? 1 : 0;
            bytes[i] ^= flip;
        }
    }
    CHECK(accepted == 0);
    CHECK(open(bytes));
    bytes.push_back(std::byte{0});
    CHECK(!open(bytes));
}

TEST_CASE("A record that leads nowhere is refused although its checksum is right") {
    const auto too_deep = [](Sample& s) {
        s.textures.resize(3 + kMaxTextureStack + 1);
        for (unsigned i = 1; i <= kMaxTextureStack; ++i) {
            s.textures.push_back({.op = TextureOp::Multiply, .length = static_cast<std::uint8_t>(2 * i + 1)});
        }
    };
    const std::vector<std::function<void(Sample&)>> faults{
        [](Sample& s) { s.info.camera = 1; },
        [](Sample& s) { s.info.name = {4, 4}; },
        [](Sample& s) { s.info.extras = {kNone, 2}; },
        [](Sample& s) { s.info.placed_triangles = 0; },
        [](Sample& s) { s.mesh.vertex_count = 2; },
        [](Sample& s) { s.mesh.vertex_count = kNone; },
        [](Sample& s) { s.mesh.triangle_count = 1000; },
        [](Sample& s) { s.mesh.positions = 0; },
        [](Sample& s) { s.mesh.uv0 += 4; },
        [](Sample& s) { s.mesh.colors = ~std::uint64_t{15}; },
        [](Sample& s) { s.mesh.shape.kind = ShapeKind{3}; },
        [](Sample& s) { s.part.mesh = 1; },
        [](Sample& s) { s.part.material = kNone; },
        [](Sample& s) { s.part.outside = 1; },
        [](Sample& s) { s.object.first_part = kNone; },
        [](Sample& s) { s.object.part_count = 2; },
        [](Sample& s) { s.placement.object = 1; },
        [](Sample& s) { s.placement.node = 2; },
        [](Sample& s) { s.nodes[1].parent = 1; },
        [](Sample& s) { s.materials[0].gltf.anisotropy.texture = 3; },
        [](Sample& s) { s.materials[0].model = MaterialModel{13}; },
        [](Sample& s) { s.materials[2].mix.first = 2; },
        [](Sample& s) { s.materials[2].mix.second = kNone; },
        [](Sample& s) { s.textures[0].image = 1; },
        [](Sample& s) { s.textures[0].uv_set = 2; },
        [](Sample& s) { s.textures[0].channel = Channel::AlphaOrMean; },
        [](Sample& s) { s.textures[0].length = 2; },
        [](Sample& s) { s.textures[1].length = 0; },
        [](Sample& s) { s.textures[1].length = 2; },
        [](Sample& s) { s.textures[2].length = 2; },
        [](Sample& s) { s.textures[2].op = TextureOp::Mix; },
        [](Sample& s) { s.textures[2].op = TextureOp::Power; },
        too_deep,
        [](Sample& s) { s.image.level_count = 0; },
        [](Sample& s) { s.image.level_count = 2; },
        [](Sample& s) { s.image.format.channels = 0; },
        [](Sample& s) { s.image.format.type = SampleType::U16; },
        [](Sample& s) { s.level.height = 2; },
        [](Sample& s) { s.level = {s.level.pixels, 3'000'000, 1000, 1000}; },
        [](Sample& s) { s.medium.name.size = 8; },
        [](Sample& s) { s.light.image = 1; },
        [](Sample& s) { s.light.encoding = Encoding::Gamma; },
        [](Sample& s) { s.camera.medium = 1; },
        [](Sample& s) { s.camera.projection = Projection{2}; },
    };
    for (std::size_t i = 0; i < faults.size(); ++i) {
        CAPTURE(i);
        CHECK(refusal(Sample().write(faults[i])).contains("BUNDLE_DAMAGED"));
    }
}

TEST_CASE("Only the full check reads vertex indices") {
    Sample sample;
    sample.triangles.resize(200'000, {0, 1, 2});
    sample.info.placed_triangles = sample.triangles.size();
    CHECK(open(sample.write()));
    sample.triangles.back().z = 3;
    CHECK(open(sample.write(), BundleCheck::Tables));
    CHECK(refusal(sample.write()).contains("vertex index"));
}

TEST_CASE("Unknown sections are skipped only if optional, and other formats are named") {
    const auto with_section = [](layout::Tag tag, layout::Need need) {
        Sample sample;
        sample.extra = [&](BundleWriter& writer) { writer.add_section(tag, need, bytes_of(sample.pixels)); };
        return sample.write();
    };
    CHECK(open(with_section(layout::tag("SKIN"), layout::Need::Optional)));
    CHECK(refusal(with_section(layout::tag("SKIN"), layout::Need::Required)).contains("needs section SKIN"));
    CHECK(refusal(with_section(layout::kStringsTag, layout::Need::Required)).contains("repeated"));

    CHECK(refusal(bytes_of("LUSCN01 and more")).contains("is a LUSCN01 bundle"));
    CHECK(refusal(bytes_of("v 0 0 0")).contains("not a Ludus bundle"));
    Bytes newer = Sample().write();
    newer[offsetof(layout::Header, version)] = std::byte{2};
    CHECK(refusal(newer).contains("version 2"));
}

}  // namespace
}  // namespace ludus
