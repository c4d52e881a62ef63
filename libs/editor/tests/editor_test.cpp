#include <fmt/format.h>

#include "fixtures.h"
#include "ludus/image/encode.h"
#include "ludus/world/edits.h"

namespace ludus::editor {
namespace {

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

struct Bench {
    test::Scratch scratch;
    Editor editor;

    void settle() {
        const auto step = [&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            editor.update();
        };
        test::repeat_until(step, [&] { return !editor.busy(); });
    }
    void choose(std::string name) {
        settle();
        REQUIRE(editor.browser);
        editor.browser->name = std::move(name);
        editor.submit_browser();
        settle();
    }
    [[nodiscard]] std::size_t items() const { return editor.document().world().items.size(); }
};

TEST_CASE_METHOD(Bench, "A scene that is only looked at needs no saving, and an unlit one is offered a sun") {
    editor.open(scratch.write("part.obj", kTriangle));
    settle();
    CHECK(editor.scene().tables().info.placed_triangles == 1);
    CHECK_FALSE(editor.document().dirty());
    CHECK(editor.outline().renders_black);
    editor.add(world::ItemKind::Sun);
    settle();
    CHECK_FALSE(editor.outline().renders_black);
    CHECK(editor.selection().light);
    editor.undo();
    editor.quit();
    settle();
    CHECK(editor.selection() == Selection());
    CHECK(editor.closed());
}

TEST_CASE_METHOD(Bench, "Unsaved changes are asked about, and saving goes on with what was asked for") {
    editor.add(world::ItemKind::Box);
    editor.quit();
    settle();
    REQUIRE(editor.question());
    editor.answer(0);
    settle();
    editor.answer(std::nullopt);
    editor.save_as(scratch / "project/first");
    settle();
    CHECK_FALSE(editor.closed());

    editor.add(world::ItemKind::Panel);
    editor.new_world();
    editor.answer(0);
    settle();
    CHECK(items() == 0);
    editor.add(world::ItemKind::Box);
    editor.open(scratch / "project/first.luworld.json");
    editor.answer(0);
    choose("\"second\" ");
    CHECK(items() == 2);
    CHECK(std::filesystem::exists(scratch / "project/second.luworld.json"));

    editor.save_as(scratch / "project/second");
    settle();
    REQUIRE(editor.question());
    CHECK(editor.question()->choices.front().label == "Replace");
}

TEST_CASE_METHOD(Bench, "Editing goes on during a save, and what it missed is still unsaved") {
    const std::filesystem::path file = scratch / "project/main.luworld.json";
    const auto saved_items = [&] { return unwrap(project::Session::open(file)).document().world().items.size(); };
    editor.add(world::ItemKind::Box);
    editor.save_as(file);
    editor.add(world::ItemKind::Sun);
    editor.quit();
    settle();
    CHECK(saved_items() == 1);
    REQUIRE(editor.question());
    editor.answer(std::nullopt);
    editor.undo();
    settle();
    CHECK_FALSE(editor.document().dirty());

    editor.add(world::ItemKind::Sun);
    editor.save();
    editor.add(world::ItemKind::Sky);
    editor.save();
    editor.quit();
    settle();
    CHECK(saved_items() == 3);
    CHECK(editor.closed());
}

TEST_CASE_METHOD(Bench, "An export has its licences, outlasts the next task, and can be imported") {
    scratch.write("LICENSE.txt", "Free for all.\n");
    editor.open(scratch.write("part.obj", kTriangle));
    settle();
    editor.browse(FilePurpose::ExportBundle);
    settle();
    editor.browser->name = scratch / "level";
    editor.submit_browser();
    editor.reimport("part");
    settle();
    CHECK(scratch.read("level.LICENSE.txt").contains("Free for all."));
    editor.discard_preview();
    editor.drop(scratch / "level.luscn");
    settle();
    CHECK(editor.scene().tables().info.placed_triangles == 2);
    CHECK(editor.selection().node == world::NodeId{2});
}

TEST_CASE_METHOD(Bench, "Dropped scenes take turns, and a preview takes an environment") {
    const std::array<float, 6> sky{1, 2, 3, 4, 5, 6};
    write_file(scratch / "sky.pfm", unwrap(encode_pfm({{2, 1, {SampleType::F32, 3}}, bytes_of(sky)})));
    editor.drop(scratch.write("part.obj", kTriangle));
    editor.drop(scratch.write("wall.pbrt", test::kWallScene));
    settle();
    editor.drop(scratch / "sky.pfm");
    settle();
    CHECK(editor.shown().tables.lights.size() == 1);
    editor.choose_environment({});
    settle();
    CHECK(editor.shown().tables.lights.empty());
    editor.discard_preview();
    settle();
    REQUIRE(editor.preview());
    CHECK(editor.preview()->report.entry == "wall.pbrt");

    scratch.write("wall.pbrt", std::string(test::kWallScene) + "# Changed\n");
    editor.commit_preview();
    settle();
    REQUIRE(editor.error());
    CHECK(editor.error()->code == code::kSourceChanged);
    CHECK(items() == 0);
}

TEST_CASE_METHOD(Bench, "A cancelled or a failed import leaves the World alone") {
    editor.import_scene({.entry = scratch.write("part.obj", kTriangle)});
    editor.cancel_task();
    settle();
    CHECK_FALSE(editor.preview());
    CHECK_FALSE(editor.error());
    editor.drop(scratch / "absent.glb");
    settle();
    CHECK(editor.error());
    editor.browse(FilePurpose::Import);
    choose(scratch / "absent.glb");
    CHECK(editor.browser->problem.contains("absent.glb"));
}

TEST_CASE_METHOD(Bench, "The hierarchy opens to a selection, and is searched") {
    std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int i = 0; i < 30; ++i) text += fmt::format("o piece{}\nf 1 2 3\n", i);
    editor.open(scratch.write("pieces.obj", text));
    settle();
    CHECK(editor.outline().rows.size() == 1);
    editor.select_part(7, 0);
    settle();
    CHECK(editor.outline().rows.size() == 31);
    editor.remove_selection();
    editor.search("PIECE2");
    settle();
    CHECK(editor.scene().tables().placements.size() == 29);
    CHECK(editor.outline().rows.size() == 12);
}

TEST_CASE_METHOD(Bench, "The path tracer follows the camera, and its frame is saved raw") {
    editor.open(scratch.write("wall.pbrt", test::kWallScene));
    editor.view = {.path_trace = true, .samples = 2, .size = {9, 9}};
    settle();
    CHECK(editor.outline().unresolved.size() == 1);
    REQUIRE(editor.traced());
    editor.browse(FilePurpose::SaveFrame);
    choose(scratch / "frame");
    const Picture saved = unwrap(from_exr(InputFile(scratch / "frame.exr").read_all(), "frame.exr"));
    CHECK(std::abs(saved.color().view().samples<Vec3>()[40].r - 0.8F * 2 / 3.14159F) < 0.01F);

    editor.browse(FilePurpose::SaveFrame);
    choose(scratch / "frame.PNG");
    CHECK(scratch.read("frame.PNG").starts_with("\x89PNG"));

    editor.camera.target.x += 100;
    settle();
    CHECK(editor.traced()->raw->color().view().samples<Vec3>()[40] == Vec3(0));
}

}  // namespace
}  // namespace ludus::editor
