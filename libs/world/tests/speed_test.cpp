// Hidden from the suite, since it measures and asserts nothing: run `ludus_world_tests "[speed]"`.

#include <algorithm>
#include <ctime>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "ludus/world/hierarchy.h"
#include "ludus/world/world_file.h"
#include "world_fixture.h"

namespace ludus::world {
namespace {

constexpr Index kCount = 100'000;

/// Prints the least processor time of a few rounds.
void measure(std::string_view name, const auto& work) {
    std::clock_t least = std::numeric_limits<std::clock_t>::max();
    for (int round = 0; round < 6; ++round) {
        const std::clock_t start = std::clock();
        work(round);
        least = std::min(least, std::clock() - start);
    }
    fmt::print("{:8.2f} ms  {}\n", 1e3 * static_cast<double>(least) / CLOCKS_PER_SEC, name);
}

void measure_edits(Document& document, const NodeId& node) {
    const auto edit = [&](std::string_view name, const auto& change) {
        measure(name, [&](int round) {
            change(round);
            std::ignore = document.scene();
        });
    };
    edit("move", [&](int round) { unwrap(set_transform(document, node, {.translation = {round, 1, 0}})); });
    edit("hide", [&](int round) { unwrap(set_hidden(document, node, round % 2 == 0)); });
    edit("rename", [&](int round) { unwrap(rename(document, node, std::string(round % 2 == 0 ? "a" : "bc"))); });
    edit("set a colour", [&](int round) {
        unwrap(set_parameter(document, document.scene().material_id(0), "base_color", Vec3(DVec3(round / 8.0))));
    });
    edit("add a light", [&](int /*round*/) { unwrap(add_item(document, ItemKind::Point)); });
    edit("add a box", [&](int /*round*/) { unwrap(add_item(document, ItemKind::Box)); });
    edit("remove, or undo that",
         [&](int round) { round % 2 == 0 ? unwrap(remove(document, node.item)) : (void)document.undo(); });
    const SceneTables& tables = document.scene().tables();
    measure("list", [&](int /*round*/) { std::ignore = list_hierarchy(tables, [](Index /*node*/) { return true; }); });
    measure("search", [&](int /*round*/) { std::ignore = search_hierarchy(tables, "E 77"); });
}

TEST_CASE("a World of 100,000 items", "[.speed]") {
    World world{.materials = {{{{}, "pine"}, {}}}, .next_item = kCount + 1};
    for (ItemId id = 1; id <= kCount; ++id) {
        world.items[id] = {
            ItemKind::Box, false, fmt::format("crate {}", id), "pine", {{id / 8.0, 1.25, id % 317}, {0, id % 360, 0}}};
    }
    std::string text;
    fmt::print("100,000 items\n");
    measure("write the text", [&](int /*round*/) { text = format_world(world, {}); });
    measure("read the text and assemble", [&](int /*round*/) { Document(unwrap(parse_world(text, {}, {})).world); });
    Document document(std::move(world));
    measure_edits(document, {2, {}});
}

TEST_CASE("a source of 100,000 nodes", "[.speed]") {
    const Bundle small = furniture(0);
    const OutputFile file = OutputFile::in_memory("large");
    BundleWriter writer(file);
    std::array meshes{writer.add_mesh(small.mesh(0))};
    meshes[0].bounds = small.tables().meshes[0].bounds;
    std::vector<Node> nodes;
    std::vector<Placement> placements;
    for (Index node = 0; node < kCount; ++node) {
        nodes.push_back({.parent = node == 0 ? kNone : node / 10});
        placements.push_back({moved_by({node, 0, 0}), 0, node});
    }
    const std::array materials{Material{}};
    const std::array cameras{Camera{}};
    writer.finish({.meshes = meshes,
                   .parts = small.tables().parts.first(1),
                   .objects = small.tables().objects.first(1),
                   .placements = placements,
                   .nodes = nodes,
                   .materials = materials,
                   .cameras = cameras});
    const AssetId id(32, '0');
    Document document({}, {{id, Asset(unwrap(Bundle::open(file.read_back(), BundleCheck::Tables)))}});
    const ItemId item = unwrap(add_source(document, "large", {id}));
    unwrap(add_item(document, ItemKind::Sun));
    fmt::print("One source of 100,000 nodes\n");
    measure_edits(document, {item, "#1/#2"});
}

}  // namespace
}  // namespace ludus::world
