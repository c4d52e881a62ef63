#include "ludus/project/session.h"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "ludus/world/edits.h"
#include "ludus/world/world_file.h"
#include "scratch.h"

namespace ludus::project {
namespace {

namespace fs = std::filesystem;
using namespace world;

constexpr std::string_view kVertices = "mtllib room.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
constexpr std::string_view kWall = "o wall\nusemtl paint\nf 1 2 3\n";
constexpr std::string_view kDoor = "o door\nusemtl wood\nf 1 2 4\n";

std::string sky(float value) {
    const std::array pixels{value, value};
    return "Pf\n2 1\n-1\n" + std::string(as_text(bytes_of(pixels)));
}

struct Desk : test::Scratch {
    Desk() {
        write("src/room.obj", fmt::format("{}{}{}", kVertices, kWall, kDoor));
        write("src/room.mtl", "newmtl paint\nKd 0.5 0.5 0.5\nnewmtl wood\nKd 0.5 0.25 0\n");
        write("src/LICENSE.txt", "Free for all.\n");
        write("src/sky.pfm", sky(1));
    }

    ImportRequest request() const { return {path() / "src/room.obj"}; }
    std::string import(Session& session, const ImportRequest& what) {
        return unwrap(session.accept(unwrap(commit(unwrap(preview(what, progress)), session.project(), progress))));
    }
    std::size_t count_files(std::string_view suffix) const {
        const auto has_suffix = [&](const fs::directory_entry& entry) {
            return entry.path().native().ends_with(suffix);
        };
        return static_cast<std::size_t>(std::ranges::count_if(fs::recursive_directory_iterator(path()), has_suffix));
    }

    Progress progress;
};

TEST_CASE("nothing is written before the commit, nor by one that is refused or cancelled") {
    Desk desk;
    const Project project = unwrap(Project::create(desk / "game"));
    ImportRequest request = desk.request();
    request.options.environment = desk / "src/sky.pfm";
    const Preview previewed = unwrap(preview(request, desk.progress));
    CHECK(previewed.report.cooked.triangles == 2);
    CHECK(previewed.asset.bundle.tables().lights.size() == 1);
    CHECK(previewed.request.options.environment == "sky.pfm");
    CHECK(previewed.asset.id != unwrap(preview(desk.request(), desk.progress)).asset.id);

    for (const std::string file : {"room.obj", "room.mtl", "sky.pfm", "LICENSE.txt"}) {
        const std::string original = desk.read("src/" + file);
        desk.write("src/" + file, file == "sky.pfm" ? sky(2) : original + "\n");
        const Diagnostic changed = commit(previewed, project, desk.progress).error();
        CHECK((changed.code == code::kSourceChanged && changed.location.file == file));
        fs::remove(desk / ("src/" + file));
        CHECK(commit(previewed, project, desk.progress).error().code == code::kSourceChanged);
        desk.write("src/" + file, original);
    }
    for (int steps = 0;; ++steps) {
        CHECK(desk.count_files(".luscn") == 0);
        int left = steps;
        Progress impatient([&](std::string_view /*stage*/, double /*fraction*/) { return left-- > 0; });
        const Result<Import> import = commit(previewed, project, impatient);
        if (import) break;
        REQUIRE(import.error().code == code::kCancelled);
    }
    CHECK(project.assets() == std::vector{previewed.asset.id});
    CHECK(project.verify(previewed.asset.id));
    CHECK(unwrap(project.provenance(previewed.asset.id)).licence == "Free for all.\n");
}

TEST_CASE("a session without a project is saved into one, and opens when moved and without its sources") {
    Desk desk;
    Session session;
    CHECK(desk.import(session, desk.request()) == "room");
    CHECK(desk.import(session, desk.request()) == "room 2");
    CHECK(session.document().scene().tables().meshes.size() == 2);
    CHECK(desk.count_files(".luscn") == 0);
    CHECK(session.save().error().code == code::kInvalidArgument);

    unwrap(session.save_as(desk / "game/levels"));
    CHECK(session.path().filename() == "levels.luworld.json");
    CHECK_FALSE(session.document().dirty());
    const Digest shown = unwrap(to_bundle(session.document().scene(), desk.progress)).digest();

    fs::remove_all(desk / "src");
    fs::rename(desk / "game", desk / "moved");
    Session moved = unwrap(Session::open(desk / "moved"));
    CHECK(moved.problems().entries().empty());
    CHECK(moved.provenance("room")->report.contains("room.mtl"));
    CHECK(unwrap(to_bundle(moved.document().scene(), desk.progress)).digest() == shown);

    unwrap(moved.save_as(desk / "copy/main.luworld.json"));
    Diagnostics log;
    CHECK(unwrap(to_bundle(unwrap(open_world(moved.path(), log)), desk.progress)).digest() == shown);
    CHECK(moved.project()->verify(moved.project()->assets().at(0)));
}

TEST_CASE("a first save gives its project many assets at once, or if it is cancelled none") {
    Desk desk;
    Session session;
    for (int i = 0; i < 20; ++i) {
        desk.write("src/LICENSE.txt", fmt::format("Licence {}\n", i));
        desk.import(session, desk.request());
    }
    int left = 10;
    Progress impatient([&](std::string_view /*stage*/, double /*fraction*/) { return left-- > 0; });
    CHECK(session.begin_save(desk / "game/main")(impatient).error().code == code::kCancelled);
    CHECK(desk.count_files(".luscn") + desk.count_files(".luworld.json") == 0);
    session.end_save(unwrap(session.begin_save(desk / "game/main")(desk.progress)));
    CHECK_FALSE(session.document().dirty());
    const Project& project = *session.project();
    CHECK(std::ranges::count_if(project.assets(), [&](const AssetId& id) { return project.verify(id).has_value(); }) ==
          20);
}

TEST_CASE("a reimport keeps edits by name, and keeps those that match nothing") {
    Desk desk;
    Session session(unwrap(Project::create(desk.path())));
    ImportRequest request = desk.request();
    request.options.environment = "sky.pfm";
    request.options.strict = true;
    desk.import(session, request);
    unwrap(set_transform(session.document(), {1, "door"}, {.translation = {0, 5, 0}}));
    unwrap(set_parameter(session.document(), MaterialId{"room", "wood"}, "base_color", Vec3(0, 1, 0)));
    unwrap(session.save_as(desk.path()));
    CHECK(desk.read("main.luworld.json").contains(R"("entry": "src/room.obj", "environment": "sky.pfm")"));

    session = unwrap(Session::open(desk.path()));
    const Document& document = session.document();
    CHECK(unwrap(session.reimport_request("room")).options.strict);
    const auto reimport = [&](std::string_view first, std::string_view second) {
        desk.write("src/room.obj", fmt::format("{}{}{}", kVertices, first, second));
        desk.import(session, unwrap(session.reimport_request("room")));
    };
    reimport(kWall, "");
    CHECK(session.problems().count(code::kAssetMissing) == 2);
    reimport(kDoor, kWall);
    CHECK(session.problems().entries().empty());
    const Assembly& scene = document.scene();
    CHECK(scene.bounds_of(scene.find(NodeId{1, "door"})).lower.y == 5);
    CHECK(scene.tables().materials[scene.find(MaterialId{"room", "wood"})].base_color.factor == Vec3(0, 1, 0));
    CHECK(scene.tables().lights.size() == 1);
    CHECK(session.document().undo());
    CHECK(document.scene().tables().info.placed_triangles == 1);
}

TEST_CASE("a save over another program's is refused, and replacing keeps both") {
    Desk desk;
    unwrap(Session().save_as(desk / "game/main"));
    CHECK(Session().save_as(desk / "game/main").error().code == code::kConflict);
    Session first = unwrap(Session::open(desk / "game"));
    Session second = unwrap(Session::open(desk / "game"));
    std::ignore = unwrap(add_item(first.document(), ItemKind::Sun));
    std::ignore = unwrap(add_item(second.document(), ItemKind::Box));
    unwrap(first.save());
    const std::string theirs = desk.read("game/main.luworld.json");

    CHECK(second.save().error().code == code::kConflict);
    CHECK(second.document().dirty());
    CHECK(desk.read("game/main.luworld.json") == theirs);
    unwrap(second.save(OnConflict::Replace));
    CHECK(desk.read("game/main.luworld.json").contains("box"));
    CHECK(desk.read(fmt::format("game/main.luworld.json.{:.8}.bak", to_string(content_digest(bytes_of(theirs))))) ==
          theirs);
    CHECK(second.save());
}

TEST_CASE("a damaged asset is named, the rest opens, and a reimport mends it") {
    Desk desk;
    Session session;
    desk.import(session, desk.request());
    std::ignore = unwrap(add_item(session.document(), ItemKind::Box));
    unwrap(session.save_as(desk / "game/main"));
    const std::string bundle = fmt::format("game/assets/{}/scene.luscn", session.project()->assets().at(0));
    std::string bytes = desk.read(bundle);
    bytes[100] ^= 1;
    desk.write(bundle, bytes);
    const std::string text = desk.read("game/main.luworld.json");
    desk.write("game/main.luworld.json", text.substr(0, text.size() - 3));

    session = unwrap(Session::open(desk / "game"));
    CHECK(session.problems().count(code::kBundleDamaged) == 1);
    CHECK(session.problems().count(code::kWorldDamaged) == 1);
    CHECK(session.document().scene().tables().info.placed_triangles == 12);
    desk.import(session, unwrap(session.reimport_request("room")));
    CHECK(session.document().scene().tables().info.placed_triangles == 14);
    unwrap(session.save());
    CHECK(session.problems().entries().empty());
    CHECK(desk.read("game/main.luworld.json") == text);
    CHECK(desk.count_files(".bak") == 1);
    CHECK(unwrap(Session::open(desk / "game")).problems().entries().empty());
}

}  // namespace
}  // namespace ludus::project
