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
    const double bottom = sphere.z_min;
    const double top = sphere.z_max;
    require(bottom < top, "the sphere's zmin and zmax leave nothing of it");
    const double from = std::acos(bottom);
    const double to = std::acos(top);
    ir::Mesh mesh = revolve(sphere.phi_max, steps_for((from - to) / kTurn), [&](double v) {
        const double theta = std::lerp(from, to, v);
        const glm::dvec2 normal(theta == std::numbers::pi ? 0 : std::sin(theta), std::cos(theta));
        return ProfilePoint{normal, normal};
    });
    if (bottom == -1 && top == 1 && sphere.phi_max >= 360) mesh.shape = {.kind = ShapeKind::Sphere, .radius = 1};
    return mesh;
}

ir::Mesh tessellate(const Disk& disk) {
    require(disk.inner_radius >= 0 && disk.inner_radius < 1,
            "the disk's innerradius must be from 0 to below its radius");
    const auto rings = static_cast<Index>(std::ceil(kDiskRings * (1 - disk.inner_radius)));
    ir::Mesh mesh = revolve(disk.phi_max, rings,
                            [&](double v) { return ProfilePoint{{std::lerp(1.0, disk.inner_radius, v), 0}, {0, 1}}; });
    if (disk.inner_radius == 0 && disk.phi_max >= 360) mesh.shape = {.kind = ShapeKind::Disk, .radius = 1};
    return mesh;
}

ir::Mesh tessellate(const Cylinder& cylinder) {
    return revolve(cylinder.phi_max, 1, [](double v) { return ProfilePoint{{1, v}, {1, 0}}; });
}

}  // namespace ludus::shapes
