// The editor is given the commands that its window would give, and after each step is held against a plain list of
// what should be there.

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "cases.h"
#include "importing.h"
#include "ludus/editor/editor.h"
#include "ludus/world/edits.h"

namespace ludus::bench::editor_suite {
namespace {

constexpr Check kImported{"tiles wrong after the import", exactly()};
constexpr Check kEdited{"tiles wrong after the edits", exactly()};
constexpr Check kUndone{"tiles wrong after undoing them all", exactly()};
constexpr Check kRedone{"tiles wrong after redoing them", exactly()};
constexpr Check kReloaded{"tiles wrong in another editor, after saving", exactly()};
constexpr Check kReimported{"tiles wrong after reimporting a changed source", exactly()};
constexpr Check kAssembled{"tiles wrong in the exported bundle", exactly()};

constexpr double kHalfTile = 0.375;
constexpr Vec3 kClay(0.5F, 0.125F, 0.0625F);
constexpr Vec3 kSlate(0.0625F, 0.0625F, 0.125F);
constexpr Vec3 kGlaze(0.0625F, 0.375F, 0.25F);

/// Its numbers are binary fractions, which no step may round.
struct Tile {
    DVec3 centre;
    Vec3 color;
};
using Tiles = std::map<std::string, Tile>;

std::string name_of(std::uint32_t tile) { return fmt::format("tile{}", tile); }

Tiles lay_floor(std::uint32_t side) {
    Tiles tiles;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const glm::uvec2 cell(i % side, i / side);
        tiles[name_of(i)] = {DVec3(cell.x, 0, cell.y), (cell.x + cell.y) % 2 == 0 ? kClay : kSlate};
    }
    return tiles;
}

Path write_floor(Run& run, const Tiles& tiles) {
    const auto material = [](const char* name, const Vec3& color) {
        return fmt::format("newmtl {}\nKd {} {} {}\n", name, color.r, color.g, color.b);
    };
    write_input(run, "source/floor.mtl", material("clay", kClay) + material("slate", kSlate));
    std::string text = "mtllib floor.mtl\n";
    for (const auto& [name, tile] : tiles) {
        text += fmt::format("o {}\nusemtl {}\n", name, tile.color == kClay ? "clay" : "slate");
        for (const auto& [x, z] : {std::pair{-1, -1}, {-1, 1}, {1, 1}, {1, -1}})
            text += fmt::format("v {} 0 {}\n", tile.centre.x + kHalfTile * x, tile.centre.z + kHalfTile * z);
        text += "f -4 -3 -2 -1\n";
    }
    return write_input(run, "source/floor.obj", text);
}

/// Those that are missing, extra, misplaced or of another colour.
double count_wrong(const SceneTables& tables, Tiles expected) {
    double wrong = 0;
    for (const Placement& placement : tables.placements) {
        const Part& part = tables.parts_of(tables.objects[placement.object]).front();
        const DVec3 centre = transform_bounds(placement.to_world, tables.meshes[part.mesh].bounds).centre();
        const auto tile = expected.extract(std::string(tables.text(tables.nodes[placement.node].name)));
        if (!tile || tile.mapped().centre != centre ||
            tile.mapped().color != tables.materials[part.material].base_color.factor)
            ++wrong;
    }
    return wrong + static_cast<double>(expected.size());
}

/// What the rounds of the cycle share.
struct Log {
    std::map<std::string, std::vector<double>> milliseconds;  ///< Of each step.
    bool takes_pictures = true;
};

/// An editor, whose every step is waited for and timed.
class Desk {
public:
    Desk(Run& run, Log& log) : run_(run), log_(log) {}

    void perform(const std::string& step, const std::function<void()>& commands) {
        const double seconds = seconds_of([&] {
            commands();
            settle();
        });
        log_.milliseconds[step].push_back(1e3 * seconds);
    }

    void settle() {
        for (editor.update(); editor.busy(); editor.update())
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        if (editor.error()) throw Failure(*editor.error());
    }

    void commit_import() {
        settle();
        editor.commit_preview();
    }

    void expect(const Check& check, const Tiles& tiles) {
        run_.compare(check, count_wrong(editor.scene().tables(), tiles), 0);
    }

    void show(std::string_view caption) {
        if (!log_.takes_pictures) return;
        editor.view = {.path_trace = true, .samples = 8, .size = glm::uvec2(3, 2) * (run_.quick() ? 24U : 200U)};
        const DBounds& bounds = editor.scene().tables().info.bounds;
        editor.camera = {.eye = bounds.centre() + DVec3(0.5, 0.8, 1.2) * bounds.size().x, .target = bounds.centre()};
        settle();
        run_.picture(caption, editor.traced()->raw->color().view());
        editor.view.path_trace = false;
    }

    editor::Editor editor;

private:
    Run& run_;
    Log& log_;
};

/// Lifts every third tile into a ramp, hides every seventh and glazes the slate, each as one step of the history.
/// Returns how many steps that was.
std::size_t edit_floor(editor::Editor& editor, std::uint32_t count, Tiles& tiles) {
    const auto [item, source] = *editor.document().world().items.begin();
    std::size_t steps = 1;
    for (std::uint32_t i = 0; i < count; ++i) {
        const world::NodeId node{item, name_of(i)};
        if (i % 7 == 6) {
            editor.select({.node = node});
            editor.update();
            editor.remove_selection();
            tiles.erase(node.path);
        } else if (i % 3 == 1) {
            const DVec3 lift(0, 0.5 + tiles[node.path].centre.x / 8, 0);
            editor.edit([node, lift](world::Document& document) { return set_transform(document, node, {lift}); });
            tiles[node.path].centre += lift;
        } else {
            continue;
        }
        ++steps;
    }
    editor.edit([slate = world::MaterialId{source.uses, "slate"}](world::Document& document) {
        return set_parameter(document, slate, "base_color", kGlaze);
    });
    for (auto& [name, tile] : tiles) tile.color = tile.color == kSlate ? kGlaze : tile.color;
    editor.select({});
    return steps;
}

std::uint32_t tiles_a_side(Run& run) { return run.size("tiles a side", 6U, 40U); }

/// Ends with the World saved. Returns what it should hold.
Tiles first_sitting(Run& run, Log& log, const Path& world) {
    const std::uint32_t side = tiles_a_side(run);
    const Tiles floor = lay_floor(side);
    Tiles written = floor;
    if (run.planted("dropped-mesh")) written.erase(name_of(0));
    const Path source = write_floor(run, written);
    Desk desk(run, log);
    desk.perform("import", [&] {
        desk.editor.import_scene({.entry = source});
        desk.commit_import();
    });
    desk.expect(kImported, floor);
    desk.show("As imported");

    Tiles edited = floor;
    std::size_t steps = 0;
    desk.perform("all edits", [&] { steps = edit_floor(desk.editor, side * side, edited); });
    desk.expect(kEdited, edited);
    desk.perform("undoing them", [&] {
        for (std::size_t i = run.planted("missed-undo") ? 1 : 0; i < steps; ++i) desk.editor.undo();
    });
    desk.expect(kUndone, floor);
    desk.perform("save", [&] { desk.editor.save_as(world); });
    desk.perform("redoing them", [&] {
        for (std::size_t i = 0; i < steps; ++i) desk.editor.redo();
    });
    desk.expect(kRedone, edited);
    if (!run.planted("unsaved-edits")) desk.perform("save again", [&] { desk.editor.save(); });
    return edited;
}

void go_round(Run& run, Log& log) {
    const Path world = run.work() / "project/main.luworld.json";
    Tiles expected = first_sitting(run, log, world);
    // A project stands without its sources.
    remove_all(run.work() / "source");
    Desk desk(run, log);
    desk.perform("reload", [&] { desk.editor.open(world); });
    desk.expect(kReloaded, expected);
    desk.show("Edited, saved and reloaded");

    const std::uint32_t side = tiles_a_side(run);
    Tiles grown = lay_floor(side);
    grown["step"] = expected["step"] = {{-1, 0, 0}, kClay};
    write_floor(run, grown);
    desk.perform("reimport", [&] {
        desk.editor.reimport(desk.editor.document().world().sources.begin()->first);
        desk.commit_import();
    });
    desk.expect(kReimported, expected);

    const Path bundle = run.work() / "level.luscn";
    desk.perform("assemble and export", [&] {
        desk.editor.browse(editor::FilePurpose::ExportBundle);
        desk.settle();
        desk.editor.browser->name = bundle;
        desk.editor.submit_browser();
    });
    run.compare(kAssembled, count_wrong(unwrap(Bundle::open(bundle)).tables(), expected), 0);
}

/// Several times, so that each step's time has a spread that `compare` can allow for.
void run_cycle(Run& run) {
    Log log;
    for (unsigned left = run.size("rounds", 1U, 7U); left > 0; --left) {
        remove_all(run.work());
        go_round(run, log);
        log.takes_pictures = false;
    }
    for (const auto& [step, times] : log.milliseconds) run.measure({step, "ms"}, times);
}

}  // namespace

Case content_cycle() {
    return {
        .id = "editor/content-cycle",
        .topic = Topic::Content,
        .contract =
            "Every tile of a floor has the right place and colour after each step: import, edit, undo, redo, save, "
            "reload without the source, reimport, and export as one bundle.",
        .inputs = "A generated OBJ file.",
        .workload = "1,600 tiles and 686 edits, seven times",
        .checks = {kImported, kEdited, kUndone, kRedone, kReloaded, kReimported, kAssembled},
        .faults = {{"dropped-mesh", {kImported, kEdited, kRedone}},
                   {"missed-undo", {kUndone}},
                   {"unsaved-edits", {kReloaded, kReimported, kAssembled}}},
        .limitations = {"It drives the editor's state, and opens no window."},
        .scene = [](Run& run) { return write_floor(run, lay_floor(tiles_a_side(run))); },
        .run = run_cycle,
    };
}

}  // namespace ludus::bench::editor_suite
