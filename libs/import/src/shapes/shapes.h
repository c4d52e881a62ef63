#pragma once

// pbrt's curved shapes as triangles, in pbrt's object space, with exact normals, with fronts on the side that pbrt's
// normal points to, and with pbrt's (u, v) turned to a top-left origin: (u, 1 − v). Angles are in degrees.
// Each throws a Failure without a location for parameters that make no shape or pass a limit.

#include <span>
#include <vector>

#include "ludus/import/scene_ir.h"

namespace ludus::shapes {

/// The quadrics have a radius of 1, so that all sizes share a mesh.
struct Sphere {
    float z_min = -1;
    float z_max = 1;
    float phi_max = 360;
};

struct Disk {
    float inner_radius = 0;
    float phi_max = 360;
};

/// From z = 0 to z = 1.
struct Cylinder {
    float phi_max = 360;
};

/// A whole sphere or disk also gets its AnalyticShape.
[[nodiscard]] ir::Mesh tessellate(const Sphere& sphere);
[[nodiscard]] ir::Mesh tessellate(const Disk& disk);
[[nodiscard]] ir::Mesh tessellate(const Cylinder& cylinder);

/// Four indices a patch, for its corners (0, 0), (1, 0), (0, 1) and (1, 1). `vertices` has no triangles, and may have
/// normals and uv0. A flat parallelogram becomes two triangles, and a twisted patch as many as it needs.
[[nodiscard]] ir::Mesh tessellate_bilinear(const ir::Mesh& vertices, std::span<const std::uint32_t> patches);

/// Loop subdivision of a mesh's positions and triangles, moved to the limit surface, with its normals.
/// As in pbrt, the front is the side from which the cage winds clockwise.
[[nodiscard]] ir::Mesh subdivide_loop(const ir::Mesh& cage, int levels);

struct Curve {
    enum class Kind : std::uint8_t { Flat, Cylinder, Ribbon };
    enum class Basis : std::uint8_t { Bezier, BSpline };

    Kind kind = Kind::Flat;
    Basis basis = Basis::Bezier;
    int degree = 3;
    std::span<const Vec3> points;
    std::span<const Vec3> normals;  ///< A ribbon's, one for each end of a segment.
    float start_width = 1;
    float end_width = 1;
};

/// Adds a curve to `mesh`, which may hold others: a ribbon as a strip, and the kinds that face every ray as a tube.
void append_curve(const Curve& curve, ir::Mesh& mesh);

}  // namespace ludus::shapes
