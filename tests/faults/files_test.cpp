// Which files a program may read, and what it leaves on the disk when it is stopped.

#include <csignal>
#include <map>

#include <arpa/inet.h>
#include <catch2/catch_test_macros.hpp>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <unistd.h>

#include "archives.h"
#include "ludus/cook/cook.h"
#include "programs.h"

namespace ludus::test {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::string> contents(const fs::path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& file : fs::directory_iterator(folder)) {
        files[file.path().filename()] = to_string(hash_block(InputFile(file.path()).read_all()));
    }
    return files;
}

/// new.obj has a small image and a larger one, and out/ holds all that can be made of old.obj, and a user's files.
void write_scenes(const Scratch& folder) {
    std::string noise = "PF\n32 32\n-1\n";
    for (unsigned i = 0; i < 3 * 32 * 32; ++i) noise += {'\0', '\0', static_cast<char>(i * i / 7), '>'};
    folder.write("a.pfm", kPfmPixel);
    folder.write("b.pfm", noise);
    folder.write("c.pfm", "Pf\n1 1\n-1\nAAA>");
    folder.write("m.mtl", "newmtl a\nmap_Kd a.pfm\nnewmtl b\nmap_Kd b.pfm\nnewmtl c\nmap_Kd c.pfm\n");
    folder.write("new.obj", "mtllib m.mtl\nusemtl a\n" + kObjTriangle + "usemtl b\n" + kObjTriangle);
    folder.write("old.obj", "mtllib m.mtl\nusemtl c\n" + kObjTriangle);
    for (const char* name : {"out/notes.txt", "out/flat.mtl", "out/flat-0.png"}) folder.write(name, "mine");
    for (const char* command :
         {"import new.obj new", "import old.obj out", "export out out/flat.obj", "export out out/flat.glb"}) {
        REQUIRE(run_program(folder, fmt::format("ludus-cook {}", command)).status == 0);
    }
}

TEST_CASE("Out of disk at any point, a command leaves the earlier output and every other file as they were") {
    const Scratch folder;
    write_scenes(folder);
    for (const char* command : {"import new.obj out", "export new out/flat.obj", "export new out/flat.glb"}) {
        const auto before = contents(folder / "out");
        int blocks = 1;
        for (;; ++blocks) {
            const ShellRun run =
                run_program(folder, fmt::format("ludus-cook {}", command), fmt::format("ulimit -f {};", blocks));
            CAPTURE(command, blocks, run.messages);
            if (run.status == 0) break;
            REQUIRE(run.status == 1);
            REQUIRE(run.messages.contains("WRITE_FAILED"));
            REQUIRE(contents(folder / "out") == before);
        }
        CHECK(blocks > 2);
    }
    for (const char* name : {"out/notes.txt", "out/flat.mtl", "out/flat-0.png"}) CHECK(folder.read(name) == "mine");
    CHECK(folder.read("out/flat.obj").starts_with("mtllib flat-2.mtl\n"));
    CHECK(run_program(folder, "ludus-cook import out/flat.obj again --strict").output.contains("2 images"));
}

/// Cooks new.obj in a child process, and says whether a signal ended that. This process has no other threads.
bool cook_dies(const Scratch& folder, rlim_t file_bytes, int steps) {
    const pid_t child = fork();
    if (child == 0) {
        const rlimit no_core{0, 0};
        const rlimit file_size{file_bytes, file_bytes};
        setrlimit(RLIMIT_CORE, &no_core);
        setrlimit(RLIMIT_FSIZE, &file_size);
        std::signal(SIGXFSZ, [](int /*signal*/) { raise(SIGKILL); });
        Progress progress([&](std::string_view, double) { return steps-- != 0 || raise(SIGKILL) != 0; });
        _exit(cook(folder / "new.obj", folder / "out", {}, progress).failure ? 1 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    REQUIRE((status == 0 || WIFSIGNALED(status)));
    return status != 0;
}

TEST_CASE("A cook that is killed at any step, or within a write, leaves the output folder as it was") {
    const Scratch folder;
    write_scenes(folder);
    const auto before = contents(folder / "out");
    for (rlim_t bytes = 0; bytes < fs::file_size(folder / "new/scene.luscn"); bytes += 1000) {
        REQUIRE(cook_dies(folder, bytes, -1));
        REQUIRE(contents(folder / "out") == before);
    }
    int steps = 0;
    for (; cook_dies(folder, 1U << 20U, steps); ++steps) REQUIRE(contents(folder / "out") == before);
    CHECK(steps > 5);
    CHECK((folder.read("out/scene.luscn") == folder.read("new/scene.luscn")));
}

TEST_CASE("Every program refuses a damaged bundle") {
    const Scratch folder;
    write_scenes(folder);
    const std::string whole = folder.read("new/scene.luscn");
    for (const std::size_t at : {std::size_t{13}, std::size_t{70}, whole.size() / 2, whole.size() - 1}) {
        std::string changed = whole;
        changed[at] ^= 1;
        for (const std::string& damaged : {changed, whole.substr(0, at)}) {
            folder.write("bad.luscn", damaged);
            for (const char* command : {"ludus-cook inspect bad.luscn", "ludus-cook export bad.luscn bad.obj",
                                        "ludus-cook export bad.luscn bad.glb", "ludus-render bad.luscn -o bad.png"}) {
                const ShellRun run = run_program(folder, command);
                CAPTURE(command, at, run.messages);
                CHECK((run.status == 1 && run.output.empty() && run.messages.contains("BUNDLE_DAMAGED")));
            }
        }
    }
    for (const char* name : {"bad.obj", "bad.mtl", "bad.glb", "bad.png"}) CHECK(!exists(folder / name));
}

/// A server on this machine, which only waits.
struct Listener {
    Descriptor descriptor{socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};

    Listener() {
        auto* const generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        REQUIRE(bind(descriptor.get(), generic, size) == 0);
        REQUIRE(listen(descriptor.get(), 1) == 0);
        REQUIRE(getsockname(descriptor.get(), generic, &size) == 0);
    }
};

/// A scene of each format in which every kind of reference is `path`.
std::map<std::string, std::string> scenes_that_name(const std::string& path) {
    return {
        {"a.obj", fmt::format("mtllib {}\nmtllib a.mtl\nusemtl a\n{}", path, kObjTriangle)},
        {"a.mtl", fmt::format("newmtl a\nmap_Kd {0}\nbump {0}\n", path)},
        {"a.pbrt", fmt::format(R"(Include "{0}" Import "{0}" Texture "t" "spectrum" "imagemap" "string filename" "{0}"
             Material "conductor" "texture reflectance" "t" "string normalmap" "{0}" {1}
             LightSource "point" "spectrum I" "{0}" Shape "plymesh" "string filename" "{0}"
             LightSource "infinite" "string filename" "{0}")",
                               path, kPbrtTriangle)},
        {"a.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{"uri": "{0}", "byteLength": 12}}],
             "bufferViews": [{{"buffer": 0, "byteLength": 12}}], "images": [{{"uri": "{0}"}}], "textures": [{{"source": 0}}],
             "accessors": [{{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}}],
             "materials": [{{"emissiveFactor": [1, 1, 1], "emissiveTexture": {{"index": 0}}}}],
             "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}]}})",
                               path)},
        {"a.ply", fmt::format("ply\nformat ascii 1.0\ncomment TextureFile {}\nelement vertex 3\nproperty float x\n"
                              "property float y\nproperty float z\nproperty float u\nproperty float v\nelement face 1\n"
                              "property list uchar int vertex_indices\nend_header\n"
                              "0 0 0 0 0\n1 0 0 1 0\n0 1 0 0 1\n3 0 1 2\n",
                              path)},
    };
}

TEST_CASE("No path, URI, link or archive member opens a file outside the root, and nothing is fetched") {
    const Scratch folder;
    const std::string secret = folder.write("outside/secret.pfm", kPfmPixel);
    folder.write("root/inner/empty", "");
    fs::create_symlink(secret, folder / "root/link.pfm");
    fs::create_symlink(secret, folder / "root/LICENSE");
    fs::create_directory_symlink("../outside", folder / "root/door");
    const Descriptor watcher(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    REQUIRE(inotify_add_watch(watcher.get(), (folder / "outside").c_str(), IN_ALL_EVENTS) >= 0);
    const auto outside_was_touched = [&] {
        std::array<char, 4096> events{};
        return read(watcher.get(), events.data(), events.size()) > 0;
    };
    const Listener server;

    for (const std::string& path : std::vector<std::string>{
             "../outside/secret.pfm", "inner/../../outside/secret.pfm", R"(..\\outside\\secret.pfm)",
             "%2E%2E%2Foutside%2Fsecret.pfm", secret, "file://" + secret, "link.pfm", "LINK.pfm", "door/secret.pfm",
             fmt::format("http://127.0.0.1:{}/secret.pfm", ntohs(server.address.sin_port))}) {
        const auto scenes = scenes_that_name(path);
        for (const auto& [name, content] : scenes) folder.write("root/" + name, content);
        zip(folder / "a.zip",
            {{"a.obj", scenes.at("a.obj")}, {"a.mtl", scenes.at("a.mtl")}, {"../outside/new.pfm", ""}, {secret, ""}});
        for (const char* entry : {"root/a.obj", "root/a.pbrt", "root/a.gltf", "root/a.ply", "a.zip"}) {
            const ShellRun run = run_program(folder, fmt::format("ludus-cook import {} out", entry));
            CAPTURE(path, entry, run.messages);
            CHECK(run.status <= 1);
            CHECK(run.messages.contains(".pfm"));
            CHECK(!outside_was_touched());
        }
    }
    CHECK(accept(server.descriptor.get(), nullptr, nullptr) < 0);

    std::ignore = run_program(folder, "ludus-cook import root/a.obj out --root .");
    CHECK(outside_was_touched());
}

}  // namespace
}  // namespace ludus::test
