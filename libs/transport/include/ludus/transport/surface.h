#pragma once

// The geometry at a point of a triangle.

#include "ludus/transport/ray.h"
#include "ludus/transport/sampler.h"
#include "ludus/transport/texture.h"

namespace ludus::transport {

template <class Value>
LUDUS_HD inline Value interpolate(const Value* values, const Triangle& corners, const Vec2& barycentric) {
    const Value first = values[corners.x];
    return first + (values[corners.y] - first) * barycentric.x + (values[corners.z] - first) * barycentric.y;
}

/// A triangle in render space.
struct PlacedTriangle {
    Vec3 corner;
    Vec3 edge1;
    Vec3 edge2;
    Vec3 normal;  ///< Its front.
    float area;
    float clearance;  ///< How far from its plane a ray must start to be sure of missing it.

    [[nodiscard]] LUDUS_HD Vec3 point(const Vec2& barycentric) const {
        return corner + (edge1 * barycentric.x + edge2 * barycentric.y);
    }
};

/// Reads one triangle's vertices.
class TriangleReader {
public:
    TriangleReader() = default;
    LUDUS_HD TriangleReader(const SceneView& scene, const TriangleRef& where)
        : scene_(&scene),
          instance_(&scene.instances[where.instance]),
          part_(&scene.parts[where.part]),
          corners_(scene.array<Triangle>(part_->triangles)[where.triangle]) {}

    [[nodiscard]] LUDUS_HD const SceneView& scene() const { return *scene_; }
    [[nodiscard]] LUDUS_HD const PartData& part() const { return *part_; }

    [[nodiscard]] LUDUS_HD PlacedTriangle placed() const {
        const Vec3* positions = scene_->array<Vec3>(part_->positions);
        const Vec3 a = apply(instance_->to_world, positions[corners_.x]);
        const Vec3 edge1 = apply(instance_->to_world, positions[corners_.y]) - a;
        const Vec3 edge2 = apply(instance_->to_world, positions[corners_.z]) - a;
        const Polar front = to_polar(cross(edge1, edge2));
        // A point is rounded in proportion to its coordinates, and an intersection in proportion to the triangle.
        // Both bounds are relative, so no scale of scene is special.
        constexpr float kRounding = 0x1p-22F;
        const Vec3 reach = abs(edge1) + abs(edge2);
        const float clearance =
            kRounding * (dot(abs(front.direction), abs(a) + 2.0F * reach) + 2 * max_of(reach)) + instance_->error;
        return {a, edge1, edge2, front.direction * instance_->handedness, 0.5F * front.length, clearance};
    }

    /// On the same side as `front`.
    [[nodiscard]] LUDUS_HD Vec3 shading_normal(const Vec2& barycentric, const Vec3& front) const {
        if (part_->normals == 0) return front;
        const Vec3 local = interpolate(scene_->array<Vec3>(part_->normals), corners_, barycentric);
        const Vec3 normal = normalize_or(instance_->normal_to_world * local, front);
        return dot(normal, front) < 0 ? -normal : normal;
    }

    [[nodiscard]] LUDUS_HD TexCoords coords(const Vec2& barycentric) const {
        // Without any, the corners have pbrt's (0, 0), (1, 0) and (1, 1), seen from the top left.
        const Vec2 first = part_->uv0 != 0 ? interpolate(scene_->array<Vec2>(part_->uv0), corners_, barycentric)
                                           : Vec2(barycentric.x + barycentric.y, 1 - barycentric.y);
        return {first, part_->uv1 != 0 ? interpolate(scene_->array<Vec2>(part_->uv1), corners_, barycentric) : first};
    }

    [[nodiscard]] LUDUS_HD Vec4 color(const Vec2& barycentric) const {
        return part_->colors != 0 ? interpolate(scene_->array<Vec4>(part_->colors), corners_, barycentric) : Vec4(1);
    }

    /// The stored tangent in render space, or zero.
    [[nodiscard]] LUDUS_HD Vec4 tangent(const Vec2& barycentric) const {
        if (part_->tangents == 0) return Vec4(0);
        const Vec4 local = interpolate(scene_->array<Vec4>(part_->tangents), corners_, barycentric);
        return {normalize_or(Mat3(instance_->to_world) * Vec3(local), Vec3(0)),
                std::copysign(1.0F, local.w) * instance_->handedness};
    }

private:
    const SceneView* scene_ = nullptr;
    const Instance* instance_ = nullptr;
    const PartData* part_ = nullptr;
    Triangle corners_;
};

/// The chance that a cut-out stops a ray here.
LUDUS_HD inline float coverage(const SceneView& scene, const TriangleReader& triangle, const Vec2& barycentric) {
    if ((triangle.part().traits & trait::kCutout) == 0) return 1;
    const Material& material = scene.materials[triangle.part().material].source;
    const float opacity = Inputs{scene, triangle.coords(barycentric)}(material.opacity) * triangle.color(barycentric).a;
    if (material.alpha_mode == AlphaMode::Mask) return opacity >= material.alpha_cutoff ? 1 : 0;
    return saturate(opacity);
}

/// Whether a cut-out stops the ray with this noise. The answer does not depend on the order of the questions.
LUDUS_HD inline bool cutout_stops(const SceneView& scene, std::uint32_t noise, const TriangleRef& where,
                                  const Vec2& barycentric) {
    const float u = to_unit_float(hash(hash(noise + where.instance, where.part), where.triangle));
    return u < coverage(scene, TriangleReader(scene, where), barycentric);
}

/// Where a ray that leaves a surface along `direction` starts.
LUDUS_HD inline Vec3 leave(const PlacedTriangle& triangle, const Vec3& point, const Vec3& direction) {
    return point + triangle.normal * std::copysign(triangle.clearance, dot(triangle.normal, direction));
}

}  // namespace ludus::transport
