#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <tbb/task_arena.h>

#include "geometry/prepare_mesh.h"

namespace ludus {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr Vec3 kUp{0, 0, 1};
constexpr MeshNeeds kTangents{.tangents = true};

Diagnostics prepare(ir::Mesh& mesh, const MeshNeeds& needs = {}) {
    Diagnostics log;
    prepare_mesh(mesh, needs, log);
    return log;
}

// A unit square that faces +z, with its picture upright.
ir::Mesh square() {
    return {.triangles = {{0, 1, 2}, {0, 2, 3}},
            .positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
            .normals = {kUp, kUp, kUp, kUp},
            .uv0 = {{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
}

// A wavy grid whose texture is mirrored about its middle, with its triangles shuffled.
ir::Mesh waves(Index cells) {
    ir::Mesh mesh{.shading = ir::Shading::Smooth};
    const Index stride = cells + 1;
    for (Index i = 0; i < stride * stride; ++i) {
        const Vec2 place(i % stride, i / stride);
        mesh.positions.emplace_back(place, std::sin(place.x / 3) * std::cos(place.y / 5));
        mesh.uv0.emplace_back(std::abs(place.x - static_cast<float>(cells) / 2), -place.y);
        if (i % stride == cells || i / stride == cells) continue;
        mesh.triangles.emplace_back(i, i + 1, i + stride + 1);
        mesh.triangles.emplace_back(i, i + stride + 1, i + stride);
    }
    std::ranges::shuffle(mesh.triangles, std::mt19937(1));
    return mesh;
}

std::string bytes(const ir::Mesh& mesh) {
    std::string all(as_text(bytes_of(mesh.triangles)));
    ir::for_each_attribute(mesh, [&](const auto& values) { all += as_text(bytes_of(values)); });
    return all;
}

bool same_bytes(const ir::Mesh& a, const ir::Mesh& b) { return bytes(a) == bytes(b); }

bool same_corners(ir::Mesh a, ir::Mesh b) {
    ir::split_corners(a);
    ir::split_corners(b);
    return same_bytes(a, b);
}

template <class Vector>
bool near(const Vector& a, const Vector& b) {
    return glm::distance(a, b) < 1e-5F;
}

}  // namespace

TEST_CASE("a clean mesh keeps its bytes and says nothing") {
    ir::Mesh mesh = square();
    mesh.normals[1] = {0.577350F, 0.577350F, 0.577350F};  // NOLINT(modernize-use-std-numbers): as a file rounds it.
    mesh.tangents = {{1, 0, 0, 1}, {0.707107F, -0.707107F, 0, -1}, {0, 0, 0, 0}, {0, 1, -0.0F, 1}};
    const ir::Mesh before = mesh;
    CHECK(prepare(mesh, kTangents).entries().empty());
    CHECK(same_bytes(mesh, before));

    ir::Mesh empty;
    CHECK(prepare(empty, kTangents).entries().empty());
}

TEST_CASE("only triangles with no area at all are removed") {
    const std::vector<std::pair<Array<Vec3>, bool>> cases{
        {{{0, 0, 0}, {1e-30F, 0, 0}, {0, 1e-30F, 0}}, true},
        {{{0, 0, 0}, {3e38F, 0, 0}, {0, -3e38F, 0}}, true},
        {{{1e30F, 1e30F, 0}, {0, 0, 0}, {1, 0, 0}}, true},
        {{{0, 0, 0}, {1, 1, 1}, {2, 2, 2.0000002F}}, true},
        {{{0, 0, 0}, {0.1F, 0.3F, 0.7F}, {0.2F, 0.6F, 1.4F}}, false},
        {{{1, 2, 3}, {4, 5, 6}, {1, 2, 3}}, false},
    };
    for (const auto& [positions, stays] : cases) {
        ir::Mesh mesh{.triangles = {{0, 1, 2}, {1, 1, 2}}, .positions = positions, .shading = ir::Shading::Smooth};
        mesh.positions.emplace_back(9);
        const Diagnostics log = prepare(mesh);
        CHECK(mesh.triangles.size() == (stays ? 1 : 0));
        CHECK(mesh.positions.size() == (stays ? 3 : 0));
        CHECK(log.count(code::kGeometryRepaired) == (stays ? 1 : 2));
        CHECK_FALSE(log.has(Severity::Warning));
        for (const Vec3& normal : mesh.normals) CHECK(near(length(normal), 1.0F));
    }
}

TEST_CASE("values that are not finite are removed or zeroed, with a warning") {
    ir::Mesh mesh = square();
    mesh.positions[1].x = kNan;
    mesh.uv0[2].y = kInfinity;
    mesh.colors = {{1, kNan, 1, 1}, Vec4(kNan), Vec4(1), Vec4(1)};
    const Diagnostics log = prepare(mesh);
    CHECK(mesh.triangles == Array<Triangle>{{0, 1, 2}});
    CHECK(mesh.uv0 == Array<Vec2>{{0, 1}, {1, 0}, {0, 0}});
    CHECK(mesh.colors[0] == Vec4(1, 0, 1, 1));
    CHECK(log.has(Severity::Warning));
    CHECK(log.count(code::kGeometryRepaired) == 3);
    CHECK(log.count(code::kVerticesCompacted) == 1);
}

TEST_CASE("authored normals and tangents are mended") {
    ir::Mesh mesh = square();
    mesh.normals = {{0, 0, 1e-30F}, {0, 0, 0}, {kNan, 0, 0}, {0, 3, 4}};
    mesh.tangents = {{2, 0, 2, -3}, {0, 0, 1, 1}, {kNan, 0, 0, 1}, {1, 0, 0, 0}};
    const Diagnostics log = prepare(mesh);
    CHECK(mesh.normals == Array<Vec3>{kUp, kUp, kUp, {0, 0.6F, 0.8F}});
    CHECK(mesh.tangents == Array<Vec4>{{1, 0, 0, -1}, Vec4(0), Vec4(0), {1, 0, 0, 1}});
    CHECK(log.count(code::kNormalsGenerated) == 2);
    CHECK_FALSE(log.has(Severity::Warning));
}

TEST_CASE("smooth normals weigh faces by area, also across a seam") {
    // A face of area 2 towards +z meets one of area 1 towards +y.
    const ir::Mesh roof{.triangles = {{0, 1, 2}, {1, 0, 3}},
                        .positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 1}},
                        .shading = ir::Shading::Smooth};
    const Vec3 ridge = normalize(Vec3(0, 1, 2));
    ir::Mesh shared = roof;
    prepare(shared);
    CHECK(near(shared.normals[0], ridge));
    CHECK(shared.normals[2] == kUp);

    ir::Mesh creased = roof;
    ir::split_corners(creased);
    ir::Mesh seamed = creased;
    creased.colors.assign(6, Vec4(1));
    prepare(creased);
    CHECK(creased.normals[0] == kUp);

    seamed.uv0 = {{0, 0}, {1, 0}, {0, 1}, {2, 0}, {3, 0}, {2, 1}};
    prepare(seamed);
    CHECK(near(seamed.normals[0], ridge));
    CHECK(seamed.normals[4] == seamed.normals[0]);

    ir::Mesh back_to_back = roof;
    back_to_back.triangles = {{0, 1, 2}, {0, 2, 1}};
    prepare(back_to_back);
    CHECK(back_to_back.normals == Array<Vec3>{kUp, kUp, kUp});
}

TEST_CASE("a flat mesh gets normals only for its tangents") {
    ir::Mesh mesh = square();
    mesh.normals.clear();
    CHECK(prepare(mesh).entries().empty());
    CHECK(mesh.normals.empty());
    prepare(mesh, kTangents);
    CHECK(mesh.normals == square().normals);
    CHECK(mesh.tangents == Array<Vec4>(4, {1, 0, 0, 1}));
}

TEST_CASE("tangents follow u, and a mirror splits their vertices") {
    ir::Mesh mesh = square();
    mesh.uv1 = {{0, 1}, {1, 1}, {1, 0}, {1, 1}};
    ir::Mesh fixed = mesh;
    prepare(mesh, {.tangents = true, .tangent_uv_set = 1});
    CHECK(mesh.triangles == Array<Triangle>{{0, 1, 2}, {4, 5, 3}});
    CHECK(mesh.tangents ==
          Array<Vec4>{{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, -1}, {0, 1, 0, -1}, {0, 1, 0, -1}});

    fixed.bitangent_sign = 1;
    prepare(fixed, {.tangents = true, .tangent_uv_set = 1});
    CHECK(fixed.tangents.back() == Vec4(0, 1, 0, 1));
}

TEST_CASE("tangents are weighted by angle, across a seam in colour") {
    // At the origin, ∂p/∂u is +x over 90 degrees and (1, 1) over 45.
    ir::Mesh mesh{.triangles = {{0, 1, 2}, {3, 2, 4}},
                  .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-0.0F, 0, 0}, {-1, 1, 0}},
                  .normals = Array<Vec3>(5, kUp),
                  .uv0 = {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {-1, -2}},
                  .colors = {Vec4(1), Vec4(1), Vec4(1), Vec4(0), Vec4(1)}};
    prepare(mesh, kTangents);
    const Vec4 expected(normalize(Vec3(2, 0, 0) + normalize(Vec3(1, 1, 0))), 1);
    CHECK(near(mesh.tangents[0], expected));
    CHECK(near(mesh.tangents[3], expected));
}

TEST_CASE("a texture without area borrows its tangents, and a mesh without one is reported") {
    ir::Mesh mesh = square();
    mesh.uv0[3] = mesh.uv0[0];
    prepare(mesh, kTangents);
    CHECK(mesh.tangents == Array<Vec4>{{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}, Vec4(0)});

    mesh = square();
    mesh.uv0.clear();
    CHECK(prepare(mesh, kTangents).has(Severity::Warning));
    CHECK(mesh.tangents.empty());
}

TEST_CASE("a vertex with thousands of corners has one frame") {
    constexpr Index kSpokes = 3000;
    ir::Mesh mesh{.positions = {Vec3(0)}, .shading = ir::Shading::Smooth};
    for (Index i = 0; i < kSpokes; ++i) {
        const double angle = 2 * std::numbers::pi * i / kSpokes;
        mesh.positions.emplace_back(std::cos(angle), std::sin(angle), 0);
        mesh.triangles.emplace_back(0, 1 + i, 1 + (i + 1) % kSpokes);
    }
    for (const Vec3& position : mesh.positions) mesh.uv0.emplace_back(position.x, position.y);
    prepare(mesh, kTangents);
    CHECK(mesh.positions.size() == kSpokes + 1);
    CHECK(near(mesh.tangents[0], Vec4(1, 0, 0, -1)));
}

TEST_CASE("compaction keeps first occurrences in order, and tells the zeros apart") {
    ir::Mesh mesh = square();
    mesh.triangles = {{2, 3, 0}, {0, 1, 2}, {0, 1, 2}};
    ir::split_corners(mesh);
    mesh.normals[7].x = -0.0F;
    const ir::Mesh before = mesh;
    CHECK(prepare(mesh).count(code::kVerticesCompacted) == 4);
    CHECK(mesh.triangles == Array<Triangle>{{0, 1, 2}, {2, 3, 0}, {2, 4, 0}});
    CHECK(same_corners(mesh, before));
}

TEST_CASE("vertices whose hashes collide are merged only if they are equal") {
    // These two floats are the bits of the hash's first constant, which zero its product whatever z is.
    const Vec2 weak(std::bit_cast<float>(0xaa6c78a5U), std::bit_cast<float>(0x2d358dccU));
    ir::Mesh mesh{.triangles = {{0, 5, 6}, {1, 5, 6}, {2, 5, 6}, {3, 5, 6}, {4, 5, 6}},
                  .positions = {{weak, 1}, {weak, 2}, {weak, 3}, {weak, 2}, {weak, 1}, {1, 0, 0}, {0, 1, 0}},
                  .normals = Array<Vec3>(7, kUp)};
    const ir::Mesh before = mesh;
    prepare(mesh);
    CHECK(mesh.positions.size() == 5);
    CHECK(same_corners(mesh, before));
}

TEST_CASE("a large mesh comes out the same for any number of threads, and compacts again once it is split") {
    constexpr Index kCells = 320;
    const ir::Mesh source = waves(kCells);
    ir::Mesh serial = source;
    tbb::task_arena(1).execute([&] { prepare(serial, kTangents); });
    CHECK(serial.positions.size() == source.positions.size() + kCells + 1);

    ir::Mesh parallel = source;
    tbb::task_arena(3).execute([&] { prepare(parallel, kTangents); });
    CHECK(same_bytes(serial, parallel));

    ir::split_corners(parallel);
    prepare(parallel);
    CHECK(parallel.positions.size() == serial.positions.size());
    CHECK(same_corners(serial, parallel));
}

}  // namespace ludus
