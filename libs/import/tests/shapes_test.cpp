#include "shapes/shapes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "ludus/core/result.h"
#include "shapes/polygon.h"

namespace ludus {
namespace {

using Catch::Approx;
using shapes::Curve;
constexpr double kPi = std::numbers::pi;

DVec3 area_vector(std::span<const Vec3> points, const Triangle& triangle) {
    const DVec3 origin = points[triangle.x];
    return cross(DVec3(points[triangle.y]) - origin, DVec3(points[triangle.z]) - origin) / 2.0;
}

double area(const ir::Mesh& mesh) {
    double sum = 0;
    for (const Triangle& triangle : mesh.triangles) sum += length(area_vector(mesh.positions, triangle));
    return sum;
}

// Every triangle has an area, and its front on the side of its unit normals.
bool faces_its_normals(const ir::Mesh& mesh) {
    return std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
        return std::ranges::all_of(std::array{triangle.x, triangle.y, triangle.z}, [&](Index vertex) {
            const DVec3 normal = mesh.normals[vertex];
            return dot(normal, area_vector(mesh.positions, triangle)) > 0 && std::abs(length(normal) - 1) < 1e-6;
        });
    });
}

// How many edges, told apart by position, lack one that runs the other way.
std::size_t open_edges(const ir::Mesh& mesh) {
    std::map<std::array<float, 6>, int> balance;
    for (const Triangle& triangle : mesh.triangles) {
        for (int k = 0; k < 3; ++k) {
            const Vec3 a = mesh.positions[triangle[k]];
            const Vec3 b = mesh.positions[triangle[(k + 1) % 3]];
            ++balance[{a.x, a.y, a.z, b.x, b.y, b.z}];
            --balance[{b.x, b.y, b.z, a.x, a.y, a.z}];
        }
    }
    return static_cast<std::size_t>(std::ranges::count_if(balance, [](const auto& edge) { return edge.second > 0; }));
}

std::vector<Triangle> triangulate(std::span<const Vec3> corners) {
    std::vector<Triangle> triangles(corners.size() - 2, Triangle(kNone));
    triangulate_polygon(corners, triangles);
    return triangles;
}

// Triangles that cover a polygon once have its area without counting any as negative.
void check_cover(const std::vector<Vec2>& outline) {
    double expected = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::dvec2 a = outline[i];
        const glm::dvec2 b = outline[(i + 1) % outline.size()];
        expected += (a.x * b.y - a.y * b.x) / 2;
    }
    for (int plane = 0; plane < 6; ++plane) {
        ir::Mesh mesh;
        for (const Vec2& point : outline) {
            Vec3 position(5);
            position[plane % 3] = point.x;
            position[(plane + 1 + plane / 3) % 3] = point.y;
            mesh.positions.push_back(position);
        }
        for (const Triangle& triangle : triangulate(mesh.positions)) mesh.triangles.push_back(triangle);
        CHECK(area(mesh) == Approx(std::abs(expected)).epsilon(1e-9));
    }
}

Code refusal(const auto& work) {
    const auto result = guarded(work);
    return result ? Code{} : result.error().code;
}

ir::Mesh curve_mesh(const Curve& curve) {
    ir::Mesh mesh;
    shapes::append_curve(curve, mesh);
    return mesh;
}

}  // namespace

TEST_CASE("a convex polygon becomes the fan from its first corner") {
    const std::vector<Vec3> corners{{0, 0, 0}, {2, 0, 0.1F}, {3, 1, 0}, {2, 2, -0.1F}, {0, 2, 0}};
    CHECK(triangulate(corners) == std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}});
}

TEST_CASE("concave polygons are covered once, from whichever corner they start") {
    std::vector<std::vector<Vec2>> outlines{
        {{0, 0}, {2, 1}, {4, 0}, {2, 4}},
        {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
        // A keyhole, two of them, and a hole that touches the outline.
        {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}},
        {{0, 0},
         {7, 0},
         {7, 3},
         {6, 2},
         {6, 1},
         {4, 1},
         {4, 2},
         {6, 2},
         {7, 3},
         {0, 3},
         {0, 0},
         {1, 1},
         {1, 2},
         {3, 2},
         {3, 1},
         {1, 1}},
        {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 3}, {3, 1}},
        // Repeated corners, a spike each way, and two lobes that meet at a point.
        {{0, 0}, {0, 0}, {2, 1}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {0, 0}},
        {{0, 0}, {4, 0}, {6, 0}, {4, 0}, {4, 4}, {2, 4}, {2, 1}, {2, 4}, {0, 4}},
        {{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {2, 4}, {2, 2}, {0, 2}},
    };
    for (std::vector<Vec2>& outline : outlines) {
        for (std::size_t start = 0; start < outline.size(); ++start) {
            CAPTURE(&outline - outlines.data(), start);
            check_cover(outline);
            std::ranges::rotate(outline, outline.begin() + 1);
        }
    }
}

TEST_CASE("corners along a straight edge are all used by triangles with an area") {
    const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0},
                                    {3, 1, 0}, {3, 2, 0}, {0, 2, 0}, {0, 1, 0}};
    for (const Triangle& triangle : triangulate(corners)) CHECK(area_vector(corners, triangle).z > 0);
}

TEST_CASE("random stars are covered, and random tangles give their count of triangles") {
    std::mt19937 random(1);
    for (const unsigned count : {5U, 9U, 33U, 200U, 3000U}) {
        std::vector<Vec2> star;
        std::vector<Vec3> tangle;
        for (unsigned i = 0; i < count; ++i) {
            const double angle = 2 * kPi * i / count;
            star.emplace_back(glm::dvec2(std::cos(angle), std::sin(angle)) * static_cast<double>(1 + random() % 9));
            tangle.emplace_back(random() % 9, random() % 9, random() % 2);
        }
        check_cover(star);
        CHECK(std::ranges::all_of(triangulate(tangle),
                                  [&](const Triangle& t) { return std::max({t.x, t.y, t.z}) < count; }));
    }
}

TEST_CASE("quadrics have their areas, and face their normals") {
    const std::vector<std::pair<ir::Mesh, double>> cases{
        {shapes::tessellate(shapes::Sphere{}), 4 * kPi},
        {shapes::tessellate(shapes::Sphere{0.5F, 1, 90}), kPi / 4},
        {shapes::tessellate(shapes::Sphere{-0.25F, 0.5F}), 1.5 * kPi},
        {shapes::tessellate(shapes::Disk{}), kPi},
        {shapes::tessellate(shapes::Disk{0.5F, 180}), 0.375 * kPi},
        {shapes::tessellate(shapes::Cylinder{270}), 1.5 * kPi},
    };
    for (const auto& [mesh, expected] : cases) {
        CHECK(area(mesh) == Approx(expected).epsilon(1.1e-3));
        CHECK(faces_its_normals(mesh));
    }
    CHECK(open_edges(cases[0].first) == 0);
    CHECK(cases[0].first.shape.kind == ShapeKind::Sphere);
    CHECK(cases[1].first.shape.kind == ShapeKind::None);
    CHECK(cases[3].first.shape.kind == ShapeKind::Disk);
    CHECK(cases[4].first.shape.kind == ShapeKind::None);
    CHECK(refusal([] { return shapes::tessellate(shapes::Sphere{1, 1}); }) == code::kMalformedInput);
    CHECK(refusal([] { return shapes::tessellate(shapes::Disk{1}); }) == code::kMalformedInput);
    CHECK(refusal([] { return shapes::tessellate(shapes::Cylinder{0}); }) == code::kMalformedInput);
}

TEST_CASE("a sphere's vertices lie where their texture coordinates say") {
    const ir::Mesh mesh = shapes::tessellate(shapes::Sphere{});
    double worst = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const double phi = 2 * kPi * mesh.uv0[i].x;
        const double theta = kPi * mesh.uv0[i].y;
        const DVec3 expected(std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta));
        worst =
            std::max({worst, distance(DVec3(mesh.positions[i]), expected), distance(DVec3(mesh.normals[i]), expected)});
    }
    CHECK(worst < 1e-6);
}

TEST_CASE("a bilinear patch is as fine as its twist needs") {
    ir::Mesh vertices{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    const std::vector<std::uint32_t> patch{0, 1, 2, 3};
    const ir::Mesh flat = shapes::tessellate_bilinear(vertices, patch);
    CHECK(flat.triangles.size() == 2);
    CHECK(flat.normals[0] == Vec3(0, 0, 1));
    CHECK(flat.uv0[1] == Vec2(1, 1));

    vertices.positions[3].z = 1;
    vertices.normals.assign(4, {0, 0, -1});
    const ir::Mesh saddle = shapes::tessellate_bilinear(vertices, patch);
    CHECK(area(saddle) == Approx(1.280789).epsilon(1e-3));  // The integral of sqrt(1 + x² + y²).
    CHECK(faces_its_normals(saddle));
    CHECK(refusal([&] { return shapes::tessellate_bilinear(vertices, std::array{0U, 1U, 2U, 4U}); }) ==
          code::kMalformedInput);
}

TEST_CASE("Loop subdivision reaches the limit surface") {
    const ir::Mesh tetrahedron{.triangles = {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}},
                               .positions = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
    for (const int levels : {0, 1, 3}) {
        const ir::Mesh mesh = shapes::subdivide_loop(tetrahedron, levels);
        CHECK(mesh.triangles.size() == 4U << (2U * static_cast<unsigned>(levels)));
        CHECK(distance(mesh.positions[0], Vec3(0.2F)) < 1e-6F);
        CHECK(distance(mesh.normals[0], -normalize(Vec3(1))) < 1e-5F);
        CHECK(open_edges(mesh) == 0);
        CHECK(faces_its_normals(mesh));
    }
    CHECK(refusal([&] { return shapes::subdivide_loop(tetrahedron, 1000); }) == code::kLimitExceeded);
}

TEST_CASE("Loop subdivision keeps boundaries, and sheets that share an edge stay joined") {
    ir::Mesh cage{.triangles = {{0, 1, 2}}, .positions = {{0, 0, 0}, {5, 0, 0}, {0, 5, 0}, {0, -5, 0}, {0, 0, 5}}};
    CHECK(distance(shapes::subdivide_loop(cage, 0).positions[0], Vec3(1, 1, 0)) < 1e-6F);
    CHECK(open_edges(shapes::subdivide_loop(cage, 2)) == 12);
    CHECK(faces_its_normals(shapes::subdivide_loop(cage, 2)));

    cage.triangles = {{0, 1, 2}, {1, 0, 3}, {0, 1, 4}, {2, 2, 3}};
    const ir::Mesh fins = shapes::subdivide_loop(cage, 2);
    CHECK(fins.triangles.size() == 48);
    CHECK(fins.positions[1] == Vec3(5, 0, 0));
    CHECK(open_edges(fins) == 28);
}

TEST_CASE("curves have their widths") {
    const std::vector<Vec3> line{{0, 0, 0}, {10, 0, 0}, {20, 0, 0}, {30, 0, 0}};
    const std::vector<Vec3> up{{0, 0, 1}, {0, 0, 2}};
    const ir::Mesh hair = curve_mesh({.points = line, .start_width = 0.1F, .end_width = 0.1F});
    CHECK(hair.triangles.size() == 6);
    CHECK(area(hair) == Approx(kPi * 3));
    CHECK(faces_its_normals(hair));

    const ir::Mesh spike =
        curve_mesh({.kind = Curve::Kind::Cylinder, .points = line, .start_width = 4, .end_width = 0});
    CHECK(spike.triangles.size() == 15);
    CHECK(faces_its_normals(spike));

    const ir::Mesh ribbon =
        curve_mesh({.kind = Curve::Kind::Ribbon, .basis = Curve::Basis::BSpline, .points = line, .normals = up});
    CHECK(ribbon.positions == Array<Vec3>{{10, -0.5F, 0}, {10, 0.5F, 0}, {20, -0.5F, 0}, {20, 0.5F, 0}});
    CHECK(faces_its_normals(ribbon));

    // The parabola y = x² from −1 to 1.
    const std::vector<Vec3> parabola{{-1, 1, 0}, {0, -1, 0}, {1, 1, 0}};
    const ir::Mesh bent = curve_mesh({.degree = 2, .points = parabola, .start_width = 0.01F, .end_width = 0.01F});
    CHECK(area(bent) == Approx(kPi * 0.01 * 2.957886).epsilon(0.01));
    CHECK(faces_its_normals(bent));

    CHECK(refusal([&] { return curve_mesh({.degree = 2, .points = line}); }) == code::kMalformedInput);
    CHECK(refusal([&] { return curve_mesh({.kind = Curve::Kind::Ribbon, .points = line}); }) == code::kMalformedInput);
}

}  // namespace ludus
