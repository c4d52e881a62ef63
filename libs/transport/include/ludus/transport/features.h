#pragma once

#include "ludus/transport/film.h"
#include "ludus/transport/path.h"

namespace ludus::transport {

/// The features along the camera ray of a path that has just started.
template <class Tracer>
LUDUS_HD inline Features first_features(const Job& job, const Tracer& tracer, Path path) {
    for (Hit hit = tracer.intersect(path.ray); hit.found(); hit = tracer.intersect(path.ray)) {
        Shading shading{{job.scene, hit}};
        shading.pick(path.sampler.next<2>()[0]);
        const Vec3 position = shading.point.position();
        if (shading.material->source.model != MaterialModel::Interface) {
            shading.face(-path.ray.direction);
            Features features{Vec3(0), shading.frame.z, dot(position - job.camera.eye, job.camera.axes.z)};
            with_bsdf(shading, [&](const auto& bsdf) { features.albedo = saturate(bsdf.albedo()); });
            return features;
        }
        path.ray.origin = leave(shading.point.placed, position, path.ray.direction);
    }
    return {};
}

}  // namespace ludus::transport
