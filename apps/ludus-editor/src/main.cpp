#include <array>

#include "ludus/app/command_line.h"
#include "ludus/editor/window.h"

int main(int argc, char** argv) {
    using namespace ludus;
    std::string path;
    editor::WindowOptions options;
    std::array size{options.size.x, options.size.y};
    CLI::App program("Shows a scene, and edits Worlds.", "ludus-editor");
    program.add_option("PROJECT|SCENE", path, "A project, a World, a bundle or a source scene")
        ->check(CLI::ExistingPath);
    program.add_option("--size", size, "The window's, as WxH")->delimiter('x')->check(CLI::Range(400, 16384));
    program.add_option("--scale", options.scale, "Of text and controls (default: the monitor's)")
        ->check(CLI::Range(0.5, 4.0));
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
