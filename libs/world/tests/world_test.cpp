#include <random>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "ludus/world/handles.h"
#include "ludus/world/hierarchy.h"
#include "ludus/world/lighting.h"
#include "ludus/world/world_file.h"
#include "scratch.h"
#include "world_fixture.h"

namespace ludus::world {
namespace {

Digest digest_of(const Assembly& scene) {
    Progress progress;
    return unwrap(to_bundle(scene, progress)).digest();
}

std::string text_of(const Document& document) { return format_world(document.world(), "/game"); }
ParsedWorld parsed(std::string_view text) { return unwrap(parse_world(text, "w", "/game")); }

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
}

TEST_CASE("a transform scales, turns about X, Y and Z, and moves") {
    const Affine affine = to_affine({{10, 0, 0}, {90, 90, 0}, {1, 2, 1}});
    CHECK(transform_point(affine, {0, 1, 0}) == DVec3(12, 0, 0));
    CHECK(transform_point(affine, {1, 0, 0}) == DVec3(10, 0, -1));
    CHECK(transform_point(to_affine({.rotation = {0, 0, 450}}), {1, 0, 0}) == DVec3(0, 1, 0));
}

TEST_CASE("sources assemble into one bundle, with each asset's data once") {
    Document document;
    add_furniture(document, "a", 1);
    const DataKey key = document.scene().mesh_key(0);
    unwrap(set_transform(document, {add_furniture(document, "A", 2), {}}, {{10, 0, 0}, {0, 90, 0}}));
    add_furniture(document, "a", 1);
    const Assembly& scene = document.scene();
    CHECK(scene.mesh_key(1) == key);
    CHECK(scene.image_key(0) != scene.image_key(1));

    const test::Scratch folder;
    Progress progress;
    std::ignore = unwrap(write_bundle(scene, folder / "all.luscn", progress));
    const Bundle bundle = unwrap(Bundle::open(folder / "all.luscn", BundleCheck::Full));
    const SceneTables& tables = bundle.tables();
    CHECK((tables.meshes.size() == 2 && tables.images.size() == 2 && tables.materials.size() == 9));
    CHECK((tables.info.placed_triangles == 108 && tables.info.film_width == 64 && tables.lights.size() == 6));
    CHECK(tables.info.bounds.upper == DVec3(10.5, 1.5, 1.5));
    CHECK(tables.cameras[tables.info.camera].eye == DVec3(0, 0, 9));
    CHECK((tables.lights[2].direction == Vec3(0, 0, -1) && tables.lights[3].position == DVec3(10, 3, 0)));
    for (const auto& [source, shade] : {std::pair{"a", 1}, {"A", 2}, {"a 2", 1}}) {
        const Material& oak = tables.materials[scene.find(MaterialId{source, "oak"})];
        const ImageInfo& image = tables.images[tables.textures[oak.base_color.texture].image];
        CHECK(static_cast<int>(bundle.pixels(tables.image_levels[image.first_level])[0]) == shade);
    }
    CHECK(scene.node_id(tables.placements[4].node) == NodeId{2, "Table/leg#2"});
    CHECK(scene.node_id(tables.placements[8].node) == NodeId{3, R"(\#rug)"});
    CHECK(scene.light_id(2) == LightId{2, "distant"});
    for (Index row = 0; row < tables.nodes.size(); ++row) CHECK(scene.find(scene.node_id(row)) == row);
    for (Index row = 0; row < tables.lights.size(); ++row) CHECK(scene.find(scene.light_id(row)) == row);
    for (Index row = 0; row < tables.materials.size(); ++row) CHECK(scene.find(scene.material_id(row)) == row);
    for (const char* path : {"Table/", "/Table", "leg", "Table\\", "Table/leg#3"})
        CHECK(scene.find(NodeId{1, path}) == kNone);
}

TEST_CASE("a node turns about its centre, with all that is below it") {
    Document document;
    add_furniture(document, "a", 1);
    unwrap(set_transform(document, {1, "Table"}, {{0, 0, 5}, {0, 0, 90}}));
    unwrap(set_transform(document, {1, "Table/leg"}, {.translation = {-1, 0, 0}}));
    const SceneTables& tables = document.scene().tables();
    CHECK(tables.placements[0].to_world[3] == DVec3(0, -1, 5));
    CHECK(tables.placements[1].to_world[3] == DVec3(0, 2, 5));
    CHECK(tables.placements[2].to_world == Affine(1));
    CHECK(tables.lights[1].position == DVec3(-2, 1, 5));
    CHECK(DMat4(tables.nodes[1].to_parent) * DMat4(tables.nodes[2].to_parent) == DMat4(tables.placements[0].to_world));
    CHECK(document.scene().placements_under(1) == std::vector<Index>{0, 1});

    unwrap(set_hidden(document, {1, "Table"}, true));
    CHECK(document.scene().tables().placements.size() == 1);
    CHECK(renders_black(document.scene().tables()));
}

TEST_CASE("handles turn and scale an item about a centre, and give plain numbers") {
    Document document;
    const NodeId box{unwrap(add_item(document, ItemKind::Box)), {}};
    unwrap(set_transform(document, box, {{3, 0.123456789, 0}, {0, 30, 0}}));
    const Handles handles(document, box, DVec3(1, 0.123456789, 0), 2);
    CHECK(handles.moved(0, 1.0 / 3).translation == DVec3(3.33, 0.123456789, 0));
    CHECK(handles.turned(1, 90) == Transform{{1, 0.123456789, -2}, {0, 120, 0}});
    CHECK(handles.turned(1, 60).rotation == DVec3(0, 90, 0));
    CHECK(handles.scaled(DVec3(2)) == Transform{{5, 0.123456789, 0}, {0, 30, 0}, DVec3(2)});
    for (const int axis : {0, 2}) {
        const DMat3 expected = DMat3(to_affine({.rotation = DMat3(70)[axis]})) * handles.own_axes();
        const DMat3 error = DMat3(to_affine(handles.turned(axis, 70))) - expected;
        CHECK(length(error[0]) + length(error[1]) < 1e-4);
    }
    CHECK(document.world().items.at(unwrap(duplicate(document, unwrap(duplicate(document, 1))))).name == "box 3");
}

TEST_CASE("a node's handles follow its item and the edits above it") {
    Document document;
    add_furniture(document, "a", 1);
    unwrap(set_transform(document, {1, {}}, {{0, 0, 7}, {0, 90, 0}, DVec3(2)}));
    unwrap(set_transform(document, {1, "Table"}, {.rotation = {0, 0, 90}}));
    const NodeId leg{1, "Table/leg"};
    const auto centre = [&] { return document.scene().bounds_of(document.scene().find(leg)).centre(); };
    const DVec3 start = centre();
    const Handles handles(document, leg, start + DVec3(0, 2, 0), 1);
    CHECK(handles.axes()[0] == DVec3(0, 2, 0));
    unwrap(set_transform(document, leg, handles.moved(0, 3)));
    CHECK(centre() == start + DVec3(0, 6, 0));
    unwrap(set_transform(document, leg, handles.turned(2, 180)));
    CHECK(centre() == start + DVec3(0, 4, 0));
    unwrap(set_transform(document, leg, handles.scaled({3, 1, 1})));
    CHECK(centre() == start - DVec3(0, 4, 0));
}

TEST_CASE("materials are edited and mapped, and lights and emitters are switched") {
    Document document;
    add_furniture(document, "a", 1);
    const MaterialId fur{"a", "fur"};
    const MaterialId felt = unwrap(add_material(document, "felt"));
    unwrap(set_model(document, felt, MaterialModel::ProjectBrdf));
    unwrap(set_parameter(document, felt, "brdf_powers", Vec3(0, 4, 8)));
    unwrap(map_material(document, fur, felt));
    const SceneTables& tables = document.scene().tables();
    CHECK(tables.materials[tables.parts[2].material].project.powers == Vec3(0, 4, 8));
    CHECK(edited_material(document, 2).model == MaterialModel::Unresolved);

    const std::string before = text_of(document);
    for (const Result<>& refused :
         {set_parameter(document, felt, "brdf_weights", Vec3(0)), set_parameter(document, felt, "ior", Vec3(2)),
          set_parameter(document, felt, "roughness", Vec3(NAN)), set_parameter(document, felt, "gloss", {}),
          set_parameter(document, LightId{1, "distant"}, "direction", Vec3(0)),
          set_model(document, fur, MaterialModel::Mix), map_material(document, fur, MaterialId{"b", "oak"}),
          set_transform(document, {1, {}}, {.scale = {1, 0, 1}}),
          set_transform(document, {1, {}}, {.translation = {0, NAN, 0}}), rename(document, {1, "Chair"}, "x"),
          remove(document, 9), set_view(document, Camera{.up = {0, 0, 1}})}) {
        CHECK((!refused && refused.error().code == code::kInvalidArgument));
    }
    CHECK(text_of(document) == before);

    const std::vector<LightSwitch> lights = list_lights(document);
    REQUIRE(lights.size() == 3);
    CHECK((lights[0].on && !lights[0].shines && lights[1].name == "a/bulb" && lights[2].kind == "emitter"));
    for (const LightSwitch& light : lights) {
        CHECK_FALSE(renders_black(document.scene().tables()));
        std::visit([&](const auto& id) { unwrap(set_on(document, id, false)); }, light.id);
    }
    CHECK(renders_black(document.scene().tables()));
    CHECK(edited_light(document, 1).intensity == Vec3(9));
    std::ignore = unwrap(add_item(document, ItemKind::Sun));
    CHECK(document.scene().tables().lights.back().direction == Vec3(1, 0, 0));
    CHECK_FALSE(renders_black(document.scene().tables()));
}

TEST_CASE("a new item goes where the view looks, however vast the ground") {
    Document document;
    for (const Transform& slab : {Transform{{0, -0.5, 0}, {}, {900, 1, 900}}, Transform{{0, 0, -8.5}, {}, {9, 9, 1}}}) {
        unwrap(set_transform(document, {unwrap(add_item(document, ItemKind::Box)), {}}, slab));
    }
    unwrap(set_view(document, Camera{.eye = {0, 1, 0}, .target = {0, 1, -1}}));
    const auto added = [&](ItemKind kind) {
        return transform_of(document.world(), {unwrap(add_item(document, kind)), {}});
    };
    CHECK(added(ItemKind::Point).translation == DVec3(0, 2, -4));
    CHECK(added(ItemKind::Box) == Transform{{0, 0.25, -4}, {}, DVec3(0.5)});
}

TEST_CASE("a luminaire turns and grows with its item, and survives its file") {
    Document document;
    const ItemId item = unwrap(add_item(document, ItemKind::Luminaire));
    unwrap(set_parameter(document, LightId{item, {}}, "half_extent", Vec3(0.5F)));
    CHECK_FALSE(set_parameter(document, LightId{item, {}}, "half_extent", Vec3(0)));
    CHECK_FALSE(set_parameter(document, LightId{item, {}}, "range", Vec3(1)));
    unwrap(set_transform(document, {item, {}}, {{1, 2, 3}, {0, 0, 90}, {2, 7, 8}}));

    const Document reread(unwrap(parse_world(text_of(document), "a.luworld.json", "/game")).world);
    Progress progress;
    const Bundle bundle = unwrap(to_bundle(reread.scene(), progress));
    const Light& light = bundle.tables().lights.front();
    CHECK(light.kind == LightKind::Luminaire);
    CHECK(light.position == DVec3(1, 2, 3));
    CHECK(light.sky_to_world == Mat3(Vec3(0, 1, 0), Vec3(0, 0, 1), Vec3(1, 0, 0)));
    CHECK(light.half_extent == 2);
}

TEST_CASE("a drag is one step, and undoing to the saved state is clean") {
    Document document;
    const NodeId box{unwrap(add_item(document, ItemKind::Box)), {}};
    const Transform start = transform_of(document.world(), box);
    document.mark_saved();
    unwrap(set_transform(document, box, start));
    CHECK_FALSE(document.dirty());
    for (const double end : {5, 9}) {
        document.begin_gesture();
        for (const double x : {end - 2, end - 1, end}) unwrap(set_transform(document, box, {.translation = {x, 0, 0}}));
        document.end_gesture();
    }
    CHECK(
        (document.undo_label() == "Move" && document.undo() && transform_of(document.world(), box).translation.x == 5));
    CHECK((document.dirty() && document.undo() && transform_of(document.world(), box) == start && !document.dirty()));
    CHECK((document.undo() && document.dirty() && document.world().materials.empty() && !document.undo()));
    std::ignore = unwrap(add_item(document, ItemKind::Box));
    CHECK((document.dirty() && !document.redo()));
}

void edit_at_random(Document& document, std::mt19937& random) {
    const auto below = [&](std::size_t count) { return static_cast<Index>(random() % count); };
    const Assembly& scene = document.scene();
    const SceneTables& tables = scene.tables();
    if (tables.lights.empty() || tables.materials.empty() || below(12) == 0) {
        add_furniture(document, "f", static_cast<std::uint8_t>(below(3)));
        return;
    }
    const NodeId node = scene.node_id(below(tables.nodes.size()));
    const MaterialId material = scene.material_id(below(tables.materials.size()));
    const MaterialId other = scene.material_id(below(tables.materials.size()));
    const LightId light = scene.light_id(below(tables.lights.size()));
    const double x = below(1000) / 7.0;
    switch (below(12)) {
        case 0: unwrap(add_item(document, kItemKinds[1 + below(6)])); break;
        case 1: unwrap(duplicate(document, node.item)); break;
        case 2:
        case 3: unwrap(remove(document, node.item)); break;
        case 4: unwrap(set_transform(document, node, {{x, 1, 2}, {x, 3, x}, {1, -2, 1}})); break;
        case 5: unwrap(set_hidden(document, node, below(2) == 0)); break;
        case 6: unwrap(rename(document, node, std::string(1 + below(9), 'n'))); break;
        case 7: unwrap(set_parameter(document, material, "emission", Vec3(DVec3(x)))); break;
        case 8: unwrap(map_material(document, material, other)); break;
        case 9: unwrap(set_parameter(document, light, "intensity", Vec3(DVec3(x)))); break;
        case 10: unwrap(set_model(document, material, assignable_models()[below(10)])); break;
        default: unwrap(set_view(document, Camera{.eye = {x, 1, 1}, .exposure = 0.3F})); break;
    }
}

TEST_CASE("after any edits, updating equals assembling afresh, saving loses nothing, and all can be undone") {
    for (unsigned seed = 0; seed < 4; ++seed) {
        std::mt19937 random(seed);
        Document document;
        std::vector<std::pair<std::string, Digest>> states{{text_of(document), digest_of(document.scene())}};
        for (int step = 0; step < 100; ++step) {
            const std::uint64_t revision = document.revision();
            edit_at_random(document, random);
            if (document.revision() == revision) continue;
            const auto& [text, digest] = states.emplace_back(text_of(document), digest_of(Assembly(document.scene())));
            const ParsedWorld reread = parsed(text);
            CAPTURE(seed, step, text);
            REQUIRE(reread.damage.entries().empty());
            REQUIRE(problems(reread.world, document.assets()).entries().empty());
            REQUIRE(format_world(reread.world, "/game") == text);
            REQUIRE(digest_of(Assembly(reread.world, document.assets())) == digest);
        }
        // Several steps between two looks at the scene are assembled together.
        for (std::size_t state = states.size() - 1; state-- > 0;) {
            REQUIRE((document.undo() && text_of(document) == states[state].first));
            if (state % 5 == 0) REQUIRE(digest_of(document.scene()) == states[state].second);
        }
        while (document.redo()) {
        }
        CHECK(digest_of(document.scene()) == states.back().second);
    }
}

TEST_CASE("the hierarchy is listed and searched") {
    Document document;
    add_furniture(document, "a", 1);
    add_furniture(document, "b", 1);
    const SceneTables& tables = document.scene().tables();
    const auto lines = [&](const std::vector<HierarchyRow>& rows) {
        std::string text;
        for (const HierarchyRow& row : rows)
            text += fmt::format("{}{}{} ", row.depth, tables.text(tables.nodes[row.node].name),
                                row.has_children ? "+" : "");
        return text;
    };
    CHECK(lines(list_hierarchy(tables, [](Index node) { return node < 2; })) == "0a+ 1Table+ 2leg 2leg 1#rug 0b+ ");
    CHECK(lines(search_hierarchy(tables, "tAB")) == "0a+ 1Table 0b+ 1Table ");
    CHECK(search_hierarchy(tables, "chair").empty());
}

constexpr std::string_view kWorld = R"({
  "format": "ludus.world",
  "version": 1,
  "view": {"eye": [0, 1, 5], "target": [0, 0, 0], "up": [0, 1, 0], "vertical_fov_degrees": 40},
  "sources": [
    {"name": "a", "asset": "0123456789abcdef0123456789abcdef", "entry": "sources/a.obj"}
  ],
  "items": [
    {"id": 1, "kind": "scene", "name": "a", "source": "a", "rotation": [0, 90, 0]},
    {"id": 2, "kind": "box", "name": "crate", "material": "pine", "scale": [2, 2, 2]},
    {"id": 7, "kind": "sun", "name": "sun", "hidden": true}
  ],
  "nodes": [
    {"item": 1, "node": "Table/leg#2", "translation": [0, 0.1, 0]}
  ],
  "lights": [
    {"item": 7, "intensity": [3, 3, 3]}
  ],
  "materials": [
    {"material": "pine", "model": "conductor", "roughness": 0.1},
    {"source": "a", "material": "fur", "mapped_to": {"material": "pine"}}
  ]
}
)";

std::size_t entry_count(const World& world) {
    return world.sources.size() + world.items.size() + world.nodes.size() + world.lights.size() +
           world.materials.size() + (world.view ? 1 : 0);
}

TEST_CASE("a World's file keeps its form, and a missing asset is named") {
    const std::string text(kWorld);
    Document document(parsed("\xEF\xBB\xBF" + replaced(text, "[2, 2, 2]", "2")).world);
    CHECK(text_of(document) == text);
    CHECK(document.world().sources.at("a").entry == "/game/sources/a.obj");
    CHECK(document.scene().tables().info.placed_triangles == 12);
    CHECK(problems(document.world(), {}).count(code::kAssetMissing) == 1);
    CHECK(drop_unmatched_edits(document) == 0);

    CHECK(
        parse_world(replaced(text, "\"version\": 1", "\"version\": 2"), "w", {}).error().message.contains("version 2"));
    CHECK(parse_world(replaced(text, "1,\n  \"view\": {", "2,\n  \"view\": "), "w", {})
              .error()
              .message.contains("version 2"));
    CHECK(parse_world(replaced(text, "world", "scene"), "w", {}).error().code == code::kUnsupportedFormat);
    CHECK(parse_world("", "w", {}).error().code == code::kWorldDamaged);
}

TEST_CASE("an entry that cannot be understood is named and kept, and the rest opens") {
    struct Case {
        std::string_view old, with, message;
        std::uint64_t line;
    };
    for (const Case& test :
         {Case{R"("sun", "name")", R"("moon", "name")", "items[2].kind: must be one of scene, box", 11},
          Case{"\"hidden\"", "\"hiden\"", "items[2].hiden: is unknown", 11},
          Case{"\"id\": 2", "\"id\": 1", "items[1]: repeats", 10}, Case{"[2, 2, 2]", "[2, 0, 2]", "must not be 0", 10},
          Case{"0.1},", "7},", "roughness must be from 0 to 1", 20}, Case{"0123456789abcdef0", "../", "hexadecimal", 6},
          Case{"[0, 1, 5]", "[0, 0, 0]", "view: a view's eye and target", 4}}) {
        const ParsedWorld damaged = parsed(replaced(std::string(kWorld), test.old, test.with));
        REQUIRE(damaged.damage.entries().size() == 1);
        const Diagnostic& fault = damaged.damage.entries()[0];
        CAPTURE(fault.message);
        CHECK((fault.code == code::kWorldDamaged && fault.message.contains(test.message) &&
               fault.location.line == test.line));
        CHECK((entry_count(damaged.world) == 8 && damaged.world.next_item == 8 && !damaged.salvaged));
        CHECK(parsed(format_world(damaged.world, "/game")).world.unread.at(0).json == damaged.world.unread.at(0).json);
    }
    std::string junk;
    for (int i = 0; i < 500; ++i) junk += R"({"item": 1, "colour": 2},)";
    const ParsedWorld noisy =
        parsed(replaced(std::string(kWorld), "\"lights\": [", R"("physics": [1], "lights": [)" + junk));
    CHECK((noisy.damage.count(code::kWorldDamaged) == 501 && entry_count(noisy.world) == 9));
    CHECK(parsed(format_world(noisy.world, "/game")).world.unread.size() == 501);
}

TEST_CASE("the edits of an entry that cannot be understood are not dropped as unmatched") {
    for (const char* name : {"\"hidden\"", "\"entry\"", "\"roughness\""}) {
        Document document(parsed(replaced(std::string(kWorld), name, "\"typo\"")).world);
        CHECK(drop_unmatched_edits(document) == 0);
    }
}

TEST_CASE("a file that is no longer JSON gives up its whole entries") {
    const std::string text(kWorld);
    const ParsedWorld merged = parsed(replaced(replaced(text, "    {\"id\": 2", "<<<<<<< ours\n    {\n      \"id\": 2"),
                                               "[2, 2, 2]},", "[2, 2, 2]\n    },\n=======\n>>>>>>> theirs"));
    CHECK((merged.salvaged && format_world(merged.world, "/game") == text));
    CHECK(entry_count(parsed(replaced(text, "\"crate\"", "\"crate")).world) == 8);

    std::size_t entries = 0;
    for (std::size_t size = text.find("\"view\""); size < text.size(); ++size) {
        const std::size_t found = entry_count(parsed(text.substr(0, size)).world);
        CHECK(found >= std::exchange(entries, found));
    }
    CHECK(entries == 9);
    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::string bytes = text;
        bytes[random() % bytes.size()] = "\n\"{}[],:0e \\"[random() % 12];
        const Result<ParsedWorld> world = parse_world(bytes, "w", {});
        if (world) CHECK(parse_world(text_of(Document(world->world)), "w", {}));
    }
}

}  // namespace
}  // namespace ludus::world
