#include <array>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "shell.h"

namespace ludus {
namespace {

struct Run {
    std::string_view arguments;
    int status;
    std::string_view output;   ///< A part of standard output. If empty, there must be none.
    std::string_view message;  ///< A part of standard error.
    std::string_view before;   ///< A shell command.
};

// In order: later runs read what earlier ones wrote.
constexpr auto kRuns = std::to_array<Run>({
    {"--help", 0, "Examples:\n  ludus-cook import", ""},
    {"import --help", 0, "--keep-coordinates", ""},
    {"--version", 0, "ludus-cook 0.", ""},

    {"", 2, "", "command"},
    {"bake a.obj out", 2, "", "bake"},
    {"import", 2, "", "ENTRY"},
    {"import a.obj", 2, "", "OUT_DIR"},
    {"import a.obj out --fast", 2, "", "--fast"},
    {"import a.obj out --workers -1", 2, "", "--workers"},
    {"import a.obj out --workers many", 2, "", "--workers"},
    {"import a.obj out --profile tiny", 2, "", "--profile"},
    {"import a.obj out --max-meshes 4", 2, "", "needs --profile budget"},
    {"import a.obj out --profile budget --max-meshes 1.5", 2, "", "whole number"},
    {"import a.obj out --profile budget --max-bundle-bytes 3parsecs", 2, "", "must be a size"},
    {"import a.obj --dry-run --preview", 2, "", "--preview"},
    {"export out a.stl", 2, "", ".obj"},

    {"import a.obj --dry-run", 0, R"("dry_run": true)", ""},
    {"import a.obj unused --dry-run", 0, R"("status": "complete")", ""},
    {"import a.obj out", 0, "Imported a.obj (obj)\n  1 triangle", ""},
    {"obj a.obj out --workers 0 --profile full --strict", 0, "out/scene.luscn", ""},
    {"obj a.obj out --strict --depfile a.d", 0, "out/scene.luscn is up to date", ""},
    {"obj a.obj out --strict --force", 0, "Wrote out/scene.luscn", ""},
    {"obj a.obj out --strict --depfile unused/a.d", 1, "up to date", "WRITE_FAILED"},
    {"batch . all", 1, "4 scenes: 3 cooked, 0 up to date, 1 failed; 1 incomplete", ""},
    {"batch . all --shard 0/2", 0, "2 scenes: 0 cooked, 2 up to date, 0 failed", ""},
    {"batch . all --shard 7/8", 0, "0 scenes", ""},
    {"batch . all --shard 2/2", 2, "", "--shard"},
    {"batch . .", 1, "", "folder of its own"},
    {"import part.pbrt all/part.pbrt", 0, "up to date, but incomplete", ""},
    {"pbrt part.pbrt part --workers 7", 0, "The import of part.pbrt is incomplete", "gone.ply"},
    {"import a.obj --dry-run --profile budget --max-bundle-bytes 1.5MiB", 0, R"("limit": 1572864})", ""},
    {"import a.obj shown --preview --preview-size 8", 0, "shown/import-report.html", ""},
    {"import a.obj shown --preview --preview-size 9", 0, "shown/import-report.html", ""},
    {"import odd.obj odd --profile budget --preview --preview-size 8 --preview-spp 2", 0, "1 of 256 slots", ""},

    {"import a.obj unused --profile budget --max-bundle-bytes 1k", 1, "", "LIMIT_EXCEEDED"},
    {"import none.obj unused", 1, "", "none.obj"},
    {"import bad.obj out", 1, "", "bad.obj:2"},
    {"import bad.obj --dry-run", 1, R"("status": "failed")", "bad.obj:2"},
    {"gltf a.obj out", 1, "", "a.obj"},
    {"import part.pbrt out --strict", 1, "", "STRICT_REFUSED"},
    {"import a.obj out --environment none.exr", 1, "", "none.exr"},
    {"import a.obj a.obj", 1, "", "WRITE_FAILED"},
    {"import part.pbrt out", 1, "", "WRITE_FAILED", "ulimit -f 1;"},

    {"inspect out/scene.luscn", 0, "1 triangle", ""},
    {"inspect out --json", 0, R"("triangles": 1,)", ""},
    {"inspect a.obj", 1, "", "not a Ludus bundle"},
    {"inspect cut.luscn", 1, "", "BUNDLE_DAMAGED", "head -c 999 out/scene.luscn > cut.luscn;"},
    {"export cut.luscn unused.obj", 1, "", "BUNDLE_DAMAGED"},
    {"export out/scene.luscn unused/flat.obj", 1, "", "WRITE_FAILED"},
    {"export out/scene.luscn flat.OBJ", 0, "flat.OBJ", ""},
});

TEST_CASE("ludus-cook's exit status and streams follow what happened") {
    const test::Scratch folder;
    folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("odd.obj", "mtllib odd.mtl\nusemtl <script>&\"\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("odd.mtl", "newmtl <script>&\"\nd 0.5\n");
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    folder.write("part.pbrt", R"(WorldBegin Shape "sphere" Shape "plymesh" "string filename" "gone.ply")");
    for (const Run& run : kRuns) {
        const auto [status, output, messages] =
            test::run_shell(folder, fmt::format("{} env -i '{}' {}", run.before, LUDUS_COOK, run.arguments));
        CAPTURE(run.arguments, output, messages);
        CHECK(status == run.status);
        CHECK((run.output.empty() ? output.empty() : output.contains(run.output)));
        CHECK(messages.contains(run.message));
        CHECK(!messages.contains('\r'));
    }
    CHECK(folder.read("shown/import-report.html").contains("data:image/png;base64,iVBORw0KGgo"));
    const std::string page = folder.read("odd/import-report.html");
    for (const char* part : {"&#60;script&#62;&#38;&#34;", "ALPHA_APPROXIMATED", "Budgeted", "NRMSE"})
        CHECK(page.contains(part));
    CHECK(!page.contains("<script"));
    CHECK(folder.read("a.d").starts_with("out/scene.luscn: \\\n  /"));
    CHECK(!exists(folder / "unused"));
    CHECK(!exists(folder / "unused.obj"));
    CHECK(folder.read("flat.OBJ").contains("\nf 1 2 3\n"));
}

}  // namespace
}  // namespace ludus
