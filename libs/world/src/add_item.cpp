// Where a new item goes, and how large and bright it is, so that it shows in the start view at once.

#include <numbers>

#include "editing.h"
#include "ludus/core/direction.h"
#include "ludus/world/lighting.h"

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

/// Two significant digits, which a person can read and edit.
double rounded(double value, double size) {
    const double exponent = std::floor(std::log10(size)) - 1;
    const double unit = std::pow(10, std::abs(exponent));
    return (exponent < 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit) + 0.0;
}

double rounded(double value) { return rounded(value, value); }

Site find_site(const DBounds& bounds, const Camera& view) {
    const double extent = bounds.empty() ? 0 : std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    if (extent == 0) return {};
    const DVec3 centre = bounds.centre();
    if (clamp(view.eye, bounds.lower, bounds.upper) != view.eye) {
        const double size = rounded(extent / 4);
        return {{bounds.upper.x + size, bounds.lower.y + size / 2, centre.z},
                {centre.x, bounds.upper.y + extent / 2, centre.z},
                size,
                extent / 2 + bounds.size().y / 2};
    }
    // From inside, it is likely a room: stay well before the wall that the view meets, and below the ceiling.
    const DVec3 ahead = unit_or_zero(view.target - view.eye);
    double wall = extent;
    for (int axis = 0; axis < 3; ++axis) {
        if (ahead[axis] == 0) continue;
        wall = std::min(wall, ((ahead[axis] > 0 ? bounds.upper : bounds.lower)[axis] - view.eye[axis]) / ahead[axis]);
    }
    const double depth = std::max(wall, extent / 100) / 3;
    const DVec3 spot = view.eye + ahead * depth;
    return {spot, spot + DVec3(0, std::min(depth, bounds.upper.y - spot.y) / 3, 0), rounded(depth / 6), depth / 2};
}

// Over the viewer's left shoulder, unless the source shows where it meant its light to come from.
Vec3 sun_direction(const SceneTables& tables, const Camera& view) {
    if (const Index light = first_disabled_light(tables); light != kNone) return tables.lights[light].direction;
    const DVec3 ahead = unit_or_zero((view.target - view.eye) * DVec3(1, 0, 1));
    const DVec3 direction = ahead * 0.5 + cross(ahead, DVec3(0, 1, 0)) * 0.4 - DVec3(0, 0.8, 0);
    return round(direction * 100.0) / 100.0 + 0.0;
}

}  // namespace

Result<ItemId> add_item(Document& document, ItemKind kind) {
    return guarded([&] {
        if (kind == ItemKind::Scene) refuse("a scene is added by importing it");
        const SceneTables& tables = document.scene().tables();
        const Camera& view = tables.cameras[tables.info.camera];
        const Site site = find_site(tables.info.bounds, view);
        const double lux = kWhiteLux / view.exposure;
        const double candela = lux * site.reach * site.reach;
        const auto grey = [](double value) { return Vec3(static_cast<float>(rounded(value))); };

        Item item{.kind = kind, .name = std::string(to_string(kind))};
        if (kind != ItemKind::Sun && kind != ItemKind::Sky) {
            const DVec3 place = kind == ItemKind::Box ? site.box : site.lamp;
            for (int axis = 0; axis < 3; ++axis) item.transform.translation[axis] = rounded(place[axis], site.size);
        }
        Settings settings;
        if (kind == ItemKind::Panel)
            settings = {{"base_color", Vec3(0)}, {"emission", grey(candela / (site.size * site.size))}};
        if (kind == ItemKind::Sun) settings = {{"direction", sun_direction(tables, view)}, {"intensity", grey(lux)}};
        if (kind == ItemKind::Sky) settings = {{"intensity", grey(lux / kWhiteLux / 2)}};
        if (kind == ItemKind::Point || kind == ItemKind::Spot) settings = {{"intensity", grey(candela)}};
        for (const auto& [name, value] : settings)
            require(is_light(kind) ? light_fault(name, value) : material_fault(name, value));

        std::vector<Change> changes;
        if (is_shape(kind)) {
            const MaterialId material = free_material(document.world(), item.name);
            item.uses = material.key;
            item.transform.scale = DVec3(site.size);
            changes.emplace_back(
                Put<MaterialId, MaterialEdit>{material, MaterialEdit{.settings = std::move(settings)}});
        } else {
            changes.emplace_back(
                Put<LightId, LightEdit>{{document.world().next_item, {}}, LightEdit{std::move(settings)}});
        }
        require(transform_fault(item.transform));
        return add(document, fmt::format("Add a {}", to_string(kind)), std::move(item), std::move(changes));
    });
}

}  // namespace ludus::world
