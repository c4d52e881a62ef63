#include <charconv>
#include <cmath>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "archives.h"
#include "import_fixture.h"
#include "text/numbers.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;
using test::gzip;
using test::Scratch;
using test::zip;

const std::string kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

// The name of the file that is found, or the message.
std::string look_up(Resolver& files, std::string_view reference) {
    Diagnostics log;
    const Result<SourcePtr> file = files.find(reference, *files.entry(), {}, log);
    return file ? (*file)->name() : file.error().message;
}

template <class Number>
std::optional<Number> read_whole(std::string text, std::size_t padding) {
    const std::size_t size = text.size();
    text.append(padding, ' ');
    const char* cursor = text.data();
    Number value = 0;
    const bool is_read = read_number(cursor, text.data() + text.size(), value);
    return is_read && cursor == text.data() + size ? std::optional(value) : std::nullopt;
}

TEST_CASE("references are found as their authors meant them, and never outside the root") {
    const Scratch scratch;
    for (const char* name : {"root/tex/Wood.png", "root/old/tex/rope.png", "root/new/rope.png", "root/models/a b.ply",
                             "root/models/é.png", "root/Twin.png", "root/twin.png", "outside.png"}) {
        scratch.write(name, name);
    }
    fs::create_symlink(scratch / "outside.png", scratch / "root/models/out.png");
    fs::create_symlink(scratch.path(), scratch / "root/models/up");
    fs::create_symlink(scratch / "root/tex", scratch / "root/models/in");
    Resolver files = unwrap(Resolver::open(scratch.write("root/models/a.obj", kTriangle), scratch / "root"));

    const std::vector<std::pair<std::string, std::string>> cases = {
        {R"(..\\TEX\wood.PNG)", "../tex/Wood.png"},
        {"\"a b.ply\"", "a b.ply"},
        {"a%20b.ply", "a b.ply"},
        {"\xE9.png", "é.png"},
        {"in/Wood.png", "in/Wood.png"},
        {"wood.png", "../tex/Wood.png"},
        {R"(C:\art\tex\rope.png)", "../old/tex/rope.png"},
        {R"(\\server\share\new\rope.png)", "../new/rope.png"},
        {"file:///home/me/a%20b.ply", "a b.ply"},
        {"/home/me/rope.png", "could mean any of"},
        {"../TWIN.png", "could mean any of '../Twin.png', '../twin.png'"},
        {"../../outside.png", "--root"},
        {scratch / "outside.png", "--root"},
        {"out.png", "--root"},
        {"up/outside.png", "--root"},
        {"https://example.invalid/Wood.png", "nothing is fetched"},
        {"b/a b.ply", "was not found"},
    };
    for (const auto& [reference, expected] : cases) {
        const std::string found = look_up(files, reference);
        INFO(reference << " gave " << found);
        CHECK((found.starts_with('\'') ? found.contains(expected) : found == expected));
    }
}

TEST_CASE("an entry may be a folder, an archive, a gzip file, UTF-16 or a link") {
    const Scratch scratch;
    const std::string scene = "mtllib m.mtl\nusemtl m\n" + kTriangle;
    std::string wide = "\xFF\xFE";
    for (const char letter : scene) wide += {letter, '\0'};
    scratch.write("pack/inner/m.mtl", "newmtl m");
    scratch.write("pack/inner/parts/deeper.obj", "");
    fs::create_symlink(scratch.write("pack/inner/a.obj", scene), scratch / "link.obj");

    for (const fs::path& entry :
         {scratch / "pack", scratch / "link.obj", scratch.write("pack/inner/wide.txt", wide),
          scratch.write("pack/inner/a.gz", gzip(scene.substr(0, 30)) + gzip(scene.substr(30))),
          zip(scratch / "a.zip",
              {{"__MACOSX/._a.obj", ""}, {"../b.obj", ""}, {"p/a.obj", scene}, {"p\\M.mtl", "newmtl m"}})}) {
        const test::Imported imported = test::import_path(entry);
        INFO(entry << imported.messages());
        CHECK((imported.is_clean() && imported.scene.meshes.size() == 1));
    }
    CHECK(test::import_path(zip(scratch / "b.zip", {{"a.obj", scene}, {"b.glb", ""}})).says("'a.obj', 'b.glb'"));
    CHECK(test::import_path(scratch.write("cut.zip", scratch.read("a.zip").substr(0, 50))).says("truncated"));
    CHECK(test::import_path(scratch.write("cut.gz", gzip(scene).substr(0, 30))).says("truncated"));
    CHECK(test::import_path(scratch.write("two.gz", gzip(scene) + gzip(scene).substr(1))).says("damaged"));
    CHECK(!test::import_path(scratch.write("padded.gz", gzip(scene) + std::string(9, '\0'))).refusal);
}

TEST_CASE("a pbrt scene is the entry among the files that it includes") {
    const Scratch scratch;
    const test::Imported imported =
        test::import_path(zip(scratch / "a.zip", {{"p/scene.pbrt", R"(Include "./parts.pbrt")"},
                                                  {"p/parts.pbrt", R"(Import "a.pbrt" Include "b.pbrt")"},
                                                  {"p/a.pbrt", R"(Shape "disk")"},
                                                  {"p/b.pbrt", R"(Shape "sphere")"}}));
    INFO(imported.messages());
    CHECK(imported.scene.placements.size() == 2);
    const fs::path circle =
        zip(scratch / "b.zip", {{"a.pbrt", R"(Include "b.pbrt")"}, {"b.pbrt", R"(Include "a.pbrt")"}});
    CHECK(test::import_path(circle).says("includes itself"));
}

TEST_CASE("an archive's member is read from any offset, and checked") {
    const Scratch scratch;
    std::string content;
    for (int i = 0; i < 999; ++i) content += "v " + std::to_string(i) + " 0 0\n";
    const fs::path archive = zip(scratch / "a.zip", {{"a.obj", content}});
    const SourcePtr member = unwrap(Resolver::open(archive, {})).entry();
    CHECK(as_text(member->read_all()) == content);
    for (const std::size_t offset : {0U, 100U, 0U}) {
        Bytes part(50);
        member->read(offset, part);
        CHECK(as_text(part) == content.substr(offset, part.size()));
    }

    // The checksum in the archive's directory.
    std::string damaged = scratch.read("a.zip");
    ++damaged.at(damaged.rfind("PK\1\2") + 16);
    CHECK(test::import_path(scratch.write("b.zip", damaged)).says("cannot be unpacked"));
}

TEST_CASE("a licence that is added to a folder is found by the next import") {
    const Scratch scratch;
    const auto entry = scratch.write("a.obj", kTriangle);
    const auto long_ago = std::filesystem::last_write_time(entry) - std::chrono::hours(1);
    std::filesystem::last_write_time(scratch.path(), long_ago);
    CHECK(unwrap(Resolver::open(entry, scratch.path())).licence() == nullptr);
    scratch.write("COPYING", "");
    CHECK(unwrap(Resolver::open(entry, scratch.path())).licence() != nullptr);
    std::filesystem::last_write_time(scratch.path(), long_ago + std::chrono::minutes(1));
    CHECK(unwrap(Resolver::open(entry, scratch.path())).licence() != nullptr);
}

TEST_CASE("inputs have their digests, and a change is noticed") {
    const Scratch scratch;
    const std::string content = kTriangle + std::string(2 * kDigestBlockBytes + 5, '\n');
    scratch.write("LICENSE.md", "");
    Resolver files = unwrap(Resolver::open(scratch.write("a/a.obj", content), scratch.path()));
    Bytes part(kDigestBlockBytes + 9);
    files.entry()->read(kDigestBlockBytes - 4, part);
    CHECK(files.inputs().at(0).digest == content_digest(bytes_of(content)));
    CHECK(files.licence()->name() == "../LICENSE.md");

    scratch.write("a/a.obj", kTriangle);
    CHECK(guarded([&] { return files.inputs(); }).error().code == code::kSourceChanged);
}

TEST_CASE("formats are told by content") {
    const std::vector<std::array<std::string, 3>> cases = {
        {"a.pbrt", "# a\rv 0 0 0", "obj"},
        {"a.obj", "\xEF\xBB\xBFLookAt 0", "pbrt"},
        {"a.json", R"({"format": "ludus.scene"})", "luscene"},
        {"a.json", R"({"format": "ludus.scene", "name": "asset"})", "luscene"},
        {"a.luscene.json", R"({"asset": {"generator": "ludus.scene"}})", "gltf"},
        {"a.obj", "#" + std::string(5000, '-'), "obj"},
        {"a.obj", "Exported by hand\nv 0 0 0", "obj"},
        {"a.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"},
        {"a.obj", "Kaydara FBX Binary", "an FBX file"},
        {"a.obj", "", "is empty"},
        {"a.obj", "hello\n", "is not a"},
    };
    for (const auto& [name, content, expected] : cases) {
        const ByteSpan bytes = bytes_of(content);
        const auto format = detect_format(*memory_source(name, Bytes(bytes.begin(), bytes.end())));
        INFO(content);
        CHECK((format ? to_string(*format) == expected : format.error().message.contains(expected)));
    }
}

TEST_CASE("numbers are read in every spelling, with or without room for the quick path") {
    const std::vector<std::pair<std::string, float>> cases = {{"+1", 1},
                                                              {"-.5", -0.5F},
                                                              {"5.", 5},
                                                              {"1e+005", 1e5F},
                                                              {"3.5e-047", 0},
                                                              {"1e39", kInfinity},
                                                              {"0x1.8p1", 3},
                                                              {"16777217", 16777216.0F},
                                                              {"16777217.000000001", 16777218.0F},
                                                              {"-1.#INF00e+000", -kInfinity},
                                                              {"123456789.5", 123456789.5F}};
    for (const std::size_t padding : {0U, 32U}) {
        for (const auto& [text, value] : cases) CHECK(read_whole<float>(text, padding) == value);
        for (const char* text : {"nan", "-nan(ind)", "1.#QNAN", "-1.#IND00"})
            CHECK(std::isnan(read_whole<float>(text, padding).value_or(0)));
        for (const char* text : {"", "-", ".", "+-1", "e5"}) CHECK(!read_whole<float>(text, padding));
        CHECK((read_whole<int>("-123456789", padding) == -123456789 && !read_whole<int>("2147483648", padding)));
        CHECK(!read_whole<unsigned>("-1", padding));
    }
}

TEST_CASE("decimals are rounded as the standard library rounds them") {
    std::mt19937 random(1);
    std::string wrong;
    for (int i = 0; i < 50'000; ++i) {
        std::string text(1 + random() % 20, '0');
        for (char& digit : text) digit = static_cast<char>('0' + random() % 10);
        text.insert(random() % (text.size() + 1), ".").insert(0, random() % 2, '-');
        float narrow = 0;
        double wide = 0;
        std::from_chars(text.data(), text.data() + text.size(), narrow);
        std::from_chars(text.data(), text.data() + text.size(), wide);
        if (read_whole<float>(text, 32) != narrow || read_whole<double>(text, 32) != wide) wrong = text;
    }
    INFO(wrong);
    CHECK(wrong.empty());
}

}  // namespace
}  // namespace ludus
