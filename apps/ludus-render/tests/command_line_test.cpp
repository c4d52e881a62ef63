#include <csignal>

#include <catch2/catch_test_macros.hpp>

#include "ludus/image/decode.h"
#include "scenes.h"
#include "shell.h"

using namespace ludus;

namespace {

const std::string kProgram = LUDUS_RENDER " ";
const std::string kRoom =
    kProgram + "'" + test::scene_path("cornell_box/cornell-box").string() + "' --device cpu --size 24x16 ";

int status(const test::Scratch& folder, const std::string& command) { return test::run_shell(folder, command).status; }

bool are_alike(const test::Scratch& folder, const std::string& pictures) {
    return status(folder, kProgram + "compare " + pictures + " --max-nrmse 1e-6") == 0;
}

}  // namespace

TEST_CASE("one render writes each format that is asked for, and names the files") {
    const test::Scratch folder;
    const test::ShellRun run = test::run_shell(folder, kRoom + "--spp 4 -o a.png -o a.EXR -o a.pfm");
    REQUIRE(run.status == 0);
    CHECK(run.output == "a.png\na.EXR\na.pfm\n");
    CHECK(run.messages.contains("Rendered 24x16 with 4 samples a pixel on "));
    CHECK(unwrap(probe_image(bytes_of(folder.read("a.png")), "a.png")) == ImageShape{24, 16, {SampleType::U8, 3}});
    CHECK(are_alike(folder, "a.EXR a.pfm"));
}

TEST_CASE("--time poses a scene, holds a clip's end, and repeats it with --loop") {
    const test::Scratch folder;
    const std::string animated = kProgram + "'" +
                                 std::filesystem::absolute("fuzz/seeds/animated/animated.gltf").string() +
                                 "' --device cpu --size 16x16 --spp 2 --sky on --eye 1,2,12 --target 1,2,0 ";
    for (const char* options : {"-o rest.pfm", "--time 0.5 -o half.pfm", "--time 2.5 --loop --clip a -o looped.pfm",
                                "--time 1 --clip 0 -o end.pfm", "--time 9 -o late.pfm"}) {
        REQUIRE(status(folder, animated + options) == 0);
    }
    CHECK(are_alike(folder, "half.pfm looped.pfm"));
    CHECK(are_alike(folder, "end.pfm late.pfm"));
    CHECK_FALSE(are_alike(folder, "half.pfm rest.pfm"));
    CHECK_FALSE(are_alike(folder, "half.pfm end.pfm"));
    CHECK(test::run_shell(folder, animated + "--clip b -o a.png").messages.contains(R"(no clip "b"; it has 1)"));
}

TEST_CASE("wrong usage gives 2 and bad input 1, and neither touches an earlier picture") {
    const test::Scratch folder;
    folder.write("a.png", "earlier");
    for (const char* usage : {"", "-o a.jpg", "-o a.png --eye 1,2", "-o a.png --filter soft", "-o a.png --shard 0/2",
                              "-o a.png --layers"}) {
        INFO(usage);
        CHECK(status(folder, kRoom + usage) == 2);
    }
    for (const char* input :
         {"-o missing/a.png --seconds 1000", "-o a.png --spp 0", "-o a.png --camera nobody", "-o a.png --fov 200"}) {
        INFO(input);
        CHECK(status(folder, kRoom + input) == 1);
    }
    CHECK(test::run_shell(folder, kProgram + "absent.obj -o a.png")
              .messages.starts_with("absent.obj: error: cannot be read"));
    CHECK(folder.read("a.png") == "earlier");
}

TEST_CASE("compare prints its figures, writes a map, and fails past a limit") {
    const test::Scratch folder;
    REQUIRE(status(folder, kRoom + "--spp 2 -o a.exr") == 0);
    REQUIRE(status(folder, kRoom + "--spp 2 --seed 1 -o b.exr") == 0);
    const test::ShellRun run = test::run_shell(folder, kProgram + "compare a.exr b.exr --max-relative-mse 1e-6");
    CHECK(run.status == 1);
    CHECK(run.output.starts_with("MSE "));
    CHECK(run.messages.contains("the relative MSE is "));
    CHECK(probe_image(bytes_of(folder.read("error-map.png")), "map"));
    CHECK(status(folder, kProgram + "compare a.exr b.exr --max-mean-error 0.5") == 0);
}

TEST_CASE("merged shards are the whole render, and a shard cannot be merged twice") {
    const test::Scratch folder;
    REQUIRE(status(folder, "for i in 0 1 2; do " + kRoom + "--spp 16 --shard $i/3 -o $i.exr; done") == 0);
    REQUIRE(status(folder, kRoom + "--spp 16 -o whole.exr") == 0);
    REQUIRE(status(folder, kProgram + "merge 2.exr 0.exr 1.exr -o merged.exr") == 0);
    CHECK(are_alike(folder, "merged.exr whole.exr"));
    CHECK(test::run_shell(folder, kProgram + "merge 0.exr 2.exr -o part.exr").messages.contains("missing"));
    CHECK(status(folder, kProgram + "merge 0.exr 1.exr 1.exr -o twice.exr") == 1);
}

TEST_CASE("two ranks of mpirun make the picture of one process") {
    const std::string mpirun = LUDUS_MPIRUN " ";
    if (mpirun == " ") SKIP("built without MPICH");
    const test::Scratch folder;
    REQUIRE(status(folder, kRoom + "--spp 9 -o alone.exr") == 0);
    // The ranks talk through shared memory. MPICH keeps what it allocates, and MPI_Init copies past an address's end.
    const std::string local = "UCX_TLS=sm,self ASAN_OPTIONS=detect_leaks=0:replace_intrin=0 " + mpirun +
                              "-launcher fork -localhost 127.0.0.1 -hosts 127.0.0.1 -n 2 ";
    const test::ShellRun run = test::run_shell(folder, local + kRoom + "--spp 9 -o shared.exr");
    INFO(run.messages);
    REQUIRE(run.status == 0);
    CHECK(run.output == "shared.exr\n");
    CHECK(are_alike(folder, "shared.exr alone.exr"));
}

TEST_CASE("Ctrl-C writes the samples so far, and a killed render resumes from its checkpoint") {
    const test::Scratch folder;
    const auto signalled = [&](const std::string& options, const std::string& signal) {
        return test::run_shell(folder, "(" + kRoom + options + " --checkpoint so-far.exr --checkpoint-seconds 0 & " +
                                           "while [ ! -e so-far.exr ] && kill -0 $!; do sleep 0.01; done; kill -" +
                                           signal + " $!; wait $!)");
    };
    const test::ShellRun interrupted = signalled("--seconds 1000 -o some.exr", "TERM");
    CHECK(interrupted.status == 0);
    CHECK(interrupted.messages.contains("Interrupted after rendering"));
    CHECK(are_alike(folder, "some.exr so-far.exr"));

    // The killed render has no end, so it is sure to be cut short. The next takes a few samples more than it had.
    std::filesystem::remove(folder / "so-far.exr");
    REQUIRE(signalled("--seconds 1000 -o resumed.exr", "KILL").status == 128 + SIGKILL);
    CHECK_FALSE(exists(folder / "resumed.exr"));
    const std::string held = test::run_shell(folder, kProgram + "merge so-far.exr -o held.exr").messages;
    const std::string total = std::to_string(std::stoi(held.substr(held.find("into ") + 5)) + 8);
    const std::string samples = "--spp " + total;
    const test::ShellRun resumed = test::run_shell(folder, kRoom + samples + " -o resumed.exr --checkpoint so-far.exr");
    CHECK(resumed.messages.contains("Resuming from so-far.exr"));
    CHECK(resumed.messages.contains("with 8 samples a pixel"));
    CHECK(resumed.messages.contains("; " + total + " samples in all"));
    REQUIRE(status(folder, kRoom + samples + " -o whole.exr") == 0);
    CHECK(are_alike(folder, "resumed.exr whole.exr"));
}
