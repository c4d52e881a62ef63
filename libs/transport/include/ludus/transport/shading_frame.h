#pragma once

// The frame that a BSDF works in: the interpolated normal, turned by a normal or bump map.

#include "ludus/transport/surface.h"

namespace ludus::transport {

/// A point that is being shaded.
struct ShadingPoint {
    TriangleReader triangle;
    PlacedTriangle placed;
    Vec2 barycentric;
    TexCoords coords;  ///< Only if the part is textured.

    ShadingPoint() = default;
    LUDUS_HD ShadingPoint(const SceneView& scene, const Hit& hit) { move_to(scene, hit); }

    LUDUS_HD void move_to(const SceneView& scene, const Hit& hit) {
        new (&triangle) TriangleReader(scene, hit.where);
        new (&placed) PlacedTriangle(triangle.placed());
        barycentric = hit.barycentric;
        if ((triangle.part().traits & trait::kTextured) != 0) coords = triangle.coords(barycentric);
    }

    [[nodiscard]] LUDUS_HD Inputs inputs() const { return {triangle.scene(), coords}; }
    template <class Value>
    [[nodiscard]] LUDUS_HD Value value(const Textured<Value>& input) const {
        return inputs()(input);
    }
    [[nodiscard]] LUDUS_HD Vec3 position() const { return placed.point(barycentric); }
};

/// How texture coordinates change along a triangle's two edges.
struct UvEdges {
    Vec2 first;
    Vec2 second;

    /// Twice the signed area in the image.
    [[nodiscard]] LUDUS_HD float area() const { return first.x * second.y - first.y * second.x; }
    /// The derivative of the position by u, times area().
    [[nodiscard]] LUDUS_HD Vec3 along_u(const PlacedTriangle& triangle) const {
        return triangle.edge1 * second.y - triangle.edge2 * first.y;
    }
};

LUDUS_HD inline UvEdges uv_edges(const ShadingPoint& point, unsigned uv_set) {
    const auto at = [&](const Vec2& corner) {
        const TexCoords coords = point.triangle.coords(corner);
        return uv_set == 0 ? coords.uv0 : coords.uv1;
    };
    return {at({1, 0}) - at({0, 0}), at({0, 1}) - at({0, 0})};
}

/// The vector in the triangle's plane that is the gradient of a value which grows by `rise` along the two edges.
LUDUS_HD inline Vec3 gradient(const PlacedTriangle& triangle, const Vec2& rise) {
    const Polar plane = to_polar(cross(triangle.edge1, triangle.edge2));
    if (plane.length == 0) return Vec3(0);
    return cross(triangle.edge2 * rise.x - triangle.edge1 * rise.y, plane.direction) / plane.length;
}

/// The frame of normal maps and anisotropy: x towards the right of the image and y towards its top.
/// It is left-handed where the image is mirrored.
LUDUS_HD inline Frame tangent_frame(const ShadingPoint& point, const Vec3& normal) {
    Vec4 tangent = point.triangle.tangent(point.barycentric);
    if (Vec3(tangent) == Vec3(0)) {
        const UvEdges uv = uv_edges(point, 0);
        const float sign = std::copysign(1.0F, uv.area());
        const Vec3 right = to_polar(uv.along_u(point.placed)).direction * sign;
        const Vec3 up = (point.placed.edge1 * uv.second.x - point.placed.edge2 * uv.first.x) * sign;
        tangent = {right, std::copysign(1.0F, dot(cross(normal, right), up))};
    }
    Frame frame = Frame::around(normal, Vec3(tangent));
    frame.y *= tangent.w;
    return frame;
}

LUDUS_HD inline Vec3 mapped_normal(const ShadingPoint& point, const Frame& tangents, const NormalMap& map) {
    if (map.texture == kNone) return tangents.z;
    const Vec3 local = evaluate_texture(point.triangle.scene(), map.texture, point.coords) * 2.0F - 1.0F;
    return normalize_or(tangents.to_world({Vec2(local) * map.scale, local.z}), tangents.z);
}

/// The normal leans against the height's gradient (Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010).
/// Where a mesh has tangents, v is taken to run along the bitangent at the pace of u, as pbrt has it on smooth meshes.
LUDUS_HD inline Vec3 bumped_normal(const ShadingPoint& point, const Frame& tangents, const ScalarInput& bump) {
    constexpr float kStep = 5e-4F;  // pbrt's difference in u and v.
    const SceneView& scene = point.triangle.scene();
    const TexCoords& coords = point.coords;
    const auto height = [&](const Vec2& shift) {
        return Inputs{scene, {coords.uv0 + shift, coords.uv1 + shift}}(bump);
    };
    const Vec2 slope = (Vec2(height({kStep, 0}), height({0, kStep})) - height({0, 0})) / kStep;
    const UvEdges uv = uv_edges(point, scene.textures[bump.texture + 1 - scene.textures[bump.texture].length].uv_set);
    const Vec3& normal = tangents.z;
    if (point.triangle.part().tangents != 0) {
        const float pace = std::abs(uv.area()) / (to_polar(uv.along_u(point.placed)).length + 1e-30F);
        return normalize_or(tangents.to_world({-slope.x * pace, slope.y * pace, 1}), normal);
    }
    const Vec3 uphill = gradient(point.placed, {dot(slope, uv.first), dot(slope, uv.second)});
    return normalize_or(normal * (1 + dot(uphill, normal)) - uphill, normal);
}

/// The frame's z is on the side of the triangle's front.
LUDUS_HD inline Frame shading_frame(const ShadingPoint& point, const MaterialData& material) {
    const Vec3 smooth = point.triangle.shading_normal(point.barycentric, point.placed.normal);
    if ((material.traits & trait::kOriented) == 0) return Frame::around(smooth);
    const Frame tangents = tangent_frame(point, smooth);
    const Material& source = material.source;
    const bool bumped = source.normal_map.texture == kNone && source.bump.texture != kNone;
    Vec3 normal =
        bumped ? bumped_normal(point, tangents, source.bump) : mapped_normal(point, tangents, source.normal_map);
    if (dot(normal, point.placed.normal) < 0) normal = -normal;
    Frame frame = Frame::around(normal, tangents.x);
    if (dot(frame.y, tangents.y) < 0) frame.y = -frame.y;
    return frame;
}

}  // namespace ludus::transport
