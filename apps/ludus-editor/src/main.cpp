#include <array>

#include "ludus/app/command_line.h"
#include "ludus/editor/window.h"

namespace {

constexpr const char* kExamples = R"(Examples:
  ludus-editor                              an empty World; drop a scene on it
  ludus-editor scene.glb                    just look; nothing is written
  ludus-editor game                         a project's main World
  ludus-editor game/cave.luworld.json --size 1920x1080 --scale 1.5

The window's Help menu has the controls. Exit status: 0 done, 1 no display with OpenGL 4.5, 2 wrong usage.)";

}  // namespace

int main(int argc, char** argv) {
    using namespace ludus;
    std::string path;
    editor::WindowOptions options;
    std::array size{options.size.x, options.size.y};
    CLI::App program("Shows a scene, and edits Worlds.", "ludus-editor");
    program.add_option("PROJECT|SCENE", path, "A project, a World, a bundle or a source scene")
        ->check(CLI::ExistingPath.description(""))
        ->type_name("");
    program.add_option("--size", size, "The window's size (default: 1480x900)")
        ->delimiter('x')
        ->check(CLI::Range(400, 16384).description(""))
        ->type_name("WxH");
    program.add_option("--scale", options.scale, "Of text and controls (default: the monitor's)")
        ->check(CLI::Range(0.5, 4.0).description(""))
        ->type_name("FACTOR");
    program.footer(kExamples);
    return app::run_program(program, argc, argv, [&] {
        options.size = {size[0], size[1]};
        editor::Editor editor;
        // The scene is read while the window opens.
        if (!path.empty()) editor.open(path);
        editor.update();
        editor::Window window = unwrap(editor::Window::open(editor, options));
        for (bool interrupted = false; !editor.closed();) {
            if (app::interrupted() && !std::exchange(interrupted, true)) editor.quit();
            window.wait();
            unwrap(window.frame());
        }
        return app::kDone;
    });
}
