#include "probe.h"

#include <algorithm>

namespace ludus::world {
namespace {

struct Ray {
    DVec3 origin;
    DVec3 direction;
};

// Against the sphere around the box, which needs no care for rays along its faces.
bool may_meet(const Ray& ray, const Bounds& bounds) {
    const DVec3 to_centre = DVec3(bounds.centre()) - ray.origin;
    return length(cross(to_centre, ray.direction)) <= length(DVec3(bounds.size())) / 2 * length(ray.direction);
}

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997. A parallel ray fails every comparison.
double distance_to(const Ray& ray, const DVec3& a, const DVec3& b, const DVec3& c) {
    const DVec3 p = cross(ray.direction, c - a);
    const DVec3 q = cross(ray.origin - a, b - a);
    const DVec3 tuv = DVec3(dot(c - a, q), dot(ray.origin - a, p), dot(ray.direction, q)) / dot(b - a, p);
    return tuv.x > 0 && tuv.y >= 0 && tuv.z >= 0 && tuv.y + tuv.z <= 1 ? tuv.x : kNoSurface;
}

}  // namespace

double distance_to_surface(const Assembly& scene, const DVec3& origin, const DVec3& direction) {
    const SceneTables& tables = scene.tables();
    double nearest = kNoSurface;
    for (const Placement& placement : tables.placements) {
        const DMat3 to_local = inverse(DMat3(placement.to_world));
        const Ray ray{to_local * (origin - placement.to_world[3]), to_local * direction};
        for (const Part& part : tables.parts_of(tables.objects[placement.object])) {
            if (!may_meet(ray, tables.meshes[part.mesh].bounds)) continue;
            const MeshView mesh = scene.mesh(part.mesh);
            for (const Triangle& corners : mesh.triangles) {
                nearest = std::min(nearest, distance_to(ray, mesh.positions[corners.x], mesh.positions[corners.y],
                                                        mesh.positions[corners.z]));
            }
        }
    }
    return nearest;
}

}  // namespace ludus::world
