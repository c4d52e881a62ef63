#include "editing.h"

namespace ludus::world {
namespace {

Index row_of(const Document& document, const MaterialId& id) {
    const Index row = document.scene().find(id);
    if (row == kNone) refuse(fmt::format("the World has no material '{}'", to_string(id)));
    return row;
}

Index row_of(const Document& document, const LightId& id) {
    const Index row = document.scene().find(id);
    if (row == kNone) refuse(fmt::format("'{}' has no light '{}'", item_of(document.world(), id.item).name, id.key));
    return row;
}

Result<> edit_material(Document& document, std::string label, const MaterialId& id, const auto& change) {
    return guarded([&] {
        Put<MaterialId, MaterialEdit> put{id, value_or_default(document.world().materials, id)};
        change(*put.value, row_of(document, id));
        // A material of the World's own is nothing but its entry.
        if (put.value == MaterialEdit{} && !id.source.empty()) put.value.reset();
        document.apply(std::move(label), {std::move(put)});
    });
}

Result<> edit_light(Document& document, std::string label, const LightId& id, const auto& change) {
    return guarded([&] {
        Put<LightId, LightEdit> put{id, value_or_default(document.world().lights, id)};
        change(*put.value, row_of(document, id));
        if (put.value == LightEdit{}) put.value.reset();
        document.apply(std::move(label), {std::move(put)});
    });
}

void set_or_erase(Settings& settings, std::string_view name, const std::optional<Vec3>& value) {
    if (value) {
        settings.insert_or_assign(std::string(name), *value);
    } else {
        settings.erase(std::string(name));
    }
}

template <class Record>
void require_read(std::span<const Parameter<Record>> table, std::string_view name, auto reader, std::string_view noun) {
    if (find_parameter(table, name)->is_read_by(reader)) return;
    refuse(fmt::format("{} has no effect on a {} {}", name, to_string(reader), noun));
}

}  // namespace

Material edited_material(const Document& document, Index material) {
    const Assembly& scene = document.scene();
    return with_edit(scene.authored_material(material),
                     value_or_default(document.world().materials, scene.material_id(material)));
}

Result<> set_parameter(Document& document, const MaterialId& material, std::string_view parameter,
                       const std::optional<Vec3>& value) {
    return edit_material(document, fmt::format("Set {}", parameter), material, [&](MaterialEdit& edit, Index row) {
        if (value || find_parameter(material_parameters(), parameter) == nullptr) {
            require(material_fault(parameter, value.value_or(Vec3(0))));
            require_read(material_parameters(), parameter, edited_material(document, row).model,
                         "material; change its model first");
        }
        set_or_erase(edit.settings, parameter, value);
    });
}

Result<> set_model(Document& document, const MaterialId& material, std::optional<MaterialModel> model) {
    return edit_material(document, "Change the model", material, [&](MaterialEdit& edit, Index row) {
        if (model == document.scene().authored_material(row).model) model.reset();
        if (model && !std::ranges::contains(assignable_models(), *model)) {
            refuse(fmt::format("a material cannot be given the model {}", to_string(*model)));
        }
        edit.model = model;
    });
}

Result<> map_material(Document& document, const MaterialId& material, std::optional<MaterialId> target) {
    return edit_material(document, "Map a material", material, [&](MaterialEdit& edit, Index row) {
        if (target && row_of(document, *target) == row) target.reset();
        edit.mapped_to = std::move(target);
    });
}

Result<MaterialId> add_material(Document& document, std::string_view name) {
    return guarded([&] {
        if (name.empty()) refuse("a material needs a name");
        MaterialId id = free_material(document.world(), name);
        document.apply("Add a material", {Put<MaterialId, MaterialEdit>{id, MaterialEdit{}}});
        return id;
    });
}

Result<> set_on(Document& document, const MaterialId& material, bool on) {
    return edit_material(document, on ? "Switch on" : "Switch off", material,
                         [&](MaterialEdit& edit, Index /*row*/) { edit.emission_off = !on; });
}

Light edited_light(const Document& document, Index light) {
    const Assembly& scene = document.scene();
    return with_edit(scene.authored_light(light), value_or_default(document.world().lights, scene.light_id(light)));
}

Result<> set_parameter(Document& document, const LightId& light, std::string_view parameter,
                       const std::optional<Vec3>& value) {
    return edit_light(document, fmt::format("Set {}", parameter), light, [&](LightEdit& edit, Index row) {
        if (value || find_parameter(light_parameters(), parameter) == nullptr) {
            require(light_fault(parameter, value.value_or(Vec3(0))));
            require_read(light_parameters(), parameter, document.scene().tables().lights[row].kind, "light");
        }
        set_or_erase(edit.settings, parameter, value);
    });
}

Result<> set_on(Document& document, const LightId& light, bool on) {
    return edit_light(document, on ? "Switch on" : "Switch off", light,
                      [&](LightEdit& edit, Index /*row*/) { edit.off = !on; });
}

}  // namespace ludus::world
