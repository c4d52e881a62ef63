// Spheres, disks and cylinders, each a profile revolved about the z axis.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "shapes/shapes.h"
#include "shapes/surface.h"

namespace ludus::shapes {
namespace {

// Steps of h radians take about h²/4 from a sphere's area and at most that from its radius: 0.1%.
constexpr double kStepsPerTurn = 96;
// However short an arc, its chords must follow it closely for its own size.
constexpr double kLeastSteps = 4;
// A disk's (u, v) are polar. These rings keep a texture within 0.4% of the radius from its place.
constexpr double kDiskRings = 4;
constexpr double kTurn = 2 * std::numbers::pi;

// A point of a profile, as its distance from the axis and its height.
struct ProfilePoint {
    glm::dvec2 position;
    glm::dvec2 normal;
};

Index steps_for(double turns) { return static_cast<Index>(std::max(std::ceil(turns * kStepsPerTurn), kLeastSteps)); }

bool is_positive(float value) { return std::isfinite(value) && value > 0; }

// Revolves `profile`, a function of v. A pole has a vertex for each cell that meets it, in the middle of the cell's u.
template <class Profile>
ir::Mesh revolve(float phi_max, Index rows, const Profile& profile) {
    require(phi_max > 0, "the shape's phimax must be above 0");
    const double turns = std::min(phi_max, 360.0F) / 360.0;
    const Index columns = steps_for(turns);
    std::vector<glm::dvec2> directions(columns + 1);
    for (Index i = 0; i <= columns; ++i) {
        const double phi = kTurn * turns * i / columns;
        directions[i] = {std::cos(phi), std::sin(phi)};
    }
    if (turns == 1) directions.back() = directions.front();

    ir::Mesh mesh;
    Index below = 0;
    for (Index row = 0; row <= rows; ++row) {
        const double v = static_cast<double>(row) / rows;
        const ProfilePoint point = profile(v);
        const bool is_pole = point.position.x == 0;
        const Index first = vertex_count(mesh);
        for (Index i = 0; i < (is_pole ? columns : columns + 1); ++i) {
            // Adding 0 turns −0 into 0, so that the copies of a pole have equal bits.
            add_vertex(mesh, DVec3(directions[i] * point.position.x + 0.0, point.position.y),
                       DVec3(directions[i] * point.normal.x + 0.0, point.normal.y),
                       {(i + (is_pole ? 0.5 : 0)) / columns, v});
        }
        const Index below_step = first - below == columns ? 0 : 1;
        for (Index i = 0; i < columns && row > 0; ++i) {
            add_cell(mesh, below + i, below + i + below_step, first + i, first + i + (is_pole ? 0 : 1));
        }
        below = first;
    }
    return mesh;
}

}  // namespace

ir::Mesh tessellate(const Sphere& sphere) {
    require(is_positive(sphere.radius), "the sphere's radius must be above 0");
    const double radius = sphere.radius;
    const double bottom = std::clamp(std::min(sphere.z_min, sphere.z_max) / radius, -1.0, 1.0);
    const double top = std::clamp(std::max(sphere.z_min, sphere.z_max) / radius, -1.0, 1.0);
    require(bottom < top, "the sphere's zmin and zmax leave nothing of it");
    const double from = std::acos(bottom);
    const double to = std::acos(top);
    ir::Mesh mesh = revolve(sphere.phi_max, steps_for((from - to) / kTurn), [&](double v) {
        const double theta = std::lerp(from, to, v);
        const glm::dvec2 normal(theta == std::numbers::pi ? 0 : std::sin(theta), std::cos(theta));
        return ProfilePoint{normal * radius, normal};
    });
    if (bottom == -1 && top == 1 && sphere.phi_max >= 360)
        mesh.shape = {.kind = ShapeKind::Sphere, .radius = sphere.radius};
    return mesh;
}

ir::Mesh tessellate(const Disk& disk) {
    require(is_positive(disk.radius), "the disk's radius must be above 0");
    require(disk.inner_radius >= 0 && disk.inner_radius < disk.radius,
            "the disk's innerradius must be from 0 to below its radius");
    require(std::isfinite(disk.height), "the disk's height must be finite");
    const auto rings = static_cast<Index>(std::ceil(kDiskRings * (disk.radius - disk.inner_radius) / disk.radius));
    ir::Mesh mesh = revolve(disk.phi_max, rings, [&](double v) {
        return ProfilePoint{{std::lerp(disk.radius, disk.inner_radius, v), disk.height}, {0, 1}};
    });
    if (disk.inner_radius == 0 && disk.phi_max >= 360) {
        mesh.shape = {.kind = ShapeKind::Disk, .centre = {0, 0, disk.height}, .radius = disk.radius};
    }
    return mesh;
}

ir::Mesh tessellate(const Cylinder& cylinder) {
    require(is_positive(cylinder.radius), "the cylinder's radius must be above 0");
    require(is_positive(std::abs(cylinder.z_max - cylinder.z_min)), "the cylinder's zmin and zmax must differ");
    const float bottom = std::min(cylinder.z_min, cylinder.z_max);
    const float top = std::max(cylinder.z_min, cylinder.z_max);
    return revolve(cylinder.phi_max, 1,
                   [&](double v) { return ProfilePoint{{cylinder.radius, std::lerp(bottom, top, v)}, {1, 0}}; });
}

}  // namespace ludus::shapes
