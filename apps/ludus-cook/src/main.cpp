#include "budget_options.h"
#include "commands.h"
#include "ludus/app/command_line.h"
#include "ludus/app/threads.h"
#include "ludus/app/vector_option.h"
#include "preview_options.h"

namespace ludus::app {
namespace {

constexpr const char* kExamples = R"(Examples:
  ludus-cook import scene.gltf out                  cook into out/scene.luscn
  ludus-cook import models/car.obj out --root .     allow references to ../textures
  ludus-cook import scene.pbrt --dry-run            print the report and write nothing
  ludus-cook import scene.pbrt out --profile budget --max-bundle-bytes 64M --preview
  ludus-cook pbrt scene.pbrt out --strict           fail rather than approximate
  ludus-cook gltf model.glb out --environment sky.exr
  ludus-cook obj scan.txt out                       read as OBJ, whatever its name
  ludus-cook batch assets cooked                    cook a whole tree, or what changed in it
  ludus-cook inspect out/scene.luscn --json
  ludus-cook export out/scene.luscn scene.obj

Exit status: 0 done, 1 bad input, 2 wrong usage.)";

/// What the command line chose.
struct Choice {
    ImportCommand import;
    BatchCommand batch;
    InspectCommand inspect;
    ExportCommand export_to;
    std::optional<std::size_t> threads;
    std::function<int()> run;
};

void add_workers(CLI::App& command, Choice& choice) {
    command
        .add_option_function<int>(
            "--workers", [&](int workers) { choice.threads = static_cast<std::size_t>(workers) + 1; },
            "Threads beside the main one; 0 is serial (default: all cores)")
        ->check(CLI::Range(0, static_cast<int>(kMaxThreads) - 1).description(""))
        ->type_name("N");
}

CLI::Option* add_path(CLI::App& command, const char* name, std::filesystem::path& path, const char* help) {
    return command.add_option(name, path, help)->type_name("");
}

void add_cook_options(CLI::App& command, CookOptions& options, Recook& recook) {
    add_path(command, "--root", options.root, "The folder that may be read (default: the entry's)")->type_name("DIR");
    add_path(command, "--environment", options.environment, "A latitude-longitude sky for a scene that has none")
        ->type_name("FILE");
    add_budget_options(command, options);
    command.add_flag("--strict", options.strict, "Fail if anything is approximated or left out");
    command.add_flag("--keep-coordinates", options.import.keep_coordinates,
                     "Do not mirror a pbrt scene; its picture is then mirrored");
    command.add_flag_callback("--force", [&] { recook = Recook::Always; }, "Cook afresh, even if nothing has changed");
}

void add_import(CLI::App& program, Choice& choice, const char* name, std::optional<SceneFormat> format,
                const char* help) {
    CLI::App& command = *program.add_subcommand(name, help);
    add_path(command, "ENTRY", choice.import.entry, "A scene file, or a folder or .zip that holds one")->required();
    add_path(command, "OUT_DIR", choice.import.folder, "Gets scene.luscn, import-report.json and LICENSE.txt");
    command.add_flag("--dry-run", choice.import.dry_run, "Print the report; decode no image and write nothing");
    add_path(command, "--depfile", choice.import.depfile, "List the files that were read, for Ninja or Make")
        ->type_name("FILE")
        ->excludes("--dry-run");
    add_cook_options(command, choice.import.options, choice.import.recook);
    add_preview_options(command, choice.import.preview);
    add_workers(command, choice);
    command.callback([&choice, &command, format] {
        check_budget_options(command, choice.import.options);
        if (choice.import.folder.empty() && !choice.import.dry_run) throw CLI::RequiredError("OUT_DIR or --dry-run");
        choice.import.options.format = format;
        choice.run = [&choice] { return run(choice.import); };
    });
}

void add_batch(CLI::App& program, Choice& choice) {
    CLI::App& command = *program.add_subcommand("batch", "Cook every scene in and below a folder");
    BatchOptions& options = choice.batch.options;
    add_path(command, "DIR", choice.batch.tree, "Holds the scenes")->required();
    add_path(command, "OUT", choice.batch.out, "DIR/a/b.obj is cooked into the folder OUT/a/b.obj")->required();
    const auto take_shard = [&](const glm::uvec2& shard) {
        if (shard.x >= shard.y) throw CLI::ValidationError("--shard", "I counts from 0, and must be below N");
        options.shard = {shard.x, shard.y};
    };
    add_vector<glm::uvec2>(command, "--shard", '/', "I/N", take_shard,
                           "Cook every Nth scene, from the Ith; I counts from 0");
    add_cook_options(command, options.cook, options.recook);
    add_workers(command, choice);
    command.callback([&] {
        check_budget_options(command, options.cook);
        choice.run = [&] { return run(choice.batch); };
    });
}

void add_inspect(CLI::App& program, Choice& choice) {
    CLI::App& command = *program.add_subcommand("inspect", "Check a bundle and say what it holds");
    add_path(command, "BUNDLE", choice.inspect.bundle, "A .luscn file, or its folder")->required();
    command.add_flag("--json", choice.inspect.json, "Print everything, as JSON");
    command.callback([&] { choice.run = [&] { return run(choice.inspect); }; });
}

void add_export(CLI::App& program, Choice& choice) {
    CLI::App& command = *program.add_subcommand("export", "Write a bundle as OBJ or GLB");
    add_path(command, "BUNDLE", choice.export_to.bundle, "A .luscn file, or its folder")->required();
    add_path(command, "OUT", choice.export_to.output, "Its extension chooses the format")->required();
    add_workers(command, choice);
    command.callback([&] {
        if (!can_export_to(choice.export_to.output)) throw CLI::ValidationError("OUT must end in .obj or .glb");
        choice.run = [&] { return run(choice.export_to); };
    });
}

}  // namespace
}  // namespace ludus::app

// NOLINTNEXTLINE(bugprone-exception-escape): declaring options throws only for a mistake in this file.
int main(int argc, char** argv) {
    using namespace ludus;
    app::Choice choice;
    CLI::App program("Cooks a scene into a bundle that opens without parsing, and says what changed.", "ludus-cook");
    app::add_import(program, choice, "import", {}, "Cook a pbrt, glTF, OBJ, PLY or .luscene.json scene");
    app::add_import(program, choice, "pbrt", SceneFormat::Pbrt, "Cook, reading the entry as pbrt-v4");
    app::add_import(program, choice, "gltf", SceneFormat::Gltf, "Cook, reading the entry as glTF or GLB");
    app::add_import(program, choice, "obj", SceneFormat::Obj, "Cook, reading the entry as OBJ");
    app::add_batch(program, choice);
    app::add_inspect(program, choice);
    app::add_export(program, choice);
    program.require_subcommand(0, 1)->footer(app::kExamples);
    return app::run_program(program, argc, argv, [&] {
        if (!choice.run) throw CLI::RequiredError("A command, such as `import ENTRY OUT_DIR`,");
        return app::run_with_threads(choice.threads, choice.run);
    });
}
