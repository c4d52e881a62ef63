#include <array>
#include <bit>
#include <cmath>

#include <catch2/catch_test_macros.hpp>

#include "import_fixture.h"
#include "ply/ply_mesh.h"

namespace ludus::test {
namespace {

constexpr std::array<std::string_view, 3> kFormats{"ascii", "binary_little_endian", "binary_big_endian"};
constexpr std::string_view kPositions = "property float x\nproperty float y\nproperty float z\n";
constexpr std::string_view kCorners = "property list uchar int vertex_indices\n";

/// Writes records in any of the three formats.
class PlyWriter {
public:
    PlyWriter(std::string_view format, const std::string& elements)
        : format_(format), file_("ply\nformat " + format_ + " 1.0\n" + elements + "end_header\n") {}

    template <class... Number>
    void record(Number... values) {
        (put(values), ...);
        if (format_ == "ascii") file_ += '\n';
    }
    [[nodiscard]] const std::string& file() const { return file_; }

private:
    template <class Number>
    void put(Number value) {
        auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
        if (format_ == "binary_big_endian") std::ranges::reverse(bytes);
        file_ += format_ == "ascii" ? std::to_string(value) + ' ' : std::string(bytes.begin(), bytes.end());
    }

    std::string format_;
    std::string file_;
};

std::string element(const std::string& name, int count, std::string_view properties, const std::string& more = "") {
    return "element " + name + ' ' + std::to_string(count) + '\n' + std::string(properties) + more;
}

std::string ascii(const std::string& elements, const std::string& body) {
    return PlyWriter("ascii", elements).file() + body;
}

/// The unit square's vertices, and then `faces`.
std::string square(const std::string& elements, const std::string& faces) {
    return ascii(element("vertex", 4, kPositions) + elements, "0 0 0\n1 0 0\n1 1 0\n0 1 0\n" + faces);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

Result<ir::Mesh> read_shape(const std::string& file) {
    Diagnostics log;
    const ByteSpan bytes = bytes_of(file);
    return guarded([&] { return read_ply_mesh(memory_source("a.ply", Bytes(bytes.begin(), bytes.end())), log); });
}

template <class Value>
bool same(const Array<Value>& values, const std::vector<Value>& expected) {
    return std::ranges::equal(values, expected);
}

/// Faces come first, mix sizes and share their records with other properties, and types vary.
std::string unusual_file(std::string_view format) {
    PlyWriter ply(format,
                  "element face 2\nproperty short patch\nproperty list ushort uint vertex_index\n"
                  "element notes 1\nproperty list int double values\n"
                  "element vertex 4\nproperty float t\nproperty double z\nproperty int16 x\nproperty uint8 y\n"
                  "property float s\nproperty float nx\nproperty float ny\nproperty float nz\n");
    ply.record(short{7}, short{3}, 3, 2, 1);
    ply.record(short{7}, short{4}, 0, 1, 2, 3);
    ply.record(2, 0.5, 0.25);
    for (const auto [x, y] : {std::array{-1, 0}, {1, 0}, {1, 2}, {-1, 2}}) {
        ply.record(0.25F, 0.5, static_cast<short>(x), static_cast<std::uint8_t>(y), 0.125F, 0.F, 0.F, 1.F);
    }
    return ply.file();
}

}  // namespace

TEST_CASE("PLY: any order of elements, properties and types gives one mesh in all three formats") {
    for (const std::string_view format : kFormats) {
        INFO(format);
        const ir::Mesh mesh = unwrap(read_shape(unusual_file(format)));
        CHECK(same(mesh.positions, {{-1, 0, 0.5}, {1, 0, 0.5}, {1, 2, 0.5}, {-1, 2, 0.5}}));
        CHECK(same(mesh.triangles, {{3, 2, 1}, {0, 1, 2}, {0, 2, 3}}));
        CHECK(same(mesh.normals, std::vector(4, Vec3(0, 0, 1))));
        CHECK(same(mesh.uv0, std::vector(4, Vec2(0.125, 0.75))));
    }
}

TEST_CASE("PLY: a file of many blocks is read in order, whether or not its faces are alike") {
    constexpr int kCount = 24000;
    for (std::size_t variant = 0; variant < 2 * kFormats.size(); ++variant) {
        CAPTURE(variant);
        const bool ends_in_quad = variant % 2 == 1;
        PlyWriter ply(kFormats[variant / 2],
                      element("vertex", kCount, kPositions) + element("face", kCount - 2, kCorners));
        std::vector<Vec3> positions;
        std::vector<Triangle> triangles;
        for (int i = 0; i < kCount; ++i) {
            const Vec3& position = positions.emplace_back(i, 0, 0);
            ply.record(position.x, position.y, position.z);
        }
        for (int i = 2; i < kCount; ++i) {
            triangles.emplace_back(i - 2, i - 1, i);
            if (ends_in_quad && i == kCount - 1) {
                triangles.emplace_back(i - 2, i, 0);
                ply.record(char{4}, i - 2, i - 1, i, 0);
            } else {
                ply.record(char{3}, i - 2, i - 1, i);
            }
        }
        const ir::Mesh mesh = unwrap(read_shape(variant == 0 ? replaced(ply.file(), "\n", "\r\n") : ply.file()));
        CHECK(same(mesh.positions, positions));
        CHECK(same(mesh.triangles, triangles));
    }
}

TEST_CASE("PLY: text as people save it") {
    const std::string clean = square(element("face", 1, kCorners), "4 0 1 2 3\n");
    for (const std::string& file :
         {clean, "\xEF\xBB\xBF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
          replaced(clean, "\n", " \t\n\n"), clean.substr(0, clean.size() - 1), clean + '\x1A',
          replaced(clean, "1 1 0", "+1.0e0 1,0 -0."), replaced(clean, "4 0 1 2 3", "4.0 0 1.0 2 3"),
          replaced(clean, "0\n1", "0 1"), replaced(clean, "4 0 1", "4\n0\n1"), replaced(clean, "float x", "FLOAT32 X"),
          replaced(clean, "ply", "PLY"), replaced(clean, "end_header", "Made by hand\nelement empty 0\nend_header")}) {
        INFO(file);
        const Fixture fixture("a.ply", file);
        REQUIRE(fixture.is_clean());
        CHECK(same(fixture.scene.meshes.at(0).positions, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}));
        CHECK(same(fixture.scene.meshes.at(0).triangles, {{0, 1, 2}, {0, 2, 3}}));
    }
}

TEST_CASE("PLY: concave faces and strips keep their area and their winding") {
    const ir::Mesh dart = unwrap(read_shape(ascii(element("vertex", 4, kPositions) + element("face", 1, kCorners),
                                                  "0 0 0\n2 1 0\n4 0 0\n2 4 0\n4 0 1 2 3")));
    REQUIRE(dart.triangles.size() == 2);
    for (const Triangle& t : dart.triangles) {
        CHECK(cross(dart.positions[t.y] - dart.positions[t.x], dart.positions[t.z] - dart.positions[t.x]).z == 6);
    }
    const ir::Mesh strips = unwrap(read_shape(square(element("tristrips", 1, kCorners), "9 0 1 3 2 -1 1 1 2 3")));
    CHECK(same(strips.triangles, {{0, 1, 3}, {3, 1, 2}, {2, 1, 3}}));
}

TEST_CASE("PLY: colours become linear, from vertices or faces") {
    const std::vector<std::tuple<std::string, std::string, Vec4>> colors = {
        {"uchar", "188 0 255 51", {0.50289, 0, 1, 0.2}},
        {"uchar", "255 0 0 0", {1, 0, 0, 1}},
        {"ushort", "48316 0 65535 65535", {0.50289, 0, 1, 1}},
        {"float", "0.5 0 1 1", {0.5, 0, 1, 1}},
        {"float", "188 0 255 255", {0.50289, 0, 1, 1}}};
    for (const auto& [type, values, expected] : colors) {
        const std::string rgba =
            replaced("property T red\nproperty T green\nproperty T blue\nproperty T alpha\n", "T", type);
        for (const std::string& file : {square(element("face", 1, kCorners, rgba), "3 0 1 2 " + values),
                                        ascii(element("vertex", 3, kPositions, rgba) + element("face", 1, kCorners),
                                              replaced("0 0 0 C\n1 0 0 C\n0 1 0 C\n3 0 1 2", "C", values))}) {
            INFO(file);
            const Fixture fixture("a.ply", file);
            REQUIRE(fixture.is_clean());
            CHECK(distance(fixture.scene.meshes.at(0).colors.at(2), expected) < 1e-4);
            CHECK(fixture.scene.materials.at(0).base_color.factor == Vec3(1));
            CHECK((fixture.scene.materials.at(0).alpha_mode == AlphaMode::Blend) == (expected.a < 1));
        }
    }
}

TEST_CASE("PLY: each face shows the texture that it names, at its own coordinates") {
    const std::string elements =
        "comment TextureFile one.png\ncomment TextureFile  the other.png \n" +
        element("face", 3, kCorners, "property list uchar float texcoord\nproperty int texnumber\n");
    const Fixture fixture(
        {{"a.ply", square(elements, "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 0 0 0 0 0\n3 1 2 3 0 -1\n")},
         {"one.png", "1"},
         {"the other.png", "2"}});
    REQUIRE(fixture.is_clean());
    const ir::Scene& scene = fixture.scene;
    REQUIRE(scene.parts.size() == 3);
    CHECK(scene.images.at(scene.textures.at(scene.materials[1].base_color.texture).image).name == "the other.png");
    CHECK(same(scene.meshes[1].positions, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}));
    CHECK(same(scene.meshes[1].uv0, {{0, 1}, {1, 1}, {1, 0}}));
    CHECK(scene.materials[2].base_color.texture == kNone);
}

TEST_CASE("PLY: survey coordinates keep their millimetres") {
    const std::array<DVec3, 3> points{
        {{500000.001, 4500000.002, 12}, {500001.003, 4500000.004, 12}, {500000, 4500001.007, 13}}};
    for (const std::string_view format : kFormats) {
        PlyWriter ply(format,
                      replaced(element("vertex", 3, kPositions), "float", "double") + element("face", 1, kCorners));
        for (const DVec3& point : points) ply.record(point.x, point.y, point.z);
        ply.record(char{3}, 0, 1, 2);
        const Fixture fixture("a.ply", ply.file());
        REQUIRE(fixture.is_clean());
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3 position = fixture.scene.meshes.at(0).positions.at(i);
            CHECK(distance(transform_point(fixture.scene.placements.at(0).to_world, position), points[i]) < 1e-6);
        }
    }
}

TEST_CASE("PLY: what is left out or refused is named") {
    const std::string face = element("face", 1, kCorners);
    const std::vector<std::tuple<std::string, std::string, bool>> files = {
        {square("", ""), "points are left out", false},
        {square(element("face", 2, kCorners), "2 0 1\n3 0 1 2\n"), "fewer than three corners", false},
        {square(face, "3 0 1 2\n3 0 2 3\n"), "more than its header declares", false},
        {square(face + element("edge", 1, "property int vertex1\n"), "3 0 1 2\n0\n"), "edges are left out", false},
        {square(face + "property float quality\n", "3 0 1 2 5\n"), "not used: face.quality", false},
        {square(face + "comment TextureFile a.png\n", "3 0 1 2\n"), "no texture coordinates", false},
        {square(face, "3 0 1 4\n"), "uses vertex 4, but there are 4", true},
        {square(face, "3 0 1 -1\n"), "negative", true},
        {square(face, "3 0 one 2\n"), "a.ply:14: error: the PLY property 'vertex_indices' needs a number, not 'one'",
         true},
        {square(face, "4000000000 0 1 2\n"), "a.ply:14: error: the PLY record is truncated", true},
        {square(element("face", 2000000000, kCorners), ""), "truncated", true},
        {replaced(square(face, "3 0 1 2"), "float z", "real z"), "a.ply:6: error: 'real' is not a PLY type", true},
        {replaced(square(face, "3 0 1 2"), " list", "\u00A0list"), "a.ply:8: error: 'property", true},
        {replaced(square(face, "3 0 1 2"), "float z", "float w"), "x, y and z", true},
    };
    for (const auto& [file, text, is_refused] : files) {
        const Fixture fixture("a.ply", file);
        INFO(text << '\n' << fixture.messages());
        CHECK(fixture.says(text));
        CHECK(fixture.refusal.has_value() == is_refused);
    }
}

TEST_CASE("PLY: a binary file cut anywhere is refused by name, and one with a changed byte never crashes") {
    const std::string file = unusual_file("binary_little_endian");
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < file.size(); ++i) {
        const Result<ir::Mesh> cut = read_shape(file.substr(0, i));
        wrong += !cut && cut.error().code == code::kMalformedInput && cut.error().location.file == "a.ply" ? 0 : 1;
        std::string changed = file;
        changed[i] = static_cast<char>(~changed[i]);
        const Result<ir::Mesh> other = read_shape(changed);
        wrong += other || other.error().code == code::kMalformedInput ? 0 : 1;
    }
    CHECK(wrong == 0);
}

}  // namespace ludus::test
