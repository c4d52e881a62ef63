#pragma once

// The path tracer, as steps that a back end calls between its own ray queries:
//
//     Path path = start_path(job, pixel, sample);
//     while (path.alive) {
//         const Shadow shadow = advance(job, path, tracer.intersect(path.ray));
//         if (shadow.wanted()) path.radiance += shadow.light * visibility(job.scene, tracer, shadow);
//     }
//
// A back end may run many paths a step at a time, in any order: a path depends on nothing but its own state.

#include "ludus/transport/job.h"
#include "ludus/transport/light/direct.h"
#include "ludus/transport/material.h"
#include "ludus/transport/medium.h"

namespace ludus::transport {

struct Path {
    Ray ray;
    Vec3 throughput{1};
    Vec3 radiance{0};
    Receiver last;          ///< Where it last scattered,
    float pdf = kSpecular;  ///< and the density of the ray from there.
    float compression = 1;  ///< The squared index ratios crossed, which Russian roulette leaves out of the throughput.
    Sampler sampler;
    Index medium = kNone;
    std::uint16_t depth = 0;
    bool diffused = false;  ///< Whether any of its events was not specular.
    bool alive = true;
};

/// Light that reaches a path if nothing is in the way.
struct Shadow {
    Ray ray;
    Vec3 light{0};
    Index medium = kNone;

    [[nodiscard]] LUDUS_HD bool wanted() const { return max_of(light) > 0; }
};

/// The random numbers of one event. Each pair is stratified.
struct EventNumbers {
    Vec2 light;
    Vec2 direction;
    float lobe;
    float survival;
    float material;
    float spare;

    LUDUS_HD static EventNumbers draw(Sampler& sampler) {
        const std::array<float, 8> u = sampler.next<8>();
        return {{u[0], u[1]}, {u[2], u[3]}, u[4], u[5], u[6], u[7]};
    }
};

LUDUS_HD inline Path start_path(const Job& job, std::uint32_t pixel, std::uint32_t sample) {
    Path path;
    path.sampler = Sampler(hash(job.seed, pixel), sample);
    const std::array<float, 4> u = path.sampler.next<4>();
    const std::uint32_t row = pixel / job.width;
    const Vec2 centre(static_cast<float>(pixel - row * job.width) + 0.5F, static_cast<float>(row) + 0.5F);
    path.ray = camera_ray(job.camera, centre + sample_filter(job.filter, {u[0], u[1]}), {u[2], u[3]});
    path.ray.noise = path.sampler.noise();
    path.medium = job.camera.medium;
    return path;
}

/// Sends the path on from an event, or ends it by Russian roulette.
LUDUS_HD inline void scatter(Path& path, const Vec3& origin, const BsdfSample& sample, float u_survival) {
    path.ray = {origin, sample.in, kInfinity, path.sampler.noise()};
    path.throughput *= sample.weight;
    path.compression *= square(sample.eta);
    path.pdf = sample.pdf;
    path.diffused = path.diffused || sample.pdf != kSpecular;
    ++path.depth;

    // Ending paths early costs more in noise than it saves in time, so the first bounces are certain and the chance of
    // the later ones falls only with the root of the throughput.
    constexpr std::uint32_t kCertainBounces = 2;
    const float strength = max_of(path.throughput) * path.compression;
    const float survival = path.depth <= kCertainBounces ? 1 : std::min(1.0F, std::sqrt(strength));
    path.alive = strength > 0 && u_survival < survival;
    path.throughput *= 1 / survival;
}

/// The shadow ray for a light sample that a BSDF or a phase function scatters into the path.
LUDUS_HD inline Shadow make_shadow(const Job& job, const Path& path, const Vec3& origin, const LightSample& light,
                                   const BsdfValue& scattered) {
    Shadow shadow{{origin, light.direction, kInfinity, ~path.sampler.noise()}, {}, path.medium};
    shadow.light =
        path.throughput * scattered.value * light.weight * light_credit(job.estimator, light.pdf, scattered.pdf);
    if (!light.at_infinity) {
        // The rounding of the direction grows with the distance.
        constexpr float kShortening = 1 - 1e-4F;
        const Polar offset = to_polar(light.target - origin);
        shadow.ray.direction = offset.direction;
        shadow.ray.length = offset.length * kShortening;
    }
    return shadow;
}

LUDUS_HD inline void gather_sky(const Job& job, Path& path) {
    for (const FarLight& light : job.scene.far_lights) {
        const SkyValue sky = far_light_value(job.scene, light, path.ray.direction);
        path.radiance +=
            path.throughput * sky.radiance * (1 - light_credit(job.estimator, sky.pdf * light.probability, path.pdf));
    }
}

LUDUS_HD inline void gather_emission(const Job& job, Path& path, const Hit& hit, const ShadingPoint& point) {
    const PartData& part = point.triangle.part();
    const Material& material = job.scene.materials[part.material].source;
    if (material.emits_both_sides == 0 && dot(point.placed.normal, path.ray.direction) >= 0) return;
    float credit = 1;
    if (path.pdf != kSpecular) {
        const Emitter& emitter =
            job.scene.emitters[job.scene.instances[hit.where.instance].first_emitter + part.first_emitter +
                               hit.where.triangle * part.emitters_per_triangle];
        const float pdf = light_pdf(job.scene, job.estimator, path.last, emitter, point.placed.point(hit.barycentric));
        credit -= light_credit(job.estimator, pdf, path.pdf);
    }
    path.radiance += path.throughput * max(Vec3(0), point.inputs(material.emission)) * credit;
}

/// Flies through the path's medium. Returns whether the path scatters, at `position`, before the hit.
LUDUS_HD inline bool fly(const Job& job, Path& path, float limit, Vec3& position) {
    const Medium& medium = job.scene.media[path.medium];
    const std::array<float, 2> u = path.sampler.next<2>();
    const Flight flight = sample_flight(medium, path.throughput, limit, {u[0], u[1]});
    path.radiance += path.throughput * glow(medium, limit);
    path.throughput *= flight.weight;
    position = path.ray.origin + path.ray.direction * flight.distance;
    return flight.distance < limit;
}

LUDUS_HD inline Shadow scatter_in_medium(const Job& job, Path& path, const Vec3& position, const EventNumbers& u) {
    constexpr float kMostAsymmetry = 0.999F;
    const float asymmetry = std::clamp(job.scene.media[path.medium].asymmetry, -kMostAsymmetry, +kMostAsymmetry);
    const Vec3 travel = path.ray.direction;
    path.last = {position, Vec3(0)};
    const LightSample light = sample_light(job.scene, job.estimator, path.last, u.light, u.spare);
    const float phase = phase_density(dot(travel, light.direction), asymmetry);
    const Shadow shadow = make_shadow(job, path, position, light, {Vec3(phase), phase});
    const Vec3 onward = sample_phase(travel, asymmetry, u.direction);
    scatter(path, position, {onward, Vec3(1), phase_density(dot(travel, onward), asymmetry)}, u.survival);
    return shadow;
}

LUDUS_HD inline Shadow scatter_at_surface(const Job& job, Path& path, Shading& shading, const EventNumbers& u) {
    const PlacedTriangle& placed = shading.point.placed;
    const Vec3 position = placed.point(shading.point.barycentric);
    const std::uint32_t traits = shading.material.traits;
    path.last = {position, (traits & trait::kTransmits) != 0 ? Vec3(0) : shading.frame.z};
    const LightSample light = (traits & trait::kScatters) != 0
                                  ? sample_light(job.scene, job.estimator, path.last, u.light, u.spare)
                                  : LightSample{};
    BsdfValue scattered;
    BsdfSample sample;
    with_bsdf(shading, [&](const auto& bsdf) {
        Vec3 out = shading.frame.to_local(-path.ray.direction);
        out.z = std::max(out.z, 1e-6F);
        if (light.pdf > 0) scattered = bsdf.evaluate(out, shading.frame.to_local(light.direction));
        sample = bsdf.sample(out, u.lobe, u.direction);
    });

    const PartData& part = shading.point.triangle.part();
    Shadow shadow = make_shadow(job, path, leave(placed, position, light.direction), light, scattered);
    shadow.medium = medium_beyond(part, placed.normal, light.direction, path.medium);
    sample.in = shading.frame.to_world(sample.in);
    path.medium = medium_beyond(part, placed.normal, sample.in, path.medium);
    scatter(path, leave(placed, position, sample.in), sample, u.survival);
    return shadow;
}

/// Takes the path to its next event, given what its ray hits.
LUDUS_HD inline Shadow advance(const Job& job, Path& path, const Hit& hit) {
    const SceneView& scene = job.scene;
    const bool may_scatter = path.depth < job.max_depth;
    path.alive = false;
    Vec3 in_medium;
    if (path.medium != kNone && fly(job, path, hit.distance, in_medium)) {
        return may_scatter ? scatter_in_medium(job, path, in_medium, EventNumbers::draw(path.sampler)) : Shadow{};
    }
    if (!hit.found()) {
        gather_sky(job, path);
        return {};
    }

    const TriangleReader triangle(scene, hit.where);
    const PartData& part = triangle.part();
    const PlacedTriangle placed = triangle.placed();
    const TexCoords coords = (part.traits & trait::kTextured) != 0 ? triangle.coords(hit.barycentric) : TexCoords{};
    const ShadingPoint point{triangle, placed, hit.barycentric, {scene, coords}};
    if ((part.traits & trait::kEmits) != 0) gather_emission(job, path, hit, point);

    const EventNumbers u = EventNumbers::draw(path.sampler);
    const MaterialData& material = pick_material(point.inputs, part.material, u.material);
    if (material.source.model == MaterialModel::Interface) {
        path.ray.origin = leave(placed, placed.point(hit.barycentric), path.ray.direction);
        path.medium = medium_beyond(part, placed.normal, path.ray.direction, path.medium);
        path.alive = max_of(path.throughput) > 0;
        return {};
    }
    Shading shading(point, material, -path.ray.direction, u.material);
    if (material.source.model == MaterialModel::Unlit) {
        if (!path.diffused) path.radiance += path.throughput * shading.base_color();
        return {};
    }
    return may_scatter ? scatter_at_surface(job, path, shading, u) : Shadow{};
}

/// The share of a shadow's light that arrives.
template <class Tracer>
LUDUS_HD Vec3 visibility(const SceneView& scene, const Tracer& tracer, Shadow shadow) {
    const auto through = [&](float distance) {
        return shadow.medium == kNone ? Vec3(1) : transmittance(scene.media[shadow.medium], distance);
    };
    if (!scene.has_interfaces) return tracer.occluded(shadow.ray) ? Vec3(0) : through(shadow.ray.length);
    for (Vec3 share(1);;) {
        const Hit hit = tracer.intersect(shadow.ray);
        if (!hit.found()) return share * through(shadow.ray.length);
        const TriangleReader triangle(scene, hit.where);
        const float u = to_unit_float(hash(shadow.ray.noise, hit.where.triangle));
        const MaterialData& material =
            pick_material({scene, triangle.coords(hit.barycentric)}, triangle.part().material, u);
        if (material.source.model != MaterialModel::Interface) return Vec3(0);
        const PlacedTriangle placed = triangle.placed();
        share *= through(hit.distance);
        shadow.medium = medium_beyond(triangle.part(), placed.normal, shadow.ray.direction, shadow.medium);
        shadow.ray.origin = leave(placed, placed.point(hit.barycentric), shadow.ray.direction);
        shadow.ray.length -= hit.distance;
    }
}

/// What a finished path adds to its pixel. One that overflowed adds nothing, so that no picture holds a NaN.
LUDUS_HD inline Vec3 path_result(const Path& path) {
    return mean_of(path.radiance) < kInfinity ? path.radiance : Vec3(0);
}

}  // namespace ludus::transport
