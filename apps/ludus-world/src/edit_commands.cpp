#include <algorithm>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/project/saves.h"
#include "ludus/world/edits.h"
#include "workspace.h"

namespace ludus::app {
namespace {

using namespace world;

int edit(const Arguments& arguments, const std::function<Outcome(Document&)>& change) {
    return change_world(arguments, open_quietly(arguments),
                        [&](project::Session& session) { return change(session.document()); });
}

Outcome finish_new_item(Document& document, ItemId item, const Arguments& arguments) {
    place(document, {item, {}}, arguments);
    if (!arguments.name.empty()) unwrap(rename(document, {item, {}}, arguments.name));
    return {fmt::format("Added '{}' as item {}", document.world().items.at(item).name, item), item};
}

int hide_or_show(const Arguments& arguments, bool hidden) {
    return edit(arguments, [&](Document& document) {
        unwrap(set_hidden(document, find_node(document, arguments.target), hidden));
        return Outcome{fmt::format("{} '{}'", hidden ? "Hid" : "Showed", arguments.target)};
    });
}

/// `id` is a MaterialId or a LightId.
void set_values(Document& document, const auto& id, const Arguments& arguments) {
    for (const auto& [name, value] : arguments.settings) unwrap(set_parameter(document, id, name, value));
    if (arguments.on || arguments.off) unwrap(set_on(document, id, arguments.on));
}

std::optional<MaterialModel> find_model(const std::string& name) {
    std::string names;
    for (const MaterialModel model : assignable_models()) {
        if (to_string(model) == name) return model;
        names += fmt::format("{}, ", to_string(model));
    }
    if (name == "source") return {};
    fail(code::kInvalidArgument, {}, fmt::format("there is no model '{}'; there are {}and source", name, names));
}

int step(const Arguments& arguments, Result<bool> (*take)(const std::filesystem::path&), std::string_view verb,
         std::string_view done) {
    // The file is not opened, since a step back may be just what mends it.
    const std::filesystem::path file =
        is_directory(arguments.world) ? unwrap(project::Project::open(arguments.world)).main_world() : arguments.world;
    if (!unwrap(take(file)))
        fail(code::kInvalidArgument, {arguments.world.string()}, fmt::format("there is no save to {}", verb));
    print_line(fmt::format("{} one save", done));
    return kDone;
}

}  // namespace

int run_add(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        const auto* kind =
            std::ranges::find(kItemKinds, arguments.target, [](ItemKind other) { return to_string(other); });
        const bool is_kind = kind != kItemKinds.end() && *kind != ItemKind::Scene;
        if (!is_kind && !document.world().sources.contains(arguments.target)) {
            fail(code::kInvalidArgument, {},
                 fmt::format(
                     "'{}' is none of sun, point, spot, sky, luminaire, panel and box, nor a source of the World",
                     arguments.target));
        }
        const ItemId item = unwrap(is_kind ? add_item(document, *kind) : add_instance(document, arguments.target, {}));
        return finish_new_item(document, item, arguments);
    });
}

int run_duplicate(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        return finish_new_item(document, unwrap(duplicate(document, find_item(document, arguments.target))), arguments);
    });
}

int run_remove(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        unwrap(remove(document, find_item(document, arguments.target)));
        return Outcome{fmt::format("Removed '{}'", arguments.target)};
    });
}

int run_rename(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        unwrap(rename(document, find_node(document, arguments.target), arguments.name));
        return Outcome{fmt::format("Renamed '{}' to '{}'", arguments.target, arguments.name)};
    });
}

int run_hide(const Arguments& arguments) { return hide_or_show(arguments, true); }
int run_show(const Arguments& arguments) { return hide_or_show(arguments, false); }

int run_move(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        place(document, find_node(document, arguments.target), arguments);
        return Outcome{fmt::format("Moved '{}'", arguments.target)};
    });
}

int run_material(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        const MaterialId id = arguments.create ? unwrap(add_material(document, arguments.target))
                                               : find_material(document, arguments.target);
        if (!arguments.model.empty()) unwrap(set_model(document, id, find_model(arguments.model)));
        set_values(document, id, arguments);
        if (arguments.reset) unwrap(map_material(document, id, {}));
        if (!arguments.map_to.empty()) unwrap(map_material(document, id, find_material(document, arguments.map_to)));
        return Outcome{fmt::format("{} material '{}'", arguments.create ? "Added" : "Changed", to_string(id))};
    });
}

int run_light(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        std::visit([&](const auto& id) { set_values(document, id, arguments); },
                   find_light(document, arguments.target));
        return Outcome{fmt::format("Changed light '{}'", arguments.target)};
    });
}

int run_view(const Arguments& arguments) {
    return edit(arguments, [&](Document& document) {
        const SceneTables& tables = document.scene().tables();
        const Camera& start = tables.cameras[tables.info.camera];
        Camera view = arguments.frame ? frame_bounds(tables.info.bounds) : start;
        view.eye = arguments.eye.value_or(view.eye);
        view.target = arguments.look_at.value_or(view.target);
        view.up = arguments.up.value_or(arguments.eye || arguments.look_at ? DVec3(0, 1, 0) : view.up);
        view.exposure = arguments.exposure.value_or(start.exposure);
        if (arguments.fov) {
            view.projection = Projection::Perspective;
            view.vertical_fov_degrees = *arguments.fov;
        }
        unwrap(set_view(document, arguments.reset ? std::nullopt : std::optional(view)));
        return Outcome{"Set the start view"};
    });
}

int run_prune(const Arguments& arguments) {
    return edit(arguments, [](Document& document) {
        const std::size_t count = drop_unmatched_edits(document);
        return Outcome{fmt::format("Dropped {} edit{} that matched nothing", count, count == 1 ? "" : "s")};
    });
}

int run_undo(const Arguments& arguments) { return step(arguments, project::undo_save, "undo", "Undid"); }
int run_redo(const Arguments& arguments) { return step(arguments, project::redo_save, "redo", "Redid"); }

}  // namespace ludus::app
