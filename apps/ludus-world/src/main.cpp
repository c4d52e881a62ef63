#include <charconv>

#include "budget_options.h"
#include "commands.h"
#include "ludus/app/command_line.h"

namespace ludus::app {
namespace {

constexpr const char* kExamples = R"(WORLD is a .luworld.json file, or a project's folder for its main World.

Examples:
  ludus-world new game
  ludus-world preview sofa.glb
  ludus-world import game classroom/scene-v4.pbrt
  ludus-world import game sofa.glb --at 1,0,-2 --rotate 0,90,0
  ludus-world report game sofa
  ludus-world list game --search leg
  ludus-world hide game sofa/legs
  ludus-world show game sofa/legs
  ludus-world duplicate game sofa --name spare
  ludus-world move game spare --at 4,0,-2
  ludus-world rename game spare couch
  ludus-world remove game couch
  ludus-world materials game
  ludus-world material game sofa/fabric base_color=0.8,0.1,0.1
  ludus-world add game sun
  ludus-world lights game
  ludus-world light game sun intensity=3 direction=-1,-2,0
  ludus-world view game --eye 0,2,5 --target 0,0,0
  ludus-world undo game
  ludus-world redo game
  ludus-world reimport game sofa
  ludus-world prune game
  ludus-world assets game
  ludus-world check game
  ludus-world bundle game out

`ludus-render game -o picture.png` shows a World.
Exit status: 0 done, 1 bad input or a failed check, 2 wrong usage.)";

/// Three numbers with commas between them, or where `may_be_one`, one for all three.
DVec3 parse_triple(const std::string& name, const std::string& text, bool may_be_one) {
    const std::vector<std::string> words = CLI::detail::split(text, ',');
    DVec3 triple(0);
    bool is_valid = words.size() == 3 || (may_be_one && words.size() == 1);
    for (int i = 0; i < 3 && is_valid; ++i) {
        const std::string word = CLI::detail::trim_copy(words[static_cast<std::size_t>(i) % words.size()]);
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), triple[i]);
        is_valid = error == std::errc() && end == word.data() + word.size();
    }
    if (!is_valid)
        throw CLI::ValidationError(name, may_be_one ? "must be a number, or X,Y,Z" : "must have the form X,Y,Z");
    return triple;
}

/// Declares one command's arguments.
class Command {
public:
    using Run = int (*)(const Arguments&);

    Command(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

    /// `name` is an option's, or in capitals a positional argument's.
    template <class Value>
    Command& optional(const char* name, Value Arguments::* member, const char* help, const char* form = "") {
        last_ = app_.add_option(name, arguments_.*member, help)->type_name(form);
        return *this;
    }
    template <class Value>
    Command& required(const char* name, Value Arguments::* member, const char* help) {
        optional(name, member, help).last_->required();
        return *this;
    }
    Command& flag(const char* name, bool Arguments::* member, const char* help) {
        last_ = app_.add_flag(name, arguments_.*member, help);
        return *this;
    }
    Command& triple(const char* name, std::optional<DVec3> Arguments::* member, const char* help) {
        const auto take = [&value = arguments_.*member, name, member](const std::string& text) {
            value = parse_triple(name, text, member == &Arguments::scale);
        };
        last_ = app_.add_option_function<std::string>(name, take, help)->type_name("X,Y,Z");
        return *this;
    }
    /// The option that was declared last cannot go with these.
    Command& excludes(std::initializer_list<const char*> others) {
        for (const char* other : others) last_->excludes(other);
        return *this;
    }

    Command& world() { return required("WORLD", &Arguments::world, "A World, or its project"); }
    Command& json() { return flag("--json", &Arguments::json, "Print JSON"); }
    Command& node() {
        return required("NODE", &Arguments::target, "An item's id or name, and for a source's node /PATH");
    }
    Command& name() { return optional("--name", &Arguments::name, "What to call it", "NAME"); }
    Command& approve() {
        return optional("--approve", &Arguments::approve, "Refuse unless the result is what `preview` gave this id",
                        "ID");
    }
    Command& placement() {
        return triple("--at", &Arguments::at, "Its position; for a source's node, its offset")
            .triple("--rotate", &Arguments::rotate, "Degrees about X, then Y, then Z")
            .triple("--scale", &Arguments::scale, "One factor, or three");
    }
    Command& files() {
        CookOptions& cook = arguments_.cook;
        app_.add_option("--root", cook.root, "The folder that may be read (default: the entry's)")->type_name("DIR");
        app_.add_option("--environment", cook.environment, "A latitude-longitude sky for a scene that has none")
            ->type_name("FILE");
        return *this;
    }
    Command& entry() {
        add_budget_options(app_, arguments_.cook);
        app_.parse_complete_callback([&app = app_, &cook = arguments_.cook] { check_budget_options(app, cook); });
        app_.add_flag("--strict", arguments_.cook.strict, "Fail if anything is approximated or left out");
        app_.add_flag("--keep-coordinates", arguments_.cook.import.keep_coordinates, "Do not mirror a pbrt scene");
        return required("ENTRY", &Arguments::entry, "A scene file, or a folder or .zip that holds one").files();
    }
    Command& settings() {
        const auto take = [&settings = arguments_.settings](const std::vector<std::string>& words) {
            for (const std::string& word : words) {
                const std::size_t sign = word.find('=');
                if (sign == std::string::npos) throw CLI::ValidationError(word, "must have the form NAME=VALUE");
                auto& [name, value] = settings.emplace_back(word.substr(0, sign), std::nullopt);
                if (sign + 1 < word.size()) value = parse_triple(name, word.substr(sign + 1), true);
            }
        };
        app_.add_option_function<std::vector<std::string>>("SETTING", take,
                                                           "NAME=NUMBER or NAME=X,Y,Z; NAME= restores it")
            ->type_name("");
        return flag("--on", &Arguments::on, "Let it give light")
            .flag("--off", &Arguments::off, "Stop its light")
            .excludes({"--on"});
    }

private:
    CLI::App& app_;
    Arguments& arguments_;
    CLI::Option* last_ = nullptr;
};

struct Program {
    CLI::App app{"Imports scenes into a project's Worlds, edits them, and assembles them into bundles.", "ludus-world"};
    Arguments arguments;
    Command::Run chosen = nullptr;

    Command add(const char* group, const char* name, Command::Run run, const char* help) {
        return {*app.add_subcommand(name, help)->group(group)->callback([this, run] { chosen = run; }), arguments};
    }
};

using A = Arguments;

void add_importing(Program& program) {
    const auto add = [&](auto... what) { return program.add("IMPORTING", what...); };
    add("new", run_new, "Make a project with an empty World, or one more World")
        .required("PATH", &A::world, "A folder, or a .luworld.json file");
    add("preview", run_preview, "Cook a scene, say what would change, and write nothing").entry().json();
    add("import", run_import, "Add a scene or a bundle to a World").world().entry().approve().name().placement().json();
    add("reimport", run_reimport, "Cook a source again, and keep its edits")
        .world()
        .optional("SOURCE", &A::target, "Its name, if the World has several")
        .optional("--from", &A::entry, "Where the scene is now", "ENTRY")
        .files()
        .flag("--source-lighting", &A::source_lighting, "Drop the chosen environment")
        .excludes({"--environment"})
        .flag("--dry-run", &A::dry_run, "Only preview")
        .approve()
        .json();
    add("bundle", run_bundle, "Assemble a World into one bundle, with its licences")
        .world()
        .required("OUT", &A::output, "A folder, or a .luscn file")
        .flag("--partial", &A::partial, "Go on without what is damaged or missing");
}

void add_listing(Program& program) {
    const auto add = [&](auto... what) { return program.add("LOOKING", what...); };
    add("list", run_list, "List the items, or the whole hierarchy")
        .world()
        .flag("--all", &A::all, "With the nodes of their sources")
        .optional("--search", &A::search, "Only nodes whose names hold this, in any letter case", "TEXT")
        .json();
    add("materials", run_materials, "List the materials").world().flag("--all", &A::all, "With default values").json();
    add("lights", run_lights, "List the lights and emitter groups")
        .world()
        .flag("--all", &A::all, "With default values")
        .json();
    add("assets", run_assets, "List the project's assets, and what uses them").world().json();
    add("report", run_report, "Print a source's import report")
        .world()
        .optional("SOURCE", &A::target, "Its name, if the World has several");
    add("check", run_check, "Check a World and its assets").world().json();
}

void add_editing(Program& program) {
    const auto add = [&](auto... what) { return program.add("EDITING", what...).world(); };
    add("add", run_add, "Add a light, a shape or an instance")
        .required("KIND", &A::target, "sun, point, spot, sky, luminaire, panel, box, or the name of a source")
        .name()
        .placement()
        .json();
    add("duplicate", run_duplicate, "Copy an item with its edits")
        .required("ITEM", &A::target, "Its id or name")
        .name()
        .placement()
        .json();
    add("remove", run_remove, "Remove an item").required("ITEM", &A::target, "Its id or name").json();
    add("move", run_move, "Set the transform of an item or a node").node().placement().json();
    add("rename", run_rename, "Rename an item or a node").node().required("NAME", &A::name, "Its new name").json();
    add("hide", run_hide, "Hide an item or a node").node().json();
    add("show", run_show, "Show it again").node().json();
    add("material", run_material, "Change, map or add a material")
        .required("MATERIAL", &A::target, "As `materials` names it")
        .settings()
        .flag("--new", &A::create, "Add it, as a material of the World's own")
        .optional("--model", &A::model, "Such as diffuse, metallic_roughness or project_brdf; source restores it",
                  "NAME")
        .optional("--map-to", &A::map_to, "Show another material in its place", "MATERIAL")
        .flag("--unmap", &A::reset, "Show itself again")
        .excludes({"--map-to"})
        .json();
    add("light", run_light, "Change or switch a light or an emitter group")
        .required("LIGHT", &A::target, "As `lights` names it")
        .settings()
        .json();
    add("view", run_view, "Set the start view")
        .triple("--eye", &A::eye, "Where the camera stands")
        .triple("--target", &A::look_at, "What it looks at")
        .triple("--up", &A::up, "Which way is up")
        .optional("--fov", &A::fov, "The vertical field of view", "DEGREES")
        .optional("--exposure", &A::exposure, "Multiplies radiance for display", "FACTOR")
        .flag("--frame", &A::frame, "Start from a view of everything")
        .flag("--reset", &A::reset, "Use the source's view again")
        .excludes({"--eye", "--target", "--up", "--fov", "--exposure", "--frame"})
        .json();
    add("prune", run_prune, "Drop the edits whose targets are gone").json();
    add("undo", run_undo, "Go back by one save");
    add("redo", run_redo, "Go forward again");
}

}  // namespace
}  // namespace ludus::app

// NOLINTNEXTLINE(bugprone-exception-escape): declaring options throws only for a mistake in this file.
int main(int argc, char** argv) {
    using namespace ludus;
    app::Program program;
    app::add_importing(program);
    app::add_listing(program);
    app::add_editing(program);
    program.app.require_subcommand(0, 1)->footer(app::kExamples);
    return app::run_program(program.app, argc, argv, [&] {
        if (program.chosen == nullptr) throw CLI::RequiredError("A command, such as `new FOLDER`,");
        return program.chosen(program.arguments);
    });
}
