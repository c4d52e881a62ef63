#include <array>
#include <csignal>
#include <random>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ludus/core/json_reader.h"
#include "scratch.h"

namespace ludus {
namespace {

constexpr std::string_view kRoom =
    "mtllib room.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no wall\nusemtl paint\nf 1 2 3\no lamp\nusemtl glow\nf 1 2 "
    "4\n";
constexpr std::string_view kLibrary = "newmtl paint\nKd 0.5 0.5 0.5\nnewmtl glow\nKe 5 5 5\n";

/// A folder with a small scene, in which ludus-world runs.
class Desk : public test::Scratch {
public:
    Desk() {
        write("room.obj", kRoom);
        write("room.mtl", kLibrary);
        write("LICENSE.txt", "Free for all.\n");
    }

    /// The shell becomes the program, so the id is the program's.
    [[nodiscard]] pid_t start(std::string_view arguments, std::string_view before = "") const {
        std::string script = fmt::format("cd '{}'; {}\nexec '{}' {} >out.txt 2>err.txt", path().string(), before,
                                         LUDUS_WORLD, arguments);
        std::string shell = "sh";
        std::string option = "-c";
        const std::array<char*, 4> argv{shell.data(), option.data(), script.data(), nullptr};
        pid_t child = 0;
        REQUIRE(posix_spawn(&child, "/bin/sh", nullptr, nullptr, argv.data(), environ) == 0);
        return child;
    }
    /// The exit status, or -1 after a signal.
    static int finish(pid_t child) {
        int status = 0;
        REQUIRE(waitpid(child, &status, 0) == child);
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    int run(std::string_view arguments, std::string_view before = "") const { return finish(start(arguments, before)); }

    [[nodiscard]] std::set<std::string> item_names() const {
        REQUIRE(run("list game --json") == 0);
        const JsonDocument list(read("out.txt"), "list");
        std::set<std::string> names;
        for (const JsonValue item : list.root().elements()) names.emplace(item.at("name").string());
        return names;
    }
};

struct Run {
    std::string_view arguments;
    int status;
    std::string_view output;   ///< A part of standard output. If empty, there must be none.
    std::string_view message;  ///< A part of standard error. If empty, there must be none.
    std::string_view before;   ///< A shell command.
};

// In order: later runs read what earlier ones wrote.
constexpr auto kRuns = std::to_array<Run>({
    {"--help", 0, "Examples:\n  ludus-world new"},
    {"", 2, "", "command"},
    {"import game", 2, "", "ENTRY"},
    {"move game 1 --at 1,2", 2, "", "X,Y,Z"},
    {"material game paint roughness", 2, "", "NAME=VALUE"},
    {"import game room.obj --max-meshes 9", 2, "", "--profile"},
    {"import game room.obj", 1, "", "`ludus-world new`"},
    {"import room.obj game", 1, "", "neither a project nor a World"},

    {"new game", 0, "Made game/main.luworld.json"},
    {"new game", 1, "", "exists already"},
    {"bundle game out", 1, "", "NO_GEOMETRY"},
    {"preview room.obj", 0, "Nothing was written"},
    {"import game room.obj --approve $id", 1, "", "SOURCE_CHANGED",
     "id=$(grep -o '[0-9a-f]*$' out.txt | tail -n 1); echo '# new' >> room.mtl"},
    {"assets game --json", 0, "[]"},
    {"preview room.obj --json", 0, R"("status": "complete")"},
    {"import game room.obj --approve $id --at -1,0,2", 0, "Added 'room' as item 1", "",
     R"sh(id=$(grep '"asset"' out.txt | cut -d '"' -f 4))sh"},
    {"list game --all", 0, "1  room  scene  at=-1,0,2  lower=-1,0,2  upper=0,1,3\n  1/wall\n  1/lamp\n"},
    {"report game", 0, R"("importer": "obj")"},

    {"move game wall --at 0,1,0 --scale 2", 0, "Moved"},
    {"move game wall --at 0,1,0", 0, "Nothing changed"},
    {"move game room/wall --scale 0", 1, "", "must not be 0"},
    {"move game door --at 0,1,0", 1, "", "no node 'door'"},
    {"remove game wall", 1, "", "hidden"},
    {"rename game 1/wall north", 0, "Renamed"},
    {"list game --search NOR --json", 0, R"("node": "wall", "depth": 1, "name": "north", "at": [0, 1, 0])"},
    {"material game paint --model project_brdf brdf_powers=0,8,32 base_color=1,0,0", 0,
     "Changed material 'room/paint'"},
    {"material game paint base_color=2", 1, "", "from 0 to 1"},
    {"material game paint shine=1", 1, "", "there are base_color"},
    {"material game paint ior=2", 1, "", "no effect"},
    {"material game gold --new --model conductor", 0, "Added material 'gold'"},
    {"material game room/paint --map-to gold base_color=", 0, "Changed"},
    {"materials game", 0, "room/paint  project_brdf  base_color=0.5,0.5,0.5  brdf_powers=0,8,32  edited  ->  gold"},
    {"light game glow --off", 0, "Changed", "renders black"},
    {"add game sun --json", 0, R"("item": 2)"},
    {"light game sun intensity=2 direction=0,-2,0", 0, "Changed"},
    {"lights game", 0, "sun  distant  intensity=2,2,2\nroom/glow  emitter  emission=5,5,5  off\n"},
    {"add game room --name annex --at 5,0,0", 0, "Added 'annex' as item 3"},
    {"add game cone", 1, "", "sun, point"},
    {"view game --eye 0,0,5 --target 0,0,5", 1, "", "must differ"},
    {"view game --eye 0,0,5 --target 0,0,0 --fov 30", 0, "start view"},

    {"remove game annex", 0, "Removed"},
    {"undo game", 0, "Undid"},
    {"list game", 0, "3  annex"},
    {"redo game", 0, "Redid"},
    {"redo game", 1, "", "no save to redo"},
    {"hide game annex", 1, "", "no node"},

    {"reimport game", 0, "kept its edits", "node 'wall' of item 1 is not there", "sed -i 's/o wall/o fence/' room.obj"},
    {"prune game", 0, "Dropped 1 edit "},
    {"assets game", 0, "unused"},
    {"assets game --json", 0, R"("unused": false)", "is unknown", R"(sed -i 's/"entry"/"entri"/' game/*.luworld.json)"},
    {"prune game", 0, "Nothing changed", "is unknown"},
    {"move game sun --at 5000000.25,0,0", 0, "Moved", "", R"(sed -i 's/"entri"/"entry"/' game/*.luworld.json)"},
    {"list game", 0, "sun  at=5000000.25,0,0"},
    {"reimport moved", 1, "", "--from", "mkdir gone; mv room.* LICENSE.txt gone; mv game moved"},
    {"check moved", 0, "No problems"},
    {"bundle moved out", 0, "Wrote out/scene.luscn (2 triangles"},
    {"import moved out/scene.luscn", 0, "Added 'out'", "", "grep -q 'Free for all' out/LICENSE.txt || exit 9"},
    {"import moved out/scene.luscn --profile budget", 1, "", "is cooked already"},
    {"remove moved out", 0, "Removed"},
    {"check moved", 1, "WORLD_DAMAGED", "", "for f in moved/assets/*/LICENSE.txt; do echo more >> $f; done"},
    {"check moved --json", 1, "ASSET_MISSING", "", "rm -r moved/assets"},
    {"bundle moved out", 1, "", "--partial"},
    {"reimport moved --from gone/room.obj", 0, "kept its edits"},
    {"check moved", 0, "No problems"},
    {"new moved/small.luworld.json", 0, "Made"},
    {"import moved/small gone --profile budget --max-meshes 9", 0, "2 of 9 slots", "SCENE_FLATTENED"},
    {"reimport moved/small", 0, "Nothing changed", "SCENE_FLATTENED"},
    {"list moved", 1, "", "name one of moved/large.luworld.json, moved/small",
     "mv moved/main.luworld.json moved/large.luworld.json"},
    {"list moved/large", 1, "", "version 2", R"(sed -i 's/"version": 1/"version": 2/' moved/large.luworld.json)"},
});

TEST_CASE("ludus-world takes a World through its whole life") {
    const Desk desk;
    for (const Run& run : kRuns) {
        const int status = desk.run(run.arguments, run.before);
        const std::string output = desk.read("out.txt");
        const std::string messages = desk.read("err.txt");
        CAPTURE(run.arguments, output, messages);
        REQUIRE(status == run.status);
        CHECK((run.output.empty() ? output.empty() : output.contains(run.output)));
        CHECK((run.message.empty() ? messages.empty() : messages.contains(run.message)));
    }
}

TEST_CASE("programs that work on one World at once lose nothing") {
    const Desk desk;
    REQUIRE(desk.run("new game") == 0);
    std::vector<pid_t> children;
    std::set<std::string> names;
    for (int i = 0; i < 16; ++i) {
        const std::string name = *names.insert(fmt::format("n{}", i)).first;
        children.push_back(
            desk.start(fmt::format("{} --name {}", i % 2 == 0 ? "import game room.obj" : "add game box", name)));
    }
    for (const pid_t child : children) CHECK(Desk::finish(child) == 0);
    CHECK(desk.item_names() == names);
    CHECK(desk.run("check game") == 0);
    CHECK(std::distance(std::filesystem::directory_iterator(desk / "game/assets"), {}) == 1);
}

TEST_CASE("a kill at any point leaves the old World or the new one, with sound assets") {
    const Desk desk;
    REQUIRE(desk.run("new game") == 0);
    std::mt19937 random(7);
    std::set<std::string> names;
    // The delay grows while imports are killed and shrinks while they finish, so on any machine it gathers where
    // they write.
    double microseconds = 2000;
    for (int round = 0; round < 60; ++round) {
        const std::string name = fmt::format("n{}", round);
        desk.write("room.obj", fmt::format("{}v {} 0 0\nf 2 3 5\n", kRoom, round + 2));
        const pid_t child = desk.start("import game room.obj --name " + name);
        usleep(static_cast<useconds_t>(microseconds * std::uniform_real_distribution(0.7, 1.0)(random)));
        REQUIRE(kill(child, SIGKILL) == 0);
        const int status = Desk::finish(child);
        REQUIRE(status <= 0);

        const std::set<std::string> found = desk.item_names();
        if (status == 0 || found.contains(name)) names.insert(name);
        microseconds *= names.contains(name) ? 0.85 : 1.2;
        REQUIRE(found == names);
        REQUIRE(desk.run("check game") == 0);
        if (names.contains(name)) continue;
        // What the killed program left must not stand in the way of the same import.
        if (round % 4 != 0) continue;
        REQUIRE(desk.run("import game room.obj --name " + *names.insert(name).first) == 0);
        CHECK_FALSE(exists(desk / "game/assets/.staging"));
    }
    CHECK(desk.run("check game") == 0);
}

}  // namespace
}  // namespace ludus
