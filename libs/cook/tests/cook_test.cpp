#include "ludus/cook/cook.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "ludus/cook/export_obj.h"
#include "ludus/core/json_reader.h"
#include "ludus/image/encode.h"
#include "ordered_tasks.h"
#include "scratch.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;
using test::Scratch;

constexpr std::string_view kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
constexpr std::string_view kPbrtTriangle = "WorldBegin\nShape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 0 1 0]\n";

template <class Work>
void with_threads(int threads, const Work& work) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
    tbb::task_arena(threads).execute(work);
}

std::string noise_png(std::uint32_t side) {
    Image image({side, side, {SampleType::U8, 3}});
    std::minstd_rand random(side);
    for (std::byte& sample : image.pixels) sample = static_cast<std::byte>(random() >> 8U);
    return std::string(as_text(unwrap(encode_png(image.view()))));
}

/// Groups of several sizes, each with its own image, of which one is missing and one is cut short.
fs::path write_scene(const Scratch& folder, const std::string& prefix, int scale) {
    std::string obj = "mtllib scene.mtl\nvt 0 0\nvt 1 0\nvt 0 1\n";
    std::string mtl;
    for (int group = 0; group < 6; ++group) {
        obj += fmt::format("g group{0}\nusemtl m{0}\n", group);
        for (int i = 0; i < scale * scale * (group + 1); ++i) {
            obj += fmt::format("v {0} {1} 0\nv {0} {1} 1\nv {0} 9 0\nf -3/1 -2/2 -1/3\n", i, group);
        }
        mtl += fmt::format("newmtl m{0}\nmap_Kd {0}.png\nnorm {0}.png\n", group);
        const std::string png = noise_png(static_cast<std::uint32_t>(scale * (4 + group * 5 % 6)));
        if (group != 2) folder.write(fmt::format("{}{}.png", prefix, group), group == 4 ? png.substr(0, 99) : png);
    }
    folder.write(prefix + "scene.mtl", mtl);
    return folder.write(prefix + "scene.obj", obj);
}

std::map<std::string, std::string> contents(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& file : fs::directory_iterator(folder)) {
        files[file.path().filename()] = to_string(content_digest(InputFile(file.path()).read_all()));
    }
    return files;
}

Report cook_quietly(const fs::path& entry, const fs::path& folder, const CookOptions& options = {}) {
    Progress progress;
    return cook(entry, folder, options, progress);
}

std::string refusal(const Report& report) { return report.failure ? to_string(*report.failure) : ""; }

TEST_CASE("Outputs are the same bytes on any number of threads, and from any folder") {
    const Scratch folder;
    const fs::path entry = write_scene(folder, "a/", 40);
    const auto outputs = [&](const fs::path& scene, int workers) {
        with_threads(workers + 1, [&] {
            REQUIRE(refusal(cook_quietly(scene, folder / "out")).empty());
            Progress progress;
            Diagnostics log;
            REQUIRE(
                export_obj(unwrap(Bundle::open(folder / "out/scene.luscn")), folder / "out/flat.obj", log, progress));
        });
        return contents(folder / "out");
    };
    const auto serial = outputs(entry, 0);
    for (const int workers : {1, 3, 7}) CHECK(outputs(entry, workers) == serial);
    CHECK(outputs(fs::relative(write_scene(folder, "else/where/", 40)), 1) == serial);

    Progress progress;
    const CookedScene in_memory = unwrap(cook_to_memory(entry, {}, progress));
    CHECK(to_string(content_digest(in_memory.bundle.bytes())) == serial.at("scene.luscn"));
    CHECK(in_memory.report.json == folder.read("out/import-report.json"));

    const Report again = cook_quietly(folder / "out/flat.obj", folder / "again");
    CHECK(again.cooked.triangles == in_memory.report.cooked.triangles);
    CHECK(again.cooked.images == 4);
}

TEST_CASE("The report tells of the inputs, the counts and the status") {
    const Scratch folder;
    const fs::path entry = write_scene(folder, "", 1);
    folder.write("LICENSE", "CC0");
    const Report report = cook_quietly(entry, folder / "out");
    const JsonDocument document(folder.read("out/import-report.json"), "report");
    const JsonValue json = document.root();
    CHECK(json.at("schema").integer() == 1);
    CHECK(json.at("importer").string() == "obj");
    CHECK(json.at("entry").string() == "scene.obj");
    CHECK(json.at("status").string() == "complete");
    CHECK(json.at("source").at("images").integer() == 6);
    CHECK(json.at("cooked").at("images").integer() == 4);
    CHECK(json.at("cooked").at("triangles").integer() == 21);
    CHECK(json.at("inputs").elements().back().at("digest").string() ==
          contents(write_scene(folder, "b/", 1).parent_path()).at("scene.obj"));
    CHECK(json.at("camera").at("framed").boolean());
    CHECK(report.diagnostics.count(code::kTextureUnreadable) >= 2);
    CHECK(report.bundle_bytes == fs::file_size(folder / "out/scene.luscn"));
    CHECK(folder.read("out/LICENSE.txt") == "CC0");

    Progress progress;
    const Report dry = dry_run(entry, {}, progress);
    CHECK(dry.json.contains(R"("dry_run": true)"));
    CHECK(dry.cooked.vertices == report.cooked.vertices);

    const Report failed = dry_run(folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n"), {}, progress);
    const JsonDocument failure(failed.json, "report");
    CHECK(failure.root().at("status").string() == "failed");
    CHECK(failure.root().at("diagnostics").elements().back().at("line").integer() == 2);
}

TEST_CASE("Missing geometry makes an import incomplete, and a strict one fail") {
    const Scratch folder;
    const fs::path entry =
        folder.write("a.pbrt", std::string(kPbrtTriangle) + R"(Shape "plymesh" "string filename" "gone.ply")");
    const Report report = cook_quietly(entry, folder / "out");
    CHECK(report.status() == CookStatus::Incomplete);
    CHECK(summarize(report).starts_with("The import of a.pbrt is incomplete"));
    CHECK(folder.read("out/LICENSE.txt").starts_with("No licence"));
    CHECK(refusal(cook_quietly(entry, folder / "out", {.strict = true})).contains("gone.ply"));
    CHECK(refusal(cook_quietly(folder.write("b.pbrt", kPbrtTriangle), folder / "out", {.strict = true})).empty());
}

TEST_CASE("A cook that fails or is cancelled at any step leaves the disk as it was") {
    const Scratch folder;
    const fs::path entry = write_scene(folder, "", 2);
    folder.write("out/notes.txt", "mine");
    REQUIRE(refusal(cook_quietly(folder.write("old.obj", kTriangle), folder / "out")).empty());
    const auto before = contents(folder / "out");
    CHECK(before.size() == 4);

    const auto cancelled_at = [&](int step, const fs::path& out) {
        Progress progress([&](std::string_view, double) { return step-- > 0; });
        return refusal(cook(entry, out, {}, progress)).contains("CANCELLED");
    };
    int step = 0;
    for (; cancelled_at(step, folder / "new/out"); ++step) {
        REQUIRE(!fs::exists(folder / "new"));
        REQUIRE(cancelled_at(step, folder / "out"));
        REQUIRE(contents(folder / "out") == before);
    }
    CHECK(step > 10);

    CHECK(refusal(cook_quietly(entry, folder / "out", {.strict = true})).contains("STRICT_REFUSED"));
    CHECK(refusal(cook_quietly(entry, folder / "out/notes.txt/deeper")).contains("WRITE_FAILED"));
    Progress meddler([&](std::string_view stage, double) {
        if (stage == "cooking") fs::resize_file(entry, 10);
        return true;
    });
    CHECK(refusal(cook(entry, folder / "out", {}, meddler)).contains("Source changed during conversion"));
    CHECK(contents(folder / "out") == before);
}

TEST_CASE("An environment is added only from within the root, to a scene that has none") {
    const Scratch folder;
    const fs::path entry = folder.write("root/models/a.obj", kTriangle);
    const fs::path inside = folder.write("root/skies/sky.png", noise_png(2));
    const fs::path outside = folder.write("sky.png", noise_png(3));
    fs::create_symlink(outside, folder / "root/link.png");
    const auto with_sky = [&](const fs::path& scene, const fs::path& sky) {
        return cook_quietly(scene, folder / "out", {.root = folder / "root", .environment = sky});
    };
    for (const fs::path& sky : {fs::path("skies/sky.png"), inside, fs::relative(inside)}) {
        CHECK(with_sky(entry, sky).json.contains(R"("mapping": "lat_long", "source": "../skies/sky.png", "width": 2)"));
    }
    for (const fs::path& sky : {fs::path("../sky.png"), outside, fs::path("link.png")}) {
        CHECK(refusal(with_sky(entry, sky)).contains("--root"));
    }
    CHECK(refusal(with_sky(entry, "other/sky.png")).contains("not found"));
    CHECK(refusal(with_sky(entry, "models/a.obj")).contains("the sky cannot be read"));
    const fs::path lit = folder.write("root/lit.pbrt", std::string(kPbrtTriangle) + R"(LightSource "infinite")");
    CHECK(refusal(with_sky(lit, inside)).contains("environment of its own"));
}

TEST_CASE("Ordered tasks finish in order within their memory, and the first failure comes out") {
    std::atomic<int> held = 0;
    std::atomic<bool> too_many = false;
    std::vector<int> order;
    std::vector<OrderedTask> tasks;
    tasks.reserve(200);
    for (int i = 0; i < 200; ++i) {
        tasks.push_back({1U << 20U, 10, [&, i]() -> Finish {
                             if (++held > 3) too_many = true;
                             if (i >= 150) fail(code::kMalformedInput, {}, std::to_string(i));
                             return [&, i] {
                                 order.push_back(i);
                                 --held;
                             };
                         }});
    }
    with_threads(8, [&] { CHECK(guarded([&] { run_in_order(tasks, 35); }).error().message == "150"); });
    CHECK(!too_many);
    CHECK(order.size() == 150);
    CHECK(std::ranges::is_sorted(order));
}

}  // namespace
}  // namespace ludus
