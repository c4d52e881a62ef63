// Each stated limit (docs/limits.md) that a small file can pass must refuse it in little memory and time.

#include <catch2/catch_test_macros.hpp>

#include "archives.h"
#include "programs.h"

namespace ludus::test {
namespace {

// The address sanitizer reserves terabytes of address space, and takes several times as long.
#if __has_feature(address_sanitizer)
constexpr std::string_view kCaps = "ulimit -t 200;";
#else
constexpr std::string_view kCaps = "ulimit -v 1048576; ulimit -t 20;";
#endif

/// `pattern` for each number below `count`, with {0} as the number and {1} as the next.
std::string repeated(std::string_view pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
    return text;
}

void check_refused(const Scratch& folder, std::string_view arguments, std::string_view cause) {
    const ShellRun run = run_program(folder, fmt::format("ludus-cook import {} out --workers 1", arguments), kCaps);
    CAPTURE(arguments, cause, run.messages);
    CHECK(run.status == 1);
    CHECK(run.messages.contains(cause));
    CHECK(!exists(folder / "out"));
}

void check_refused(std::string_view name, const std::string& content, std::string_view cause) {
    const Scratch folder;
    folder.write(name, content);
    check_refused(folder, name, cause);
}

std::string gltf(std::string_view accessor, std::string_view node) {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{{"mesh": 0 {}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"componentType": 5126, "type": "VEC3", {}}}]}})",
                       node, accessor);
}

TEST_CASE("Nesting is limited") {
    check_refused("a.gltf", R"({"asset": )" + repeated("[", 100'000) + repeated("]", 100'000) + "}",
                  "over 1024 deep [LIMIT_EXCEEDED]");
    check_refused("a.pbrt", repeated("AttributeBegin\n", 70'000), "blocks nest over 65536 deep");
    check_refused("a.pbrt",
                  repeated(R"(Texture "{0}" "float" "scale" "texture tex" "{1}" )", 50'000) +
                      R"(Material "conductor" "texture roughness" "0" )" + kPbrtTriangle,
                  "textures nest over 256 deep");
    check_refused("a.pbrt",
                  repeated(R"(MakeNamedMaterial "{0}" "string type" "mix" "string materials" ["{1}" "{1}"] )", 50'000) +
                      R"(NamedMaterial "0" )" + kPbrtTriangle,
                  "mixes nest over 64 deep");
}

TEST_CASE("Includes are limited in depth and in number") {
    const Scratch folder;
    for (int i = 0; i < 100; ++i) {
        folder.write(fmt::format("deep{}.pbrt", i), fmt::format(R"(Include "deep{}.pbrt")", i + 1));
        folder.write(fmt::format("wide{}.pbrt", i),
                     i < 40 ? fmt::format(R"(Include "wide{0}.pbrt" Include "wide{0}.pbrt")", i + 1) : "");
    }
    check_refused(folder, "deep0.pbrt", "includes nest over 64 deep");
    check_refused(folder, "wide0.pbrt", "number over 524288");
    check_refused("a.pbrt", R"(Include "a.pbrt")", "includes itself");
}

TEST_CASE("What instances and subdivision expand to is limited") {
    const std::string sphere = "Translate 1 0 0 Shape \"sphere\"\n";
    const std::string object = R"(ObjectBegin "o" )" + repeated(sphere, 100'000) + "ObjectEnd\n";
    check_refused("a.pbrt", object + repeated(R"(ObjectInstance "o" )", 1400), "over 2^27 placements");
    check_refused("a.pbrt", repeated(R"(Shape "sphere" "float phimax" 1.{0}1 )", 70'000), "over 65536 quadrics");

    const std::string surface = R"(Shape "loopsubdiv" "point3 P" [0 0 0 1 0 0 0 1 0] "integer levels" )";
    check_refused("a.pbrt", surface + "14", "over 2^26 triangles");
    check_refused("a.pbrt", repeated(surface + "13 ", 9), "over 2^29 triangles");

    check_refused("a.gltf", gltf(R"("count": 2000000001)", ""), "for each byte of input");
    check_refused("a.gltf",
                  gltf(R"("count": 9000000)",
                       R"(, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}})"),
                  "for each byte of input");
}

TEST_CASE("Counts and lengths are limited") {
    check_refused("a.pbrt", R"(Shape "sphere" )" + repeated(R"("float p{0}" 1 )", 2000), "over 1024 parameters");
    check_refused("a.pbrt", "Shape \"" + std::string(1U << 20U, 'a') + '"', "a.pbrt:1");
    check_refused("a.ply", "ply\nformat ascii 1.0\n" + repeated("comment {0}\n", 100'000), "within its first MiB");
    for (const std::string_view format : {"ascii", "binary_little_endian"}) {
        check_refused("a.ply",
                      fmt::format("ply\nformat {} 1.0\nelement vertex 4000000000\nproperty float x\nproperty float y\n"
                                  "property float z\nelement face 4000000000\nproperty list uchar int vertex_indices\n"
                                  "end_header\n0 0 0\n",
                                  format),
                      "4000000000");
    }
    check_refused("a.obj", "v 0 0 0\nf 1 1 1000000000\n", "a.obj:2");
    check_refused("a.luscene.json", "{" + std::string(17U << 20U, ' ') + "}", "16 MiB");
}

TEST_CASE("Images and archives are limited in what they unpack to") {
    const Scratch folder;
    folder.write("a.obj", kObjTriangle);
    folder.write("wide.pfm", "PF\n70000 1\n-1\n");
    folder.write("large.pfm", "PF\n60000 60000\n-1\n");
    folder.write("short.pfm", "PF\n16000 16000\n-1\n");
    check_refused(folder, "a.obj --environment wide.pfm", "LIMIT_EXCEEDED");
    check_refused(folder, "a.obj --environment large.pfm", "LIMIT_EXCEEDED");
    check_refused(folder, "a.obj --environment short.pfm", "MALFORMED_INPUT");

    const std::string mebibyte = gzip(std::string(1U << 20U, '\n'));
    std::string bomb;
    for (int i = 0; i < 300; ++i) bomb += mebibyte;
    check_refused("a.obj.gz", bomb, "would unpack to more than 256 MiB");

    // An entry of an archive's directory has its member's size at byte 24.
    zip(folder / "a.zip", {{"a.obj", kObjTriangle}});
    std::string archive = folder.read("a.zip");
    archive[archive.find("PK\1\2") + 27] = '\x7F';
    check_refused("a.zip", archive, "would unpack to more than 256 MiB");
}

}  // namespace
}  // namespace ludus::test
