#pragma once

// Sampling one emitter from a receiver. Each sampler has its density beside it, for a point that a ray has found.

#include "ludus/transport/light/projected_triangle.h"
#include "ludus/transport/surface.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// The density by solid angle of a point that is uniform over a flat emitter, `offset` from the receiver.
LUDUS_HD inline float area_pdf(const Emitter& emitter, const Vec3& offset) {
    const float distance2 = length_squared(offset);
    return distance2 / emitter.area * (std::sqrt(distance2) / std::abs(dot(offset, emitter.normal)));
}

/// The sample of a flat emitter at `point`, or none if its dark side faces the receiver.
LUDUS_HD inline LightSample sample_at(const Emitter& emitter, const Receiver& receiver, const Vec3& point, float pdf) {
    const Vec3 offset = point - receiver.position;
    const float facing = -dot(offset, emitter.normal);
    if ((facing <= 0 && !emitter.two_sided) || !is_positive_finite(pdf)) return {};
    return {normalize(offset), point + emitter.normal * std::copysign(emitter.clearance, facing),
            emitter.radiance * (1 / pdf), pdf};
}

/// How a triangle is sampled from one receiver.
class TriangleSampler {
public:
    /// With `projected`, in proportion to the receiver's cosine.
    LUDUS_HD TriangleSampler(const Emitter& emitter, const Receiver& receiver, bool projected)
        : emitter_(emitter), receiver_(receiver), method_(choose_method(projected && receiver.normal != Vec3(0))) {}

    [[nodiscard]] LUDUS_HD LightSample sample(const Vec2& u) const {
        if (method_ == Method::Area) {
            const Vec2 weights = sample_barycentric(u);
            const Vec3 point = emitter_.position + (emitter_.edge1 * weights.x + emitter_.edge2 * weights.y);
            return sample_at(emitter_, receiver_, point, area_pdf(emitter_, point - receiver_.position));
        }
        if (method_ == Method::SolidAngle) {
            const SphericalTriangle seen = spherical();
            const float solid_angle = seen.solid_angle();
            return along(seen.sample(u, solid_angle), 1 / solid_angle);
        }
        return sample_projected(u);
    }

    [[nodiscard]] LUDUS_HD float pdf(const Vec3& point) const {
        const Vec3 offset = point - receiver_.position;
        if (method_ == Method::Area) return area_pdf(emitter_, offset);
        if (method_ == Method::SolidAngle) return 1 / spherical().solid_angle();
        const float area = projected_area();
        return area > 0 ? std::max(0.0F, dot(normalize(offset), receiver_.normal)) / area : 0;
    }

    /// The irradiance per unit of radiance with nothing in the way: exact where sampling is projected, and else a
    /// positive estimate.
    [[nodiscard]] LUDUS_HD float form_factor() const {
        if (method_ == Method::Projected) return projected_area();
        if (method_ == Method::SolidAngle) return spherical().solid_angle();
        const Vec3 offset = centroid() - receiver_.position;
        const float cosine = receiver_.normal == Vec3(0) ? 1 : dot(normalize(offset), receiver_.normal);
        return std::max(cosine, 0.05F) / area_pdf(emitter_, offset);
    }

private:
    enum class Method : std::uint8_t { Area, SolidAngle, Projected };

    /// A triangle that looks small is sampled by area: the others then gain nothing, and lose their precision.
    [[nodiscard]] LUDUS_HD Method choose_method(bool projected) const {
        constexpr float kLeastForSolidAngle = 0.1F;
        constexpr float kLeastForProjection = 0.005F;
        const float distance2 = length_squared(centroid() - receiver_.position);
        if (projected) return emitter_.area > kLeastForProjection * distance2 ? Method::Projected : Method::Area;
        return emitter_.area > kLeastForSolidAngle * distance2 ? Method::SolidAngle : Method::Area;
    }

    [[nodiscard]] LUDUS_HD Vec3 centroid() const {
        return emitter_.position + (emitter_.edge1 + emitter_.edge2) * (1.0F / 3);
    }

    [[nodiscard]] LUDUS_HD SphericalTriangle spherical() const {
        const Vec3 first = emitter_.position - receiver_.position;
        return {normalize(first), normalize(first + emitter_.edge1), normalize(first + emitter_.edge2)};
    }

    [[nodiscard]] LUDUS_HD ProjectedTriangle projection(const Frame& frame) const {
        const SphericalTriangle seen = spherical();
        return ProjectedTriangle({frame.to_local(seen.a), frame.to_local(seen.b), frame.to_local(seen.c)});
    }

    [[nodiscard]] LUDUS_HD float projected_area() const { return projection(Frame::around(receiver_.normal)).area(); }

    [[nodiscard]] LUDUS_HD LightSample sample_projected(const Vec2& u) const {
        const Frame frame = Frame::around(receiver_.normal);
        const ProjectedTriangle projected = projection(frame);
        if (projected.area() == 0) return {};
        const Vec3 local = projected.sample(u);
        return along(frame.to_world(local), local.z / projected.area());
    }

    [[nodiscard]] LUDUS_HD LightSample along(const Vec3& direction, float pdf) const {
        const float distance =
            dot(emitter_.position - receiver_.position, emitter_.normal) / dot(direction, emitter_.normal);
        if (!is_positive_finite(distance)) return {};
        return sample_at(emitter_, receiver_, receiver_.position + direction * distance, pdf);
    }

    const Emitter& emitter_;
    const Receiver& receiver_;
    Method method_;
};

/// 1 − cos of the half angle that a sphere fills, or 0 from inside it, where only the BSDF's rays find it.
LUDUS_HD inline float cone_depth(const Emitter& sphere, const Receiver& receiver) {
    const float sin2 = square(sphere.radius) / length_squared(sphere.position - receiver.position);
    return sin2 < 1 ? sin2 / (1 + std::sqrt(1 - sin2)) : 0;
}

LUDUS_HD inline LightSample sample_sphere(const Emitter& sphere, const Receiver& receiver, const Vec2& u) {
    const float depth = cone_depth(sphere, receiver);
    if (depth == 0) return {};
    const Polar to_centre = to_polar(sphere.position - receiver.position);
    const float drop = u.x * depth;
    const float sin2 = drop * (2 - drop);
    const Vec3 direction = Frame::around(to_centre.direction).to_world({unit_circle(u.y) * std::sqrt(sin2), 1 - drop});
    const float distance = to_centre.length * (1 - drop) -
                           safe_sqrt(square(sphere.radius + sphere.clearance) - square(to_centre.length) * sin2);
    const float solid_angle = 2 * kPi * depth;
    return {direction, receiver.position + direction * distance, sphere.radiance * solid_angle, 1 / solid_angle};
}

LUDUS_HD inline LightSample sample_punctual(const SceneView& scene, const Emitter& emitter, const Receiver& receiver) {
    const Light& light = scene.punctual_lights[emitter.where.triangle];
    const Polar to_light = to_polar(emitter.position - receiver.position);
    if (to_light.length == 0) return {};
    float strength = 1 / square(to_light.length);
    // The window that KHR_lights_punctual recommends.
    if (light.range > 0) strength *= saturate(1 - square(square(to_light.length / light.range)));
    if (light.kind == LightKind::Spot) {
        const float outer = unit_circle(light.outer_angle * 0.5F * kInvPi).x;
        const float inner = unit_circle(light.inner_angle * 0.5F * kInvPi).x;
        const float t = saturate((-dot(to_light.direction, light.direction) - outer) / std::max(inner - outer, 1e-7F));
        strength *= t * t * (light.falloff == SpotFalloff::Smoothstep ? 3 - 2 * t : 1);
    }
    return {to_light.direction, emitter.position, emitter.radiance * strength, kInfinity};
}

/// What the texture and the cut-out of an emitting triangle leave of its radiance.
LUDUS_HD inline Vec3 emission_pattern(const SceneView& scene, const TriangleRef& where, const Vec2& barycentric) {
    const TriangleReader triangle(scene, where);
    const ColorInput pattern{Vec3(1), scene.materials[triangle.part().material].source.emission.texture};
    return max(Vec3(0), Inputs{scene, triangle.coords(barycentric)}(pattern)) * coverage(scene, triangle, barycentric);
}

LUDUS_HD inline LightSample sample_emitter(const SceneView& scene, const Emitter& emitter, const Receiver& receiver,
                                           bool projected, const Vec2& u) {
    if (emitter.kind == EmitterKind::Sphere) return sample_sphere(emitter, receiver, u);
    if (emitter.kind == EmitterKind::Punctual) return sample_punctual(scene, emitter, receiver);
    if (emitter.kind == EmitterKind::Disk) {
        const Vec3 point =
            emitter.position + Frame::around(emitter.normal).to_world({sample_disk(u) * emitter.radius, 0});
        return sample_at(emitter, receiver, point, area_pdf(emitter, point - receiver.position));
    }
    LightSample sample = TriangleSampler(emitter, receiver, projected).sample(u);
    if (emitter.varies && sample.pdf > 0) {
        const Vec3 within = sample.target - emitter.position;
        const Vec2 areas(dot(cross(within, emitter.edge2), emitter.normal),
                         dot(cross(emitter.edge1, within), emitter.normal));
        sample.weight *=
            emission_pattern(scene, emitter.where, areas / dot(cross(emitter.edge1, emitter.edge2), emitter.normal));
    }
    return sample;
}

/// With which sample_emitter() gives the direction to `point`, which lies on the emitter.
LUDUS_HD inline float emitter_pdf(const Emitter& emitter, const Receiver& receiver, bool projected, const Vec3& point) {
    if (emitter.kind == EmitterKind::Triangle) return TriangleSampler(emitter, receiver, projected).pdf(point);
    if (emitter.kind == EmitterKind::Disk) return area_pdf(emitter, point - receiver.position);
    const float depth = cone_depth(emitter, receiver);
    return depth > 0 ? 0.5F * kInvPi / depth : 0;
}

}  // namespace ludus::transport
