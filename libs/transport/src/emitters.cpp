// Lists the lights that have a place: emitting triangles, spheres and disks, point and spot lights, and luminaires.

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "ludus/transport/surface.h"
#include "stages.h"

namespace ludus::transport {
namespace {

constexpr std::uint64_t kMostEmitters = std::uint64_t{1} << 26U;

/// Whether a part may be sampled as the sphere or disk that its mesh stands for, wherever it is placed.
std::vector<bool> find_analytic_parts(const SceneTables& tables, const SceneView& scene) {
    std::vector<bool> analytic(tables.parts.size());
    for (std::size_t i = 0; i < analytic.size(); ++i) {
        const PartData& part = scene.parts[i];
        const MeshInfo& mesh = tables.meshes[tables.parts[i].mesh];
        const bool plain =
            (part.traits & trait::kCutout) == 0 && tables.materials[part.material].emission.texture == kNone;
        if (!plain || mesh.shape.kind == ShapeKind::None || mesh.triangle_count == 0) continue;
        const Triangle first = *scene.array<Triangle>(part.triangles);
        const Vec3* positions = scene.array<Vec3>(part.positions);
        const Vec3 front = cross(positions[first.y] - positions[first.x], positions[first.z] - positions[first.x]);
        const bool is_disk = mesh.shape.kind == ShapeKind::Disk;
        analytic[i] = dot(front, is_disk ? mesh.shape.normal : positions[first.x] - mesh.shape.centre) > 0;
    }
    for (const Placement& placement : tables.placements) {
        if (keeps_angles(placement.to_world)) continue;
        const Object& object = tables.objects[placement.object];
        std::fill_n(analytic.begin() + object.first_part, object.part_count, false);
    }
    return analytic;
}

/// Numbers the emitters within each object, and returns how many each has.
std::vector<std::uint64_t> number_parts(const SceneTables& tables, const SceneView& scene, std::span<PartData> parts) {
    const std::vector<bool> analytic = find_analytic_parts(tables, scene);
    std::vector<std::uint64_t> counts;
    for (const Object& object : tables.objects) {
        std::uint64_t count = 0;
        for (Index i = object.first_part; i < object.first_part + object.part_count; ++i) {
            if ((parts[i].traits & trait::kEmits) == 0) continue;
            parts[i].first_emitter = static_cast<Index>(count);
            parts[i].emitters_per_triangle = analytic[i] ? 0 : 1;
            count += analytic[i] ? 1 : tables.meshes[tables.parts[i].mesh].triangle_count;
        }
        counts.push_back(count);
    }
    return counts;
}

Emitter triangle_emitter(const SceneView& scene, const TriangleRef& where) {
    const PartData& part = scene.parts[where.part];
    const Material& material = scene.materials[part.material].source;
    const PlacedTriangle triangle = TriangleReader(scene, where).placed();
    return {.position = triangle.corner,
            .edge1 = triangle.edge1,
            .edge2 = triangle.edge2,
            .normal = triangle.normal,
            .radiance = max(material.emission.factor, Vec3(0)),
            .area = triangle.area,
            .clearance = triangle.clearance,
            .where = where,
            .two_sided = material.emits_both_sides != 0,
            .varies = material.emission.texture != kNone || (part.traits & trait::kCutout) != 0};
}

Emitter analytic_emitter(const SceneView& scene, const TriangleRef& where, const AnalyticShape& shape) {
    const Instance& instance = scene.instances[where.instance];
    const bool is_disk = shape.kind == ShapeKind::Disk;
    Emitter emitter = triangle_emitter(scene, where);
    emitter.kind = is_disk ? EmitterKind::Disk : EmitterKind::Sphere;
    emitter.position = apply(instance.to_world, shape.centre);
    emitter.normal = normalize(instance.normal_to_world * shape.normal);
    emitter.radius = shape.radius * length(instance.to_world[0]);
    // For a sphere too, this is the area that a receiver sees.
    emitter.area = kPi * square(emitter.radius);
    emitter.clearance += 0x1p-21F * (max_of(abs(emitter.position)) + emitter.radius);
    return emitter;
}

void add_surface_emitters(const SceneTables& tables, const SceneView& scene, Index instance,
                          std::vector<Emitter>& emitters) {
    const Object& object = tables.objects[tables.placements[instance].object];
    for (Index part = object.first_part; part < object.first_part + object.part_count; ++part) {
        if ((scene.parts[part].traits & trait::kEmits) == 0) continue;
        const MeshInfo& mesh = tables.meshes[tables.parts[part].mesh];
        if (scene.parts[part].emitters_per_triangle == 0) {
            emitters.push_back(analytic_emitter(scene, {instance, part, 0}, mesh.shape));
            continue;
        }
        for (Index triangle = 0; triangle < mesh.triangle_count; ++triangle) {
            emitters.push_back(triangle_emitter(scene, {instance, part, triangle}));
        }
    }
}

struct PlacedPart {
    Index instance;
    Index part;
    DBounds box;
};

std::vector<PlacedPart> placed_parts(const SceneTables& tables) {
    std::vector<PlacedPart> placed;
    for (Index instance = 0; instance < tables.placements.size(); ++instance) {
        const Placement& placement = tables.placements[instance];
        const Object& object = tables.objects[placement.object];
        for (Index part = object.first_part; part < object.first_part + object.part_count; ++part) {
            const DBounds box = transform_bounds(placement.to_world, tables.meshes[tables.parts[part].mesh].bounds);
            if (!box.empty()) placed.push_back({instance, part, box});
        }
    }
    return placed;
}

/// Ends the shadow rays of each sphere as far from it as nothing else is, so that they need not descend the tree of its
/// own triangles, which cannot shadow it.
void widen_clearances(const SceneTables& tables, const DVec3& origin, std::span<Emitter> emitters) {
    constexpr std::size_t kMostPairs = std::size_t{1} << 20U;
    constexpr float kBoxCorner = std::numbers::sqrt3_v<float>;
    const auto is_sphere = [](const Emitter& emitter) { return emitter.kind == EmitterKind::Sphere; };
    const auto spheres = static_cast<std::size_t>(std::ranges::count_if(emitters, is_sphere));
    if (spheres == 0) return;
    std::size_t pieces = 0;
    for (const Placement& placement : tables.placements) pieces += tables.objects[placement.object].part_count;
    if (pieces * spheres > kMostPairs) return;

    const std::vector<PlacedPart> placed = placed_parts(tables);
    for (Emitter& sphere : emitters) {
        if (!is_sphere(sphere)) continue;
        const DVec3 centre = origin + DVec3(sphere.position);
        double empty = kBoxCorner * sphere.radius;
        for (const auto& [instance, part, box] : placed) {
            if (instance == sphere.where.instance && part == sphere.where.part) continue;
            empty = std::min(empty, distance(centre, clamp(centre, box.lower, box.upper)));
        }
        // What is left of the gap covers rounding.
        constexpr float kUsed = 0.9F;
        sphere.clearance = std::max(sphere.clearance, kUsed * (static_cast<float>(empty) - sphere.radius));
    }
}

}  // namespace

std::vector<Emitter> collect_emitters(const SceneTables& tables, const DVec3& origin, const SceneView& scene,
                                      SceneStorage& storage) {
    const std::vector<std::uint64_t> counts = number_parts(tables, scene, storage.parts);
    std::uint64_t total = tables.lights.size();
    for (const Placement& placement : tables.placements) total += counts[placement.object];
    if (total > kMostEmitters) {
        fail(code::kLimitExceeded, {},
             fmt::format("the scene has {} emitting triangles; the limit is {}", total, kMostEmitters));
    }

    std::vector<Emitter> emitters;
    emitters.reserve(total);
    for (Index instance = 0; instance < tables.placements.size(); ++instance) {
        storage.instances[instance].first_emitter = static_cast<Index>(emitters.size());
        if (counts[tables.placements[instance].object] > 0) add_surface_emitters(tables, scene, instance, emitters);
    }
    if (tables.media.empty()) widen_clearances(tables, origin, emitters);  // A medium dims the whole of a ray.
    for (Index i = 0; i < tables.lights.size(); ++i) {
        const Light& light = tables.lights[i];
        if (light.kind != LightKind::Point && light.kind != LightKind::Spot) continue;
        emitters.push_back({.position = light.position - origin,
                            .normal = light.direction,
                            .radiance = max(light.intensity, Vec3(0)),
                            .where = {.triangle = i},
                            .kind = EmitterKind::Punctual});
    }
    return emitters;
}

std::vector<Luminaire> collect_luminaires(const SceneTables& tables, const DVec3& origin) {
    std::vector<Luminaire> luminaires;
    for (const Light& light : tables.lights) {
        if (light.kind != LightKind::Luminaire || !is_positive_finite(light.half_extent)) continue;
        const Mat3& axes = light.sky_to_world;
        const Vec3 intensity = max(light.intensity, Vec3(0));
        if (max_of(intensity) > 0)
            luminaires.push_back({light.position - origin, {axes[0], axes[1], axes[2]}, light.half_extent, intensity});
    }
    return luminaires;
}

}  // namespace ludus::transport
