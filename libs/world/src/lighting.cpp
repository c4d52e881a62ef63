#include "ludus/world/lighting.h"

#include "rules.h"

namespace ludus::world {
namespace {

bool emits(const Material& material) { return material.emission.factor != Vec3(0); }
bool shines(const Light& light) { return light.intensity != Vec3(0); }

/// For each material, whether a placed surface has it.
std::vector<bool> placed_materials(const SceneTables& tables) {
    std::vector<bool> objects(tables.objects.size());
    for (const Placement& placement : tables.placements) objects[placement.object] = true;
    std::vector<bool> materials(tables.materials.size());
    for (std::size_t object = 0; object < objects.size(); ++object) {
        if (!objects[object]) continue;
        for (const Part& part : tables.parts_of(tables.objects[object])) materials[part.material] = true;
    }
    return materials;
}

}  // namespace

std::vector<LightSwitch> list_lights(const Document& document) {
    const World& world = document.world();
    const Assembly& scene = document.scene();
    const SceneTables& tables = scene.tables();
    std::vector<LightSwitch> list;
    for (Index row = 0; row < tables.lights.size(); ++row) {
        const LightId id = scene.light_id(row);
        const std::string& item = world.items.at(id.item).name;
        list.push_back({id, row, id.key.empty() ? item : item + '/' + id.key, to_string(tables.lights[row].kind),
                        !value_or_default(world.lights, id).off, shines(tables.lights[row])});
    }
    const std::vector<bool> placed = placed_materials(tables);
    for (Index row = 0; row < tables.materials.size(); ++row) {
        const MaterialId id = scene.material_id(row);
        const MaterialEdit edit = value_or_default(world.materials, id);
        const bool is_replaced = edit.mapped_to && !placed[row];
        if (is_replaced || !emits(with_edit(scene.authored_material(row), edit))) continue;
        list.push_back({id, row, to_string(id), "emitter", !edit.emission_off, placed[row] && !edit.emission_off});
    }
    return list;
}

bool renders_black(const SceneTables& tables) {
    const auto glows = [](const Medium& medium) { return medium.emission != Vec3(0); };
    if (tables.placements.empty() || std::ranges::any_of(tables.lights, shines) ||
        std::ranges::any_of(tables.media, glows)) {
        return false;
    }
    const std::vector<bool> placed = placed_materials(tables);
    for (std::size_t row = 0; row < placed.size(); ++row) {
        const Material& material = tables.materials[row];
        if (placed[row] && (emits(material) || material.model == MaterialModel::Unlit)) return false;
    }
    return true;
}

Index first_disabled_light(const SceneTables& tables) {
    for (const LightKind kind : {LightKind::Distant, LightKind::Spot}) {
        const auto light = std::ranges::find_if(
            tables.lights, [&](const Light& other) { return other.kind == kind && !shines(other); });
        if (light != tables.lights.end()) return static_cast<Index>(light - tables.lights.begin());
    }
    return kNone;
}

}  // namespace ludus::world
