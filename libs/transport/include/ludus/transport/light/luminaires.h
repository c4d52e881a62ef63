#pragma once

// A scene's luminaires. They are in no tree: their beams are too narrow for its bounds, and no ray stops at them.

#include "ludus/transport/light/panel.h"
#include "ludus/transport/scene_view.h"

namespace ludus::transport {

LUDUS_HD inline PanelView view_of(const SceneView& scene, const Luminaire& luminaire, const Receiver& receiver) {
    return {scene.beam_profile.front(), luminaire, receiver.position};
}

/// Picks a luminaire by PanelView::irradiance(), and a point of it by defensive slice sampling.
LUDUS_HD inline LightSample sample_luminaires(const SceneView& scene, const Receiver& receiver, const Vec2& u,
                                              float u_choice) {
    const Luminaire* kept = nullptr;
    float total = 0;
    for (const Luminaire& luminaire : scene.luminaires) {
        const float weight = view_of(scene, luminaire, receiver).irradiance();
        if (!(weight > 0)) continue;
        total += weight;
        if (choose(weight / total, u_choice)) kept = &luminaire;
    }
    if (kept == nullptr) return {};
    const PanelView view = view_of(scene, *kept, receiver);
    const auto [point, density] = view.sample(kDefensiveShare, u, u_choice);
    const float pdf = scene.luminaire_weight * (view.irradiance() / total) * density / view.solid_angle(point);
    if (!is_positive_finite(pdf)) return {};
    return {view.direction(point), view.position(point), view.radiance(point) * (1 / pdf), pdf};
}

/// What a ray sees as it passes through a panel.
struct PanelCrossing {
    float distance = kInfinity;  ///< Infinite if it misses the panel, or its front.
    Vec3 radiance{0};
    float pdf = 0;  ///< With which sample_luminaires() gives that direction.
};

/// `receiver` is where the ray last scattered.
LUDUS_HD inline PanelCrossing cross_panel(const SceneView& scene, const Luminaire& luminaire, const Receiver& receiver,
                                          const Ray& ray) {
    const Vec3 start = luminaire.axes.to_local(ray.origin - luminaire.centre);
    const Vec3 along = luminaire.axes.to_local(ray.direction);
    const float distance = -start.z / along.z;
    const Vec2 point = Vec2(start + along * distance) * (1 / luminaire.half_extent);
    if (start.z <= 0 || along.z >= 0 || !PanelView::covers(point)) return {};
    const PanelView view = view_of(scene, luminaire, receiver);
    if (!(view.local().z > 0)) return {};

    float total = 0;
    for (const Luminaire& other : scene.luminaires) total += view_of(scene, other, receiver).irradiance();
    const float probability = total > 0 ? scene.luminaire_weight * view.irradiance() / total : 0;
    return {distance, view.radiance(point),
            probability * view.density(kDefensiveShare, point) / view.solid_angle(point)};
}

}  // namespace ludus::transport
