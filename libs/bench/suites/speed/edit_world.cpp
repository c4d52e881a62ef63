// Worlds that are large in different ways, in the editor and under ludus-world.

#include <thread>

#include <fmt/format.h>

#include "cases.h"
#include "ludus/editor/editor.h"
#include "ludus/world/edits.h"
#include "race.h"

namespace ludus::bench::speed_suite {
namespace {

constexpr Check kPlaced{"triangles placed after an action", exactly()};
constexpr Check kKept{"a move is in the saved World"};

/// Each asset is a chain of `depth` nodes with a triangle each, and the items take turns to place the assets.
struct Extent {
    unsigned items = 1;
    unsigned assets = 1;
    unsigned depth = 1;
};

Path write_chain(Run& run, unsigned asset, unsigned depth) {
    std::string nodes;
    for (unsigned node = 1; node <= depth; ++node) {
        nodes += fmt::format(R"({{"name": "link{}", "mesh": 0, "translation": [0, 0, {}]{})", node, 1 + asset,
                             node < depth ? fmt::format(R"(, "children": [{}]}},)", node) : "}");
    }
    const std::string text = fmt::format(R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}],
"nodes": [{}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
"accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}}],
"bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"byteLength": 36,
"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}}]}})",
                                         nodes);
    const Path file = source_folder(run) / fmt::format("chain{0}/chain{0}.gltf", asset);
    create_directories(file.parent_path());
    write_file(file, bytes_of(text));
    return file;
}

Path write_world(Run& run, const Extent& extent) {
    project::Session session;
    Progress progress;
    for (unsigned asset = 0; asset < extent.assets; ++asset) {
        const project::Preview seen = unwrap(project::preview({write_chain(run, asset, extent.depth)}, progress));
        unwrap(session.accept({seen.request, seen.asset}));
    }
    std::vector<world::Change> copies;
    for (unsigned i = extent.assets; i < extent.items; ++i) {
        const glm::uvec2 cell(i % 317, i / 317);
        copies.emplace_back(
            world::Put<world::ItemId, world::Item>{i + 1, world::Item{.name = fmt::format("copy {}", i),
                                                                      .uses = fmt::format("chain{}", i % extent.assets),
                                                                      .transform = {{cell, 0}, {0, i % 360, 0}}}});
    }
    session.document().apply("Copy", std::move(copies));
    unwrap(session.save_as(run.work() / "project/main"));
    return session.path();
}

/// An editor without its window. What its update() takes, the window would stand still for.
class Desk {
public:
    explicit Desk(Run& run) : run_(run) {}

    void perform(const std::string& action, const std::function<void()>& commands) {
        double pause = 0;
        const double whole = seconds_of([&] {
            commands();
            for (;; std::this_thread::sleep_for(std::chrono::microseconds(100))) {
                pause = std::max(pause, seconds_of([&] { editor.update(); }));
                if (!editor.busy()) break;
            }
        });
        if (editor.error()) throw Failure(*editor.error());
        run_.measure({action + ": longest pause", "ms"}, 1e3 * pause);
        run_.measure({action + ": until done", "ms"}, 1e3 * whole);
        const auto placed = static_cast<double>(editor.scene().tables().info.placed_triangles);
        run_.compare(kPlaced, placed, triangles, action);
    }

    void move(const world::NodeId& node, double height) {
        editor.edit([=](world::Document& document) { return set_transform(document, node, {{0, height, 0}}); });
    }

    editor::Editor editor;
    double triangles = 0;  ///< That the next action should leave.

private:
    Run& run_;
};

void edit(Run& run, Desk& desk, const Extent& extent) {
    editor::Editor& editor = desk.editor;
    const world::NodeId deepest = editor.scene().node_id(extent.depth);
    desk.perform("select", [&] { editor.select({.node = deepest}); });
    desk.perform("move", [&] { desk.move(deepest, 1); });
    desk.perform("search", [&] { editor.search("7"); });
    editor.search("");
    desk.triangles += extent.depth;
    desk.perform("duplicate", [&] { editor.duplicate_selection(); });
    desk.triangles -= extent.depth;
    desk.perform("delete", [&] { editor.remove_selection(); });
    desk.triangles += extent.depth;
    desk.perform("undo", [&] { run.planted("missed-undo") ? editor.redo() : editor.undo(); });
    desk.triangles += 12;
    desk.perform("add a box", [&] { editor.add(world::ItemKind::Box); });

    const unsigned steps = run.size("steps of history", 10U, 100'000U);
    desk.perform("a long history", [&] {
        for (unsigned step = 0; step < steps; ++step) desk.move({1}, 2 + step);
    });
    desk.perform("undoing it", [&] {
        for (unsigned step = 0; step < steps; ++step) editor.undo();
    });
    if (!run.planted("unsaved")) desk.perform("save", [&] { editor.save(); });
    const project::Session saved = unwrap(project::Session::open(editor.session().path()));
    run.require(kKept, transform_of(saved.document().world(), deepest).translation.y == 1);
}

void import_and_trace(Run& run, Desk& desk, const Extent& extent) {
    editor::Editor& editor = desk.editor;
    write_chain(run, 0, extent.depth + 1);
    desk.perform("preview", [&] { editor.reimport("chain0"); });
    const unsigned instances = (extent.items - 1) / extent.assets + 2;  // With the duplicate.
    desk.triangles += instances;
    desk.perform("reimport", [&] { editor.commit_preview(); });
    desk.perform("first traced frame", [&] { editor.view = {.path_trace = true, .samples = 1, .size = {64, 64}}; });
}

void measure(Run& run, const Extent& full) {
    const unsigned assets = run.size("assets", std::min(full.assets, 3U), full.assets);
    const Extent extent{std::max(assets, run.size("items", std::min(full.items, 6U), full.items)), assets,
                        run.size("depth", std::min(full.depth, 5U), full.depth)};
    const Path world = write_world(run, extent);
    const auto command = [&](const char* name, std::initializer_list<std::string> more) {
        return Program{fmt::format("ludus-world {}", name), {*find_program("ludus-world"), {name, world}}}.with(more);
    };
    Desk desk(run);
    desk.triangles = static_cast<double>(extent.items) * extent.depth;
    desk.perform("open", [&] { desk.editor.open(world); });
    edit(run, desk, extent);
    import_and_trace(run, desk, extent);
    race_and_record(
        run, std::array{contender(command("check", {})), contender(command("list", {})),
                        contender(command("add", {"point"})), contender(command("bundle", {run.work() / "out"}))});
}

Case world_case(std::string id, std::string workload, const Extent& extent) {
    return {
        .id = std::move(id),
        .contract =
            "Each action of the editor leaves the right triangles, and is timed with the longest pause that it "
            "causes. So are commands of ludus-world, as whole processes; the plain figures are those of check.",
        .inputs = "Generated glTF files, imported into a project.",
        .workload = std::move(workload),
        .needs = {needs_program("ludus-world")},
        .checks = {kPlaced, kKept},
        .faults = {{"missed-undo", {kPlaced}}, {"unsaved", {kKept}}},
        .limitations = {"It opens no window, so drawing is not timed. Each action of the editor is timed once."},
        .run = [extent](Run& run) { measure(run, extent); },
    };
}

}  // namespace

std::vector<Case> edit_world() {
    return {world_case("speed/world-items", "100,000 items", {.items = 100'000}),
            world_case("speed/world-depth", "a hierarchy 10,000 nodes deep", {.depth = 10'000}),
            world_case("speed/world-assets", "5,000 assets", {.items = 5'000, .assets = 5'000})};
}

}  // namespace ludus::bench::speed_suite
