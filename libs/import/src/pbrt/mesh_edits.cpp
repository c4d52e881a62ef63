#include "pbrt/mesh_edits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>

#include "ludus/core/parallel.h"

namespace ludus::pbrt {
namespace {

constexpr std::size_t kTrianglesPerTask = 1 << 16;

// Without texture coordinates, pbrt's tangent is the edge between the first two corners, so that edge stays first.
void turn_over(Triangle& triangle) { std::swap(triangle.x, triangle.y); }

void add_implicit_uv(ir::Mesh& mesh) {
    // pbrt's (0, 0), (1, 0) and (1, 1), from the top left.
    constexpr std::array<Vec2, 3> kCorners{Vec2(0, 1), Vec2(1, 1), Vec2(1, 0)};
    ir::split_corners(mesh);
    mesh.uv0.resize(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.uv0.size(); ++i) mesh.uv0[i] = kCorners[i % 3];
}

Vec2 project(const TextureProjection& projection, const Vec3& position) {
    using std::numbers::pi;
    const DVec3 p = transform_point(projection.from_world, position);
    if (projection.kind == TextureProjection::Kind::Planar) return {p.x, 1 - p.y};
    const double turns = std::atan2(p.y, p.x) / (2 * pi);
    if (projection.kind == TextureProjection::Kind::Cylindrical) return {0.5 + turns, 1 - p.z};
    return {std::atan2(std::hypot(p.x, p.y), p.z) / pi, 1 - glm::fract(turns)};
}

void add_projected_uv(const TextureProjection& projection, ir::Mesh& mesh) {
    const bool has_seam = projection.kind != TextureProjection::Kind::Planar;
    if (has_seam) ir::split_corners(mesh);
    mesh.uv1.resize(mesh.positions.size());
    std::ranges::transform(mesh.positions, mesh.uv1.begin(), [&](const Vec3& p) { return project(projection, p); });
    // A triangle that crosses the seam takes the short way round.
    const int around = projection.kind == TextureProjection::Kind::Spherical ? 1 : 0;
    for (std::size_t i = 0; has_seam && i < mesh.uv1.size(); ++i) {
        mesh.uv1[i][around] += std::round(mesh.uv1[i - i % 3][around] - mesh.uv1[i][around]);
    }
}

/// Points to the triangle's front, and is as long as its area.
DVec3 area_vector(const ir::Mesh& mesh, const Triangle& triangle) {
    const DVec3 corner = mesh.positions[triangle.x];
    return cross(DVec3(mesh.positions[triangle.y]) - corner, DVec3(mesh.positions[triangle.z]) - corner) / 2.0;
}

// In pbrt the front of a triangle is the side that its normals point to, whatever its winding.
void wind_towards_normals(ir::Mesh& mesh) {
    parallel_ranges(mesh.triangles.size(), kTrianglesPerTask, [&](std::size_t begin, std::size_t end) {
        for (Triangle& t : std::span(mesh.triangles).subspan(begin, end - begin)) {
            const DVec3 normal = mesh.normals[t.x] + mesh.normals[t.y] + mesh.normals[t.z];
            if (dot(area_vector(mesh, t), normal) < 0) turn_over(t);
        }
    });
}

void reverse_orientation(ir::Mesh& mesh) {
    std::ranges::for_each(mesh.triangles, turn_over);
    for (Vec3& normal : mesh.normals) normal = -normal;
    mesh.shape.normal = -mesh.shape.normal;
    if (mesh.shape.kind != ShapeKind::Disk) mesh.shape = {};
}

}  // namespace

void apply_edits(const MeshEdits& edits, ir::Mesh& mesh) {
    if (edits.needs_uv && mesh.uv0.empty()) add_implicit_uv(mesh);
    if (edits.projection) add_projected_uv(*edits.projection, mesh);
    if (!mesh.normals.empty()) wind_towards_normals(mesh);
    if (edits.is_reversed) reverse_orientation(mesh);
    mesh.bitangent_sign = edits.bitangent_sign;
    for (Vec4& tangent : mesh.tangents) tangent.w = edits.bitangent_sign;
    if (!edits.bake) return;
    ir::transform_mesh(mesh, *edits.bake);
    if (mirrors(*edits.bake)) {
        for (Triangle& t : mesh.triangles) t = {t.z, t.x, t.y};  // Brings the first edge back; see turn_over().
    }
}

double surface_area(const ir::Mesh& mesh, const Affine& transform) {
    const DMat3 for_normals = normal_matrix(transform);
    double sum = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const double area = length(for_normals * area_vector(mesh, triangle));
        if (std::isfinite(area)) sum += area;
    }
    return sum;
}

std::vector<AreaClass> classify_by_area(const ir::Mesh& mesh, const Affine& transform) {
    constexpr double kClassesPerFactorOfE = 100;
    const DMat3 for_normals = normal_matrix(transform);
    std::map<double, AreaClass> by_size;
    for (Index i = 0; i < mesh.triangles.size(); ++i) {
        const double area = length(for_normals * area_vector(mesh, mesh.triangles[i]));
        if (!std::isnormal(area)) continue;
        AreaClass& own = by_size[std::round(std::log(area) * kClassesPerFactorOfE)];
        own.triangles.push_back(i);
        own.area += area;
    }
    std::vector<AreaClass> classes;
    classes.reserve(by_size.size());
    for (auto& [size, own] : by_size) classes.push_back(std::move(own));
    return classes;
}

}  // namespace ludus::pbrt
