#pragma once

// A Placement puts an Object in the world. An Object is a run of Parts, and a Part gives a Mesh a Material.

#include <span>

#include "ludus/core/math.h"
#include "ludus/scene/reference.h"

namespace ludus {

enum class ShapeKind : std::uint32_t { None, Sphere, Disk };

/// The whole sphere or disk that a mesh approximates, in the mesh's space, for sampling it as a light.
struct AnalyticShape {
    ShapeKind kind = ShapeKind::None;
    Vec3 centre{0};
    Vec3 normal{0, 0, 1};  ///< A disk's front. A sphere's front is its outside.
    float radius = 0;
};

/// A mesh as the bundle stores it. MeshView describes the arrays.
struct MeshInfo {
    StringRef name;
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;
    DataOffset triangles = 0;
    DataOffset positions = 0;
    DataOffset normals = 0;
    DataOffset tangents = 0;
    DataOffset uv0 = 0;
    DataOffset uv1 = 0;
    DataOffset colors = 0;
    Bounds bounds;
    AnalyticShape shape;
};

/// A mesh's arrays. Each attribute is empty or has one value for each position.
struct MeshView {
    std::span<const Triangle> triangles;
    std::span<const Vec3> positions;
    std::span<const Vec3> normals;   ///< Of unit length. Without them the mesh is shaded flat.
    std::span<const Vec4> tangents;  ///< As in glTF: the bitangent is w · normal × tangent. All zero if there is none.
    std::span<const Vec2> uv0;
    std::span<const Vec2> uv1;
    std::span<const Vec4> colors;  ///< Linear RGBA.
};

struct Part {
    Index mesh = kNone;
    Index material = kNone;
    /// The media behind and before the front face. A ray keeps its medium through a part where the two are equal.
    Index inside = kNone;
    Index outside = kNone;
};

struct Object {
    StringRef name;
    Index first_part = 0;
    std::uint32_t part_count = 0;
};

/// As in glTF, a transform that mirrors keeps a solid's fronts outside: they then wind clockwise in the world.
struct Placement {
    Affine to_world{1};
    Index object = kNone;
    Index node = kNone;  ///< The node that it came from, if any. One node may have many placements.
};

/// The source's hierarchy. Placements, lights and cameras are in world space already, and only name their node.
struct Node {
    Affine to_parent{1};
    StringRef name;
    StringRef extras;      ///< The source's own data, as JSON.
    Index parent = kNone;  ///< Comes before its children.
    std::uint32_t reserved = 0;
};

}  // namespace ludus
