// Drives the real window on an X server of its own, with the pointer and the keyboard.

#include <fmt/format.h>

#include "fixtures.h"
#include "ludus/editor/driver.h"
#include "ludus/editor/play.h"
#include "ludus/world/edits.h"

namespace ludus::editor {
namespace {

struct User : Driver {
    User() try : Driver({.window = {.size = {1000, 700}, .scale = 1}}) {
    } catch (const Failure& failure) {
        const std::string& cause = failure.diagnostic().message;
        if (cause.ends_with("is not installed") || cause.starts_with("The display has no OpenGL")) SKIP(cause);
    }

    test::Scratch scratch;

    /// What the window shows near the middle of the picture, aside of the selection's arrows.
    glm::ivec3 color() {
        Image screen;
        unwrap(window.frame(&screen));
        const glm::uvec2 at = spot("Viewport", {0.45F, 0.55F});
        const auto pixel = screen.samples<std::uint8_t>().subspan((at.y * screen.shape.width + at.x) * std::size_t{3});
        return {pixel[0], pixel[1], pixel[2]};
    }
};

bool near(const glm::ivec3& a, const glm::ivec3& b) { return length(Vec3(a - b)) < 6; }

TEST_CASE_METHOD(User, "Import, preview, commit, edit, undo, save, reopen and path trace") {
    // The sRGB codes of reflectance × 2 lux / π.
    const glm::ivec3 red(189, 30, 30);
    const glm::ivec3 green(0, 209, 0);
    settle();
    click("Import a scene…");
    enter(scratch.write("wall.pbrt", test::kWallScene));
    REQUIRE(editor.preview());
    CHECK(editor.document().world().items.empty());
    CHECK(near(color(), red));

    click("Import previewed scene");
    REQUIRE(editor.scene().tables().placements.size() == 2);
    CHECK(near(color(), red));
    CHECK(window.locate("Map the first"));
    CHECK(window.locate("Import report (1 warning)"));

    click("Viewport", {0.45F, 0.55F});
    REQUIRE(editor.selection().material);
    CHECK(editor.selection().material->key == "paint");
    click("Base color", {0.3F, 0.5F});
    press("ctrl+a");
    enter("#00FF00");
    CHECK(near(color(), green));

    drag(spot("Viewport", Vec2(0.5F)) + glm::ivec2(0, -50), {0, -200});
    CHECK(editor.scene().bounds_of(editor.selected_node()).lower.y > 0);
    CHECK(color() == glm::ivec3(0));
    press("ctrl+z");

    // The handles are 80 pixels long, so 62 along a ring are 44°, and 80 along a shaft are twice the size.
    const auto transform = [&] { return world::transform_of(editor.document().world(), *editor.selection().node); };
    press("e");
    drag(spot("Viewport") + glm::ivec2(57, -57), {-44, -44});
    CHECK(distance(transform().rotation, DVec3(0, 0, 44)) < 1);
    press("ctrl+z");
    click("Scale##tool");
    drag(spot("Viewport") + glm::ivec2(0, -50), {0, -80});
    CHECK(transform() == world::Transform{.scale = {1, 2, 1}});
    press("ctrl+z");
    CHECK(near(color(), green));
    press("ctrl+z");
    CHECK(near(color(), red));
    press("ctrl+shift+z");

    press("ctrl+n");
    REQUIRE(editor.question());
    click("Save");
    enter(scratch / "project/main");
    CHECK(editor.document().world().items.empty());
    std::filesystem::remove(scratch / "wall.pbrt");
    click("File");
    click("Open…");
    enter(scratch / "project/main.luworld.json");
    CHECK_FALSE(editor.document().dirty());
    CHECK(near(color(), green));

    editor.view.samples = 2;
    click("Path trace");
    REQUIRE(editor.traced());
    CHECK(editor.traced()->status.samples == 2);
    CHECK(near(color(), green));
    click(fmt::format("switch {}", editor.outline().lights.front().name));
    CHECK(window.locate("Add a sun"));

    const DVec3 eye = editor.camera.eye;
    click("Raster");
    drag(spot("Viewport", {0.2F, 0.8F}), {60, 0});
    CHECK(distance(editor.camera.eye, eye) > 1);
    CHECK_FALSE(editor.error());
}

TEST_CASE_METHOD(User, "Play takes the keys and the pointer, and Esc stops it") {
    editor.open(scratch.write("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 2 3 4\n"));
    settle();
    const DVec3 view = editor.camera.eye;
    // While it plays, the window never settles.
    const auto act = [&](std::vector<std::string> words, const std::function<bool()>& done) {
        inject(std::move(words));
        until(done);
    };
    point_at(spot("Viewport"));
    act({"key", "F5"}, [&] { return editor.play() != nullptr; });
    act({"click", "1"}, [&] { return editor.play()->boxes() == 1; });
    const DVec3 start = editor.camera.eye;
    act({"keydown", "w"}, [&] { return distance(editor.camera.eye, start) > 0.5; });
    act({"keyup", "w", "key", "Escape"}, [&] { return editor.play() == nullptr; });
    CHECK(editor.camera.eye == view);
}

}  // namespace
}  // namespace ludus::editor
