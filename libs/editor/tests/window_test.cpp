// Drives the real window on an X server of its own, with the pointer and the keyboard.

#include "ludus/editor/window.h"

#include <algorithm>
#include <csignal>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixtures.h"

namespace ludus::editor {
namespace {

/// Returns 0 if the program is not installed.
pid_t spawn(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    return posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) == 0 ? child : 0;
}

class VirtualDisplay {
public:
    VirtualDisplay() {
        std::array<int, 2> ends{};
        REQUIRE(pipe(ends.data()) == 0);
        const Descriptor reading(ends[0]);
        server_ = spawn({"Xvfb", "-displayfd", std::to_string(ends[1]), "-screen", "0", "1000x700x24", "-nolisten",
                         "tcp", "-terminate"});
        close(ends[1]);
        if (server_ == 0) SKIP("Xvfb is not installed");
        std::string name = ":";
        for (char digit = 0; read(reading.get(), &digit, 1) == 1 && digit != '\n';) name += digit;
        REQUIRE(name.size() > 1);
        setenv("DISPLAY", name.c_str(), 1);
        setenv("XDG_SESSION_TYPE", "x11", 1);
        unsetenv("WAYLAND_DISPLAY");
    }
    VirtualDisplay(const VirtualDisplay&) = delete;
    VirtualDisplay& operator=(const VirtualDisplay&) = delete;
    ~VirtualDisplay() {
        kill(server_, SIGTERM);
        waitpid(server_, nullptr, 0);
    }

private:
    pid_t server_ = 0;
};

Window open_or_skip(Editor& editor) {
    Result<Window> window = Window::open(editor, {.size = {1000, 700}, .scale = 1});
    if (!window && window.error().message.starts_with("The display has no OpenGL")) SKIP(window.error().message);
    return unwrap(std::move(window));
}

struct User {
    test::Scratch scratch;
    VirtualDisplay display;
    Editor editor;
    Window window = open_or_skip(editor);

    void until(const std::function<bool()>& done) {
        test::repeat_until([&] { unwrap(window.frame()); }, done);
    }
    void settle() {
        until([&] { return window.settled() && !editor.busy(); });
    }
    void send(std::vector<std::string> words) {
        words.insert(words.begin(), "xdotool");
        const pid_t tool = spawn(std::move(words));
        if (tool == 0) SKIP("xdotool is not installed");
        waitpid(tool, nullptr, 0);
        unwrap(window.frame());
        settle();
    }
    /// `place` runs from 0 to 1 over the control.
    glm::ivec2 spot(std::string_view control, Vec2 place) const {
        INFO(control);
        const std::optional<Box<Vec2>> box = window.locate(control);
        REQUIRE(box);
        return mix(box->lower, box->upper, place);
    }
    void point_at(glm::ivec2 at) { send({"mousemove", std::to_string(at.x), std::to_string(at.y)}); }
    void click(std::string_view control, Vec2 place = Vec2(0.5F)) {
        point_at(spot(control, place));
        send({"click", "1"});
    }
    void drag(glm::ivec2 from, glm::ivec2 by) {
        point_at(from);
        send({"mousedown", "1"});
        point_at(from + by / 2);
        point_at(from + by);
        send({"mouseup", "1"});
    }
    void press(const std::string& keys) { send({"key", keys}); }
    void enter(const std::string& words) {
        send({"type", "--delay", "0", words});
        press("Return");
    }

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

}  // namespace
}  // namespace ludus::editor
