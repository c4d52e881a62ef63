// Where a new item goes, and how large and bright it is, so that it shows in the start view at once.

#include <numbers>

#include "editing.h"
#include "ludus/core/direction.h"
#include "ludus/world/lighting.h"
#include "placing.h"
#include "probe.h"

namespace ludus::world {
namespace {

// A white surface that faces this many lux has a radiance of one nit, which is shown as white.
constexpr double kWhiteLux = std::numbers::pi;

struct Site {
    DVec3 box{0, 0.5, 0};
    DVec3 lamp{0, 3, 0};
    double size = 1;   ///< Of a box or a panel.
    double reach = 3;  ///< From the lamp to what it lights.
};

double rounded(double value) { return rounded_for(value, value); }

/// Beside and above all that there is.
Site site_around(const DBounds& bounds) {
    const double extent = bounds.empty() ? 0 : std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    if (extent == 0) return {};
    const DVec3 centre = bounds.centre();
    const double size = rounded(extent / 4);
    return {{bounds.upper.x + size, bounds.lower.y + size / 2, centre.z},
            {centre.x, bounds.upper.y + extent / 2, centre.z},
            size,
            extent / 2 + bounds.size().y / 2};
}

/// Halfway to what the view looks at: a box on the floor if there is one near, and a lamp below any ceiling.
/// Bounds would mislead here, since a room often stands on a vast ground.
Site find_site(const Assembly& scene) {
    const SceneInfo& info = scene.tables().info;
    const Camera& view = scene.tables().cameras[info.camera];
    const DVec3 ahead = unit_or_zero(view.target - view.eye);
    const double depth = info.camera_is_framed != 0 ? kNoSurface : distance_to_surface(scene, view.eye, ahead) / 2;
    if (depth == kNoSurface) return site_around(info.bounds);

    const DVec3 up(0, 1, 0);
    const DVec3 spot = view.eye + ahead * depth;
    const double size = rounded(depth / 8);
    const double floor = distance_to_surface(scene, spot, -up);
    const double ceiling = distance_to_surface(scene, spot, up);
    return {floor < depth / 3 ? spot - up * (floor - size / 2) : spot, spot + up * std::min(depth / 4, ceiling / 2),
            size, depth / 2};
}

// Over the viewer's left shoulder, unless the source shows where it meant its light to come from.
Vec3 sun_direction(const SceneTables& tables, const Camera& view) {
    if (const Index light = first_disabled_light(tables); light != kNone) return tables.lights[light].direction;
    const DVec3 ahead = unit_or_zero((view.target - view.eye) * DVec3(1, 0, 1));
    const DVec3 direction = ahead * 0.5 + cross(ahead, DVec3(0, 1, 0)) * 0.4 - DVec3(0, 0.8, 0);
    return round(direction * 100.0) / 100.0 + 0.0;
}

/// Of a light, or of a shape's material.
Settings first_settings(ItemKind kind, const SceneTables& tables, const Site& site) {
    const Camera& view = tables.cameras[tables.info.camera];
    const double lux = kWhiteLux / view.exposure;
    const double candela = lux * site.reach * site.reach;
    const auto grey = [](double value) { return Vec3(static_cast<float>(rounded(value))); };
    switch (kind) {
        case ItemKind::Box: return {};
        case ItemKind::Panel: return {{"base_color", Vec3(0)}, {"emission", grey(candela / (site.size * site.size))}};
        case ItemKind::Sun: return {{"direction", sun_direction(tables, view)}, {"intensity", grey(lux)}};
        case ItemKind::Sky: return {{"intensity", grey(lux / kWhiteLux / 2)}};
        // Six half extents away, its beams have spread their light over twice the panel's area.
        case ItemKind::Luminaire: return {{"half_extent", grey(site.reach / 6)}, {"intensity", grey(2 * lux)}};
        default: return {{"intensity", grey(candela)}};
    }
}

Transform first_transform(ItemKind kind, const Site& site) {
    if (kind == ItemKind::Sun || kind == ItemKind::Sky) return {};
    const DVec3 place = kind == ItemKind::Box ? site.box : site.lamp;
    return {.translation = {rounded_for(place.x, site.size), rounded_for(place.y, site.size),
                            rounded_for(place.z, site.size)},
            .scale = DVec3(is_shape(kind) ? site.size : 1)};
}

}  // namespace

Result<ItemId> add_item(Document& document, ItemKind kind) {
    return guarded([&] {
        if (kind == ItemKind::Scene) refuse("a scene is added by importing it");
        const Site site = find_site(document.scene());
        Item item{.kind = kind, .name = std::string(to_string(kind)), .transform = first_transform(kind, site)};
        Settings settings = first_settings(kind, document.scene().tables(), site);
        // A scene of absurd size could give values that a World's file does not hold.
        require(transform_fault(item.transform));
        for (const auto& [name, value] : settings) {
            require(is_light(kind) ? light_fault(name, value) : material_fault(name, value));
        }

        std::vector<Change> changes;
        if (is_shape(kind)) {
            const MaterialId material = free_material(document.world(), item.name);
            item.uses = material.key;

            changes.emplace_back(
                Put<MaterialId, MaterialEdit>{material, MaterialEdit{.settings = std::move(settings)}});
        } else {
            changes.emplace_back(
                Put<LightId, LightEdit>{{document.world().next_item, {}}, LightEdit{std::move(settings)}});
        }
        return add(document, fmt::format("Add a {}", to_string(kind)), std::move(item), std::move(changes));
    });
}

}  // namespace ludus::world
