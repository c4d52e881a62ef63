#pragma once

#include "ludus/transport/film.h"
#include "ludus/transport/path.h"

namespace ludus::transport {

/// The features along the camera ray of a path that has just started.
template <class Tracer>
LUDUS_HD Features first_features(const Job& job, const Tracer& tracer, Path path) {
    for (Hit hit = tracer.intersect(path.ray); hit.found(); hit = tracer.intersect(path.ray)) {
        const TriangleReader triangle(job.scene, hit.where);
        const PlacedTriangle placed = triangle.placed();
        const ShadingPoint point{triangle, placed, hit.barycentric, {job.scene, triangle.coords(hit.barycentric)}};
        const float u = path.sampler.next<2>()[0];
        const MaterialData& material = pick_material(point.inputs, triangle.part().material, u);
        const Vec3 position = placed.point(hit.barycentric);
        if (material.source.model != MaterialModel::Interface) {
            Shading shading(point, material, -path.ray.direction, u);
            Features features{{}, shading.frame.z, dot(position - job.camera.eye, job.camera.axes.z)};
            with_bsdf(shading, [&](const auto& bsdf) { features.albedo = saturate(bsdf.albedo()); });
            return features;
        }
        path.ray.origin = leave(placed, position, path.ray.direction);
    }
    return {};
}

}  // namespace ludus::transport
