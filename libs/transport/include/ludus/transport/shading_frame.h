#pragma once

// The frame that a BSDF works in: the interpolated normal, turned by a normal or bump map.

#include "ludus/transport/surface.h"

namespace ludus::transport {

/// A point that is being shaded.
struct ShadingPoint {
    const TriangleReader& triangle;
    const PlacedTriangle& placed;
    Vec2 barycentric;
    Inputs inputs;
};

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
        const Vec2 origin = point.triangle.coords({0, 0}).uv0;
        const Vec2 a = point.triangle.coords({1, 0}).uv0 - origin;
        const Vec2 b = point.triangle.coords({0, 1}).uv0 - origin;
        const float sign = std::copysign(1.0F, a.x * b.y - a.y * b.x);
        const Vec3 right = to_polar(point.placed.edge1 * b.y - point.placed.edge2 * a.y).direction * sign;
        const Vec3 up = (point.placed.edge1 * b.x - point.placed.edge2 * a.x) * sign;
        tangent = {right, std::copysign(1.0F, dot(cross(normal, right), up))};
    }
    Frame frame = Frame::around(normal, Vec3(tangent));
    frame.y *= tangent.w;
    return frame;
}

LUDUS_HD inline Vec3 mapped_normal(const ShadingPoint& point, const Frame& tangents, const NormalMap& map) {
    if (map.texture == kNone) return tangents.z;
    const Vec3 local = evaluate_texture(point.inputs.scene, map.texture, point.inputs.coords) * 2.0F - 1.0F;
    return normalize_or(tangents.to_world({Vec2(local) * map.scale, local.z}), tangents.z);
}

/// Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010: the normal leans against the height's gradient.
LUDUS_HD inline Vec3 bumped_normal(const ShadingPoint& point, const Vec3& normal, const ScalarInput& bump) {
    constexpr float kStep = 5e-4F;  // pbrt's difference in u and v.
    const TexCoords& coords = point.inputs.coords;
    const auto height = [&](const Vec2& shift) {
        return Inputs{point.inputs.scene, {coords.uv0 + shift, coords.uv1 + shift}}(bump);
    };
    const Vec2 slope = (Vec2(height({kStep, 0}), height({0, kStep})) - height({0, 0})) / kStep;
    const Vec2 origin = point.triangle.coords({0, 0}).uv0;
    const Vec2 rise(dot(slope, point.triangle.coords({1, 0}).uv0 - origin),
                    dot(slope, point.triangle.coords({0, 1}).uv0 - origin));
    const Vec3 uphill = gradient(point.placed, rise);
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
        bumped ? bumped_normal(point, smooth, source.bump) : mapped_normal(point, tangents, source.normal_map);
    if (dot(normal, point.placed.normal) < 0) normal = -normal;
    Frame frame = Frame::around(normal, tangents.x);
    if (dot(frame.y, tangents.y) < 0) frame.y = -frame.y;
    return frame;
}

}  // namespace ludus::transport
