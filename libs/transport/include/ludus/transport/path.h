#pragma once

// The path tracer, as steps that a back end calls between its own ray queries:
//
//     Path path = start_path(job, pixel, sample);
//     while (path.alive) {
//         const Shadow shadow = advance(job.tracing(), path, tracer.intersect(path.ray));
//         if (shadow.wanted()) path.radiance += shadow.light * visibility(job.scene, tracer, shadow);
//     }
//
// A back end may run many paths a step at a time, in any order: a path depends on nothing but its own state.
//
// The steps write their results in place, a member at a time. A record that is returned is built on the stack and then
// copied in wide words, and a processor stalls on reading in one word what it has only just written in several.

#include "ludus/transport/job.h"
#include "ludus/transport/light/direct.h"
#include "ludus/transport/material.h"
#include "ludus/transport/medium.h"

namespace ludus::transport {

/// The order of its members lets a GPU queue only as much of it as a scene needs.
struct Path {
    Ray ray;
    Vec3 throughput{1};
    float pdf = kSpecular;  ///< The density of the ray.
    float compression = 1;  ///< The squared index ratios crossed, which Russian roulette leaves out of the throughput.
    Sampler sampler;
    Index medium = kNone;
    std::uint32_t number = 0;  ///< A back end's own.
    std::uint16_t depth = 0;
    bool diffused = false;  ///< Whether any of its events was not specular.
    bool alive = true;
    Receiver last{};  ///< Where it last scattered.
    Vec3 radiance{0};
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
    Path path{};
    path.sampler = Sampler(hash(job.seed, pixel), sample);
    const std::array<float, 4> u = path.sampler.next<4>();
    const std::uint32_t row = pixel / job.width;
    const Vec2 centre(static_cast<float>(pixel - row * job.width) + 0.5F, static_cast<float>(row) + 0.5F);
    path.ray = camera_ray(job.camera, centre + sample_filter(job.filter, {u[0], u[1]}), {u[2], u[3]});
    path.ray.noise |= path.sampler.noise();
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

    // Ending a path costs more in noise than it saves in time until its throughput has fallen to a third.
    // The first bounce is certain: under an even sky, it is all the light that a dark surface gets.
    constexpr float kPatience = 3;
    const float strength = kPatience * max_of(path.throughput) * path.compression;
    const float survival = path.depth == 1 && strength > 0 ? 1 : std::min(1.0F, strength);
    path.alive = u_survival < survival;
    path.throughput *= 1 / survival;
}

/// A shadow ray ends this far along its way, since the rounding of a direction grows with the distance.
inline constexpr float kShortening = 1 - 1e-4F;

/// Aims a shadow ray at a light sample that a BSDF or a phase function scatters into the path.
LUDUS_HD inline void aim(Shadow& shadow, const Tracing& tracing, const Path& path, const Vec3& origin,
                         const LightSample& light, const BsdfValue& scattered) {
    const Polar offset = light.at_infinity ? Polar{light.direction, kInfinity} : to_polar(light.target - origin);
    shadow.ray.origin = origin;
    shadow.ray.direction = offset.direction;
    shadow.ray.length = offset.length * kShortening;
    shadow.ray.noise = path.sampler.noise() ^ 1U;
    shadow.light =
        path.throughput * scattered.value * light.weight * light_credit(tracing.estimator, light.pdf, scattered.pdf);
    shadow.medium = path.medium;
}

LUDUS_HD inline void gather_sky(const Tracing& tracing, Path& path) {
    const float total = total_weight(tracing.scene, path.last);
    for (const FarLight& light : tracing.scene.far_lights) {
        const SkyValue sky = far_light_value(tracing.scene, light, path.ray.direction);
        path.radiance += path.throughput * sky.radiance *
                         (1 - light_credit(tracing.estimator, sky.pdf * light.weight / total, path.pdf));
    }
}

LUDUS_HD inline void gather_emission(const Tracing& tracing, Path& path, const Hit& hit, const ShadingPoint& point) {
    const PartData& part = point.triangle.part();
    const Material& material = tracing.scene.materials[part.material].source;
    if (material.emits_both_sides == 0 && dot(point.placed.normal, path.ray.direction) >= 0) return;
    float credit = 1;
    if (path.pdf != kSpecular) {
        const Emitter& emitter =
            tracing.scene.emitters[tracing.scene.instances[hit.where.instance].first_emitter + part.first_emitter +
                                   hit.where.triangle * part.emitters_per_triangle];
        const float pdf = light_pdf(tracing.scene, tracing.estimator, path.last, emitter, point.position());
        credit -= light_credit(tracing.estimator, pdf, path.pdf);
    }
    path.radiance += path.throughput * max(Vec3(0), point.value(material.emission)) * credit;
}

/// Of the panels that a scattered ray passes before `limit`. One that lies in a ceiling counts, as for a shadow ray.
LUDUS_HD inline void gather_luminaires(const Tracing& tracing, Path& path, float limit) {
    for (const Luminaire& luminaire : tracing.scene.luminaires) {
        const PanelCrossing seen = cross_panel(tracing.scene, luminaire, path.last, path.ray);
        if (!(seen.distance * kShortening < limit)) continue;
        const Vec3 kept =
            path.medium == kNone ? Vec3(1) : transmittance(tracing.scene.media[path.medium], seen.distance);
        const float pdf = seen.pdf / total_weight(tracing.scene, path.last);
        path.radiance += path.throughput * kept * seen.radiance * (1 - light_credit(tracing.estimator, pdf, path.pdf));
    }
}

/// Flies through the path's medium. Returns whether the path scatters, at `position`, before the hit.
LUDUS_HD inline bool fly(const Tracing& tracing, Path& path, float limit, Vec3& position) {
    const Medium& medium = tracing.scene.media[path.medium];
    const std::array<float, 2> u = path.sampler.next<2>();
    const Flight flight = sample_flight(medium, path.throughput, limit, {u[0], u[1]});
    path.radiance += path.throughput * glow(medium, limit);
    path.throughput *= flight.weight;
    position = path.ray.origin + path.ray.direction * flight.distance;
    return flight.distance < limit;
}

/// Moves a ray to the far side of a medium's boundary.
LUDUS_HD inline void pass_interface(const ShadingPoint& point, Ray& ray, Index& medium) {
    ray.origin = leave(point.placed, point.position(), ray.direction);
    medium = medium_beyond(point.triangle.part(), point.placed.normal, ray.direction, medium);
}

/// A path's next event, between the stages of advance().
struct Event {
    enum class Kind : std::uint8_t { None, Medium, Surface };

    EventNumbers u;
    Kind kind = Kind::None;
    Shading shading;
    LightSample light;
};

template <MaterialModel kModel>
LUDUS_HD inline void set_receiver(Receiver& receiver, const Shading& shading, const Vec3& to_viewer) {
    receiver.position = shading.point.position();
    receiver.normal = (shading.material->traits & trait::kTransmits) != 0 ? Vec3(0) : shading.frame.z;
    receiver.gloss = kModel == MaterialModel::Diffuse ? Gloss{} : shading.material->gloss;
    receiver.mirror = receiver.gloss.share > 0 ? reflect_about(to_viewer, shading.frame.z) : Vec3(0);
}

/// The first stage: gathers what the ray sees, and finds where the path scatters, if it does.
template <MaterialModel kModel = kAnyModel>
LUDUS_HD inline void arrive(const Tracing& tracing, Path& path, const Hit& hit, Event& event) {
    const bool may_scatter = path.depth < tracing.max_depth;
    path.alive = false;
    event.kind = Event::Kind::None;
    if (tracing.has_luminaires && path.depth > 0) gather_luminaires(tracing, path, hit.distance);
    if (Vec3 position; path.medium != kNone && fly(tracing, path, hit.distance, position)) {
        path.last = {position, Vec3(0)};
        if (may_scatter) event.kind = Event::Kind::Medium;
        return;
    }
    if (!hit.found()) {
        gather_sky(tracing, path);
        return;
    }

    Shading& shading = event.shading;
    shading.point.move_to(tracing.scene, hit);
    const ShadingPoint& point = shading.point;
    if ((point.triangle.part().traits & trait::kEmits) != 0) gather_emission(tracing, path, hit, point);
    shading.pick(event.u.material);
    const MaterialModel model = shading.material->source.model;
    if (model == MaterialModel::Interface) {
        pass_interface(point, path.ray, path.medium);
        path.alive = max_of(path.throughput) > 0;
    } else if (model == MaterialModel::Unlit) {
        if (!path.diffused) path.radiance += path.throughput * shading.base_color();
    } else if (may_scatter) {
        shading.face(-path.ray.direction);
        set_receiver<kModel>(path.last, shading, -path.ray.direction);
        event.kind = Event::Kind::Surface;
    }
}

/// The second stage, for a path that scatters.
LUDUS_HD inline void pick_light(const Tracing& tracing, const Path& path, Event& event) {
    const bool specular =
        event.kind == Event::Kind::Surface && (event.shading.material->traits & trait::kScatters) == 0;
    event.light = specular ? LightSample{}
                           : sample_light(tracing.scene, tracing.estimator, path.last, event.u.light, event.u.spare,
                                          tracing.has_luminaires);
}

LUDUS_HD inline void depart_medium(const Tracing& tracing, Path& path, const Event& event, Shadow& shadow) {
    constexpr float kMostAsymmetry = 0.999F;
    const float asymmetry = std::clamp(tracing.scene.media[path.medium].asymmetry, -kMostAsymmetry, +kMostAsymmetry);
    const Vec3 travel = path.ray.direction;
    const float phase = phase_density(dot(travel, event.light.direction), asymmetry);
    aim(shadow, tracing, path, path.last.position, event.light, {Vec3(phase), phase});
    const Vec3 onward = sample_phase(travel, asymmetry, event.u.direction);
    scatter(path, path.last.position, {onward, Vec3(1), phase_density(dot(travel, onward), asymmetry)},
            event.u.survival);
}

/// The third stage: scatters the light into the path, and the path onwards.
template <MaterialModel kModel = kAnyModel>
LUDUS_HD inline void depart(const Tracing& tracing, Path& path, Event& event, Shadow& shadow) {
    if (event.kind == Event::Kind::Medium) {
        depart_medium(tracing, path, event, shadow);
        return;
    }
    Shading& shading = event.shading;
    const LightSample& light = event.light;
    BsdfValue scattered;
    BsdfSample sample;
    with_bsdf<kModel>(shading, [&](const auto& bsdf) {
        Vec3 out = shading.frame.to_local(-path.ray.direction);
        out.z = std::max(out.z, 1e-6F);
        if (light.pdf > 0) scattered = bsdf.evaluate(out, shading.frame.to_local(light.direction));
        sample = bsdf.sample(out, event.u.lobe, event.u.direction);
    });

    const PartData& part = shading.point.triangle.part();
    const PlacedTriangle& placed = shading.point.placed;
    aim(shadow, tracing, path, leave(placed, path.last.position, light.direction), light, scattered);
    shadow.medium = medium_beyond(part, placed.normal, light.direction, path.medium);
    sample.in = shading.frame.to_world(sample.in);
    path.medium = medium_beyond(part, placed.normal, sample.in, path.medium);
    scatter(path, leave(placed, path.last.position, sample.in), sample, event.u.survival);
}

/// Takes the path past its next event, given what its ray hits. A back end may instead run each stage over many paths.
template <MaterialModel kModel = kAnyModel>
LUDUS_HD inline Shadow advance(const Tracing& tracing, Path& path, const Hit& hit) {
    Event event{EventNumbers::draw(path.sampler)};
    Shadow shadow;
    arrive<kModel>(tracing, path, hit, event);
    if (event.kind == Event::Kind::None) return shadow;
    pick_light(tracing, path, event);
    depart<kModel>(tracing, path, event, shadow);
    return shadow;
}

/// The share of a shadow's light that arrives.
template <class Tracer>
LUDUS_HD inline Vec3 visibility(const SceneView& scene, const Tracer& tracer, Shadow shadow) {
    const auto through = [&](float distance) {
        return shadow.medium == kNone ? Vec3(1) : transmittance(scene.media[shadow.medium], distance);
    };
    if (!scene.has_interfaces) return tracer.occluded(shadow.ray) ? Vec3(0) : through(shadow.ray.length);
    for (Vec3 share(1);;) {
        const Hit hit = tracer.intersect(shadow.ray);
        if (!hit.found()) return share * through(shadow.ray.length);
        const ShadingPoint point(scene, hit);
        const float u = to_unit_float(hash(shadow.ray.noise, hit.where.triangle));
        if (pick_material(point.inputs(), point.triangle.part().material, u).source.model != MaterialModel::Interface)
            return Vec3(0);
        share *= through(hit.distance);
        pass_interface(point, shadow.ray, shadow.medium);
        shadow.ray.length -= hit.distance;
    }
}

/// What a finished path adds to its pixel. One that overflowed adds nothing, so that no picture holds a NaN.
LUDUS_HD inline Vec3 path_result(const Vec3& radiance) { return mean_of(radiance) < kInfinity ? radiance : Vec3(0); }

}  // namespace ludus::transport
