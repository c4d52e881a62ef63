// A user's case files, through the program.

#include <catch2/catch_test_macros.hpp>

#include "ludus/core/json_reader.h"
#include "ludus/image/encode.h"
#include "shell.h"

namespace ludus {
namespace {

using test::ShellRun;

constexpr std::string_view kCase = R"({"format": "ludus.case", "version": 1, "id": "wall",
"scene": "wall.pbrt", "size": [2, 1], "samples": 3,
"command": ["sh", "engine.sh", "{output}", "{camera}", "{{{width}x{height}}}", "{eye}", "{up.y}", "{fov}", "{samples}"],
"tolerances": {"nrmse": 0.05, "mean_error": 0.05},
"cameras": [{"name": "front", "reference": "good/front.pfm",
             "eye": [0, -0.5, 5], "target": [0, 0, 0], "vertical_fov_degrees": 10}]})";

// It fills the view, and has half the sky's radiance.
constexpr std::string_view kWall = R"(WorldBegin LightSource "infinite" Shape "disk" "float radius" 100)";

std::string pfm(float value, std::uint32_t width = 2) {
    const std::vector<float> pixels(width, value);
    return std::string(as_text(unwrap(encode_pfm({{width, 1, {SampleType::F32, 1}}, bytes_of(pixels)}))));
}

/// A case in a folder of its own, with an engine that notes its arguments and copies a picture.
struct Project {
    test::Scratch scratch;
    std::string text{kCase};
    int runs = 0;

    Project() {
        scratch.write("my case/wall.pbrt", kWall);
        scratch.write("my case/engine.sh", R"(cp frame.pfm "$1"; shift; printf '%s|' "$@" > arguments)");
        scratch.write("my case/frame.pfm", pfm(0.51F));
        scratch.write("my case/good/front.pfm", pfm(0.5F));
    }
    void replace(std::string_view from, std::string_view to) { text.replace(text.find(from), from.size(), to); }
    void replace_command(std::string_view line) {
        const std::size_t start = text.find("\"command\"");
        text.replace(start, text.find('\n', start) - start, line);
    }
    ShellRun bench(const std::string& arguments) const {
        scratch.write("my case/wall.lucase.json", text);
        return run_shell(scratch, "'" LUDUS_BENCH "' " + arguments + " 'my case/wall.lucase.json'");
    }
    ShellRun run() { return bench("run --device cpu --out out" + std::to_string(++runs)); }
};

TEST_CASE_METHOD(Project, "a command of the user's makes the picture, and its arguments stay text") {
    replace(R"("front")", R"("a b; $(touch made) {seed}")");
    text = "\xEF\xBB\xBF" + text + "\r\n";
    REQUIRE(run().status == 0);
    CHECK(scratch.read("my case/arguments") == "a b; $(touch made) {seed}|{2x1}|0,-0.5,5|1|10|3|");
    const JsonDocument evidence(scratch.read("out1/own/wall/evidence.json"), "evidence");
    CHECK(evidence.root().at("status").string() == "passed");
    CHECK(std::abs(evidence.root().at("checks").elements()[0].at("worst").at("observed").number() - 0.02) < 1e-6);
    CHECK(bench("prove").status == 0);
    CHECK(bench("run --set smaples=4 --out again").output.contains("--set smaples had no effect"));
}

TEST_CASE_METHOD(Project, "a wrong picture, or none, fails the case with its cause") {
    const auto fails_with = [&](std::string_view reason) {
        const ShellRun ran = run();
        INFO(ran.output << ran.messages);
        CHECK(ran.status == 1);
        CHECK(ran.output.starts_with("failed"));
        CHECK(ran.output.contains(reason));
    };
    scratch.write("my case/frame.pfm", pfm(0.625F));
    fails_with("NRMSE (front): 0.25, against at most 0.05");
    scratch.write("my case/frame.pfm", pfm(0.5F, 3));
    fails_with("has 3 x 1 pixels, but the case's size is 2 x 1");
    scratch.write("my case/engine.sh", "echo no device; exit 3");
    fails_with("ended with status 3: no device");
    scratch.write("my case/engine.sh", "");
    fails_with("wrote no picture");
    scratch.write("my case/engine.sh", "exec sleep 60");
    replace(R"("samples": 3)", R"("timeout_seconds": 0.05)");
    fails_with("was stopped after 0.05 s");
    replace(R"("sh")", R"("./absent")");
    fails_with("cannot be started");
}

TEST_CASE_METHOD(Project, "the first references come from our renderer, and none is replaced") {
    replace_command(R"("reference_samples": 256, "render_options": ["--max-depth", "1", "--estimator=bsdf"],)");
    remove_all(scratch / "my case/good");
    CHECK(run().output.contains("`ludus-bench reference"));
    CHECK(bench("reference").output.starts_with("rendered"));
    CHECK(run().output.starts_with("passed"));

    scratch.write("my case/good/front.pfm", pfm(0.5F));
    CHECK(bench("reference").output.starts_with("kept"));
    CHECK(scratch.read("my case/good/front.pfm") == pfm(0.5F));
    CHECK(run().output.starts_with("passed"));
}

TEST_CASE("a mistake in a case file is refused with its line, before anything is written") {
    struct Mistake {
        std::string_view from;
        std::string_view to;
        std::string_view message;
    };
    for (const Mistake& mistake : std::initializer_list<Mistake>{
             {R"("wall")", R"("../../wall")", ":1: error: id: must be at most 64 lower-case"},
             {R"("version": 1)", R"("version": 2)", ":1: error: version: must be 1"},
             {"samples", "smaples", ":2: error: smaples: is an unknown member"},
             {"wall.pbrt", "absent.pbrt", "absent.pbrt, which does not exist"},
             {"[2, 1]", "[2, 0]", ":2: error: size[1]: must be a whole number from 1"},
             {"{fov}", "{fovy}", ":3: error: command[7]: has {fovy}, which is none of the placeholders"},
             {"{fov}", "{", ":3: error: command[7]: has {,"},
             {"{output}", "out.pfm", ":3: error: command: must be told where to write"},
             {R"("nrmse": 0.05, "mean_error": 0.05)", "", ":4: error: tolerances: must have one or more of"},
             {"0.05", "-1", ":4: error: tolerances.nrmse: must not be negative"},
             {"[0, 0, 0]", "[0, -0.5, 5]", ":6: error: cameras[0].target: must differ"},
             {"10}]", R"(10}, {"name": "front", "reference": "b.exr"}])", "cameras[1].name: is that of an earlier"},
             {"10}]", R"(10}, {"name": "start", "reference": "b.exr"}])", "has {eye}, which is none of"},
         }) {
        Project project;
        project.replace(mistake.from, mistake.to);
        const ShellRun ran = project.run();
        INFO(ran.messages);
        CHECK(ran.status == 1);
        CHECK(ran.messages.contains(mistake.message));
        CHECK_FALSE(exists(project.scratch / "out1"));
    }
}

TEST_CASE("the example passes", "[statistical]") {
    const test::Scratch scratch;
    const std::string example = std::filesystem::absolute("examples/cases/still-life.lucase.json");
    CHECK(run_shell(scratch, "'" LUDUS_BENCH "' run --out out '" + example + "'").output.starts_with("passed"));
}

}  // namespace
}  // namespace ludus
