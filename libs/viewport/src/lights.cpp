#include "lights.h"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "ludus/core/color.h"
#include "ludus/core/direction.h"

namespace ludus::viewport {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

bool shines(const Vec3& color) { return std::max({color.r, color.g, color.b}) > 0; }

/// The triangles of a mesh that face most nearly along one of the six axes.
struct Facet {
    DVec3 vector_area{0};
    DVec3 moment{0};  ///< The sum of centroids times areas.
    double area = 0;
};
using Facets = std::array<Facet, 6>;

Facets facets_of(const MeshView& mesh) {
    Facets facets;
    for (const Triangle& triangle : mesh.triangles) {
        const DVec3 a = mesh.positions[triangle.x];
        const DVec3 b = mesh.positions[triangle.y];
        const DVec3 c = mesh.positions[triangle.z];
        const DVec3 normal = cross(b - a, c - a) / 2.0;
        int axis = std::abs(normal.y) > std::abs(normal.x) ? 1 : 0;
        if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
        Facet& facet = facets[static_cast<std::size_t>(normal[axis] < 0 ? axis + 3 : axis)];
        facet.vector_area += normal;
        facet.moment += (a + b + c) * (length(normal) / 3);
        facet.area += length(normal);
    }
    return facets;
}

void add_disks(const Facets& facets, const Affine& to_world, const Material& material, std::vector<Lamp>& disks) {
    for (const Facet& facet : facets) {
        const DVec3 vector_area = normal_matrix(to_world) * facet.vector_area;
        if (vector_area == DVec3(0)) continue;
        // A curved facet keeps its power.
        const auto area = static_cast<float>(facet.area * length(vector_area) / length(facet.vector_area));
        Lamp disk{LampKind::Disk, transform_point(to_world, facet.moment / facet.area), normalize(vector_area),
                  max(material.emission.factor, 0.0F) * area, area};
        disks.push_back(disk);
        disk.direction = -disk.direction;
        if (material.emits_both_sides != 0) disks.push_back(disk);
    }
}

Lamp sphere_lamp(const AnalyticShape& sphere, const Affine& to_world, const Vec3& emission) {
    const float radius = sphere.radius * static_cast<float>(length(to_world[0]));
    const float area = kPi * radius * radius;
    return {LampKind::Point, transform_point(to_world, sphere.centre), Vec3(0), max(emission, 0.0F) * area, area};
}

/// Spheres shine evenly, and go straight to `lamps`.
std::vector<Lamp> emitting_disks(const SceneSource& source, std::vector<Lamp>& lamps) {
    const SceneTables& tables = source.tables;
    std::map<Index, Facets> facets;
    std::vector<Lamp> disks;
    for (const Placement& placement : tables.placements) {
        for (const Part& part : tables.parts_of(tables.objects[placement.object])) {
            const Material& material = tables.materials[part.material];
            if (!shines(material.emission.factor) || material.emission.texture != kNone) continue;
            const AnalyticShape& shape = tables.meshes[part.mesh].shape;
            if (shape.kind == ShapeKind::Sphere) {
                lamps.push_back(sphere_lamp(shape, placement.to_world, material.emission.factor));
                continue;
            }
            const auto [place, is_new] = facets.try_emplace(part.mesh);
            if (is_new) place->second = facets_of(source.mesh(part.mesh).content);
            add_disks(place->second, placement.to_world, material, disks);
        }
    }
    return disks;
}

Lamp merged(std::span<const Lamp> disks) {
    Lamp sum{.kind = LampKind::Disk};
    DVec3 direction(0);
    double total = 0;
    for (const Lamp& disk : disks) {
        const double weight = luminance(disk.intensity) + 1e-30;
        sum.position += disk.position * weight;
        direction += DVec3(disk.direction) * weight;
        sum.intensity += disk.intensity;
        sum.area += disk.area;
        total += weight;
    }
    sum.position /= total;
    sum.direction = unit_or_zero(direction);
    return sum;
}

/// Splits the disks, by direction while they differ much in that and then by place, into `count` groups of one lamp.
void cluster(std::span<Lamp> disks, std::size_t count, std::vector<Lamp>& lamps) {
    if (disks.size() <= count) {
        lamps.insert(lamps.end(), disks.begin(), disks.end());
        return;
    }
    if (count == 1) {
        lamps.push_back(merged(disks));
        return;
    }
    DBounds places;
    DBounds directions;
    for (const Lamp& disk : disks) {
        places.grow(disk.position);
        directions.grow(DVec3(disk.direction));
    }
    const bool by_direction = length(directions.size()) > 1;
    const DVec3 extent = (by_direction ? directions : places).size();
    int axis = extent.y > extent.x ? 1 : 0;
    if (extent.z > extent[axis]) axis = 2;
    const std::size_t half = disks.size() / 2;
    std::ranges::nth_element(disks, disks.begin() + static_cast<std::ptrdiff_t>(half), {}, [&](const Lamp& disk) {
        return by_direction ? disk.direction[axis] : disk.position[axis];
    });
    cluster(disks.first(half), count / 2, lamps);
    cluster(disks.subspan(half), count - count / 2, lamps);
}

Lamp luminaire_lamp(const Light& light) {
    const Mat3& axes = light.sky_to_world;
    return {.kind = LampKind::Luminaire,
            .position = light.position,
            .direction = axes[2],
            .intensity = max(light.intensity, 0.0F),
            .area = 4 * light.half_extent * light.half_extent,
            .shape = {axes[0], determinant(axes)}};
}

Lamp lamp_of(const Light& light) {
    if (light.kind == LightKind::Luminaire) return luminaire_lamp(light);
    LampKind kind = light.kind == LightKind::Distant ? LampKind::Sun : LampKind::Point;
    if (light.kind == LightKind::Spot) {
        kind = light.falloff == SpotFalloff::Smoothstep ? LampKind::SmoothSpot : LampKind::SquaredSpot;
    }
    return {kind,
            light.position,
            light.direction,
            max(light.intensity, 0.0F),
            0,
            light.range,
            {std::cos(light.outer_angle), std::cos(light.inner_angle), 0, 0}};
}

/// The solid angle that its intensity fills, or a luminaire's area.
float spread(const Lamp& lamp) {
    if (lamp.kind == LampKind::Luminaire) return lamp.area;
    if (lamp.kind == LampKind::Disk) return kPi;
    return lamp.kind == LampKind::Point ? 4 * kPi : kPi * (2 - lamp.shape.x - lamp.shape.y);
}

}  // namespace

std::vector<Lamp> gather_lamps(const SceneSource& source, std::span<const Lamp> sky_suns) {
    std::vector<Lamp> lamps(sky_suns.begin(), sky_suns.end());
    for (const Light& light : source.tables.lights) {
        if (light.kind != LightKind::Environment && shines(light.intensity)) lamps.push_back(lamp_of(light));
    }
    std::vector<Lamp> disks = emitting_disks(source, lamps);
    cluster(disks, kMostAreaLights, lamps);
    std::ranges::stable_sort(lamps, std::greater(), [](const Lamp& lamp) {
        return std::pair(lamp.kind == LampKind::Sun, luminance(lamp.intensity));
    });
    lamps.resize(std::min(lamps.size(), kMostLights));
    return lamps;
}

Vec3 bounced_radiance(std::span<const Lamp> lamps, const Vec3& mean_sky, const DBounds& bounds) {
    constexpr float kAlbedo = 0.45F;
    // Light from afar is taken to reach this share of the surfaces that hide the sky.
    constexpr float kOpenness = 0.25F;
    if (bounds.empty()) return Vec3(0);
    const Vec3 size = bounds.size();
    const float area = 2 * dot(size, size) + 1e-20F;
    Vec3 irradiance = mean_sky * (kPi * kOpenness);
    for (const Lamp& lamp : lamps) {
        irradiance += lamp.intensity * (lamp.kind == LampKind::Sun ? kOpenness / 4 : spread(lamp) / area);
    }
    return irradiance * (kAlbedo / (1 - kAlbedo) / kPi);
}

}  // namespace ludus::viewport
