#include <algorithm>
#include <array>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "ludus/cook/cook.h"
#include "ludus/runtime/grid_planner.h"
#include "ludus/runtime/nav_mesh.h"
#include "ludus/runtime/random.h"
#include "scratch.h"

namespace ludus::runtime {
namespace {

using Catch::Approx;
using test::Scratch;

Result<GridMap> map_of(std::string_view text) { return read_grid_map(Scratch().write("a.map", text)); }
Result<std::vector<GridQuery>> scenario_of(std::string_view text) {
    return read_grid_scenario(Scratch().write("a.scen", text));
}

TEST_CASE("Moving AI files are read as people save them") {
    for (const char* text : {"type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n",
                             "\xEF\xBB\xBFtype octile \r\nwidth\t4\r\nheight 2\r\n\r\nmap\r\n.GS@ \r\nOTW.\r\n\r\n",
                             "height 2\rwidth 4\rmap\r.GS@\rOTW."}) {
        const GridMap map = unwrap(map_of(text));
        CHECK(map.width == 4);
        CHECK(map.open == std::vector<std::uint8_t>{1, 1, 1, 0, 0, 0, 0, 1});
    }
    for (const char* text : {"version 1\n7\tmy maps/a 2.map\t9\t8\t1\t2\t3\t4\t2.83\n",
                             "version 1.0\r\n7 my maps/a 2.map 9 8 1 2  3 4 2.83 \r\n\r\n"}) {
        const GridQuery query = unwrap(scenario_of(text)).at(0);
        CHECK(query.map == "my maps/a 2.map");
        CHECK(query.map_width == 9);
        CHECK(query.from == GridCell{1, 2});
        CHECK(query.to == GridCell{3, 4});
        CHECK(query.optimum == 2.83);
    }
}

TEST_CASE("a faulty Moving AI file is refused at its line") {
    const auto refused = [](const auto& result, std::uint64_t line, std::string_view cause) {
        REQUIRE_FALSE(result);
        CAPTURE(result.error().message);
        CHECK(result.error().location.line == line);
        CHECK(result.error().message.contains(cause));
    };
    refused(map_of(""), 0, "empty");
    refused(map_of("height 1\n"), 1, "ends before");
    refused(map_of("type hex\n"), 1, "octile");
    refused(map_of("height 2\nwidth 2\nmap\n..\n"), 4, "1 of its 2 rows");
    refused(map_of("height 1\nwidth 2\nmap\n..\n..\n"), 5, "more rows");
    refused(map_of("height 1\r\nwidth 2\r\nmap\r\n...\r\n"), 4, "3 cells");
    refused(map_of("height 1\nwidth 2\nmap\n.x\n"), 4, "\"x\"");
    refused(map_of("height 2000000000\nwidth 2000000000\nmap\n"), 3, "8192");
    refused(map_of(std::string_view("\xFF\xFEt\0y\0", 6)), 0, "UTF-16");
    refused(scenario_of("0 a.map 9 8 1 2 3 4 5\n"), 1, "version 1");
    refused(scenario_of("version 1\n0 a.map 9 8 1 2 3 4 2,83\n"), 2, "\"2,83\"");
    refused(scenario_of("version 1\n0 a.map 9 8 1 2 3 4\n"), 2, "expected a bucket");
    refused(scenario_of("version 1\n0 a.map 9 8 1 2 3 8 6\n"), 2, "outside");
}

TEST_CASE("a grid path lists its turns, and says why there is none") {
    GridPlanner planner =
        unwrap(GridPlanner::create(unwrap(map_of("height 3\nwidth 6\nmap\n...@.@\n@@.@@.\n@@....\n"))));
    for (const GridSearch search : {GridSearch::AStar, GridSearch::JumpPoints}) {
        const GridPath path = GridPlanner(planner).find_path({0, 0}, {5, 1}, search);
        CHECK(path.corners == std::vector<GridCell>{{0, 0}, {2, 0}, {2, 2}, {5, 2}, {5, 1}});
        CHECK(path.length == 8);
        CHECK(planner.find_path({1, 0}, {1, 0}, search).corners.size() == 1);
        CHECK(planner.find_path({4, 0}, {5, 1}, search).status == PathStatus::Unreachable);
        CHECK(planner.find_path({0, 0}, {3, 0}, search).status == PathStatus::NoFooting);
        CHECK(planner.find_path({-1, 0}, {0, 0}, search).status == PathStatus::NoFooting);
    }
    CHECK_FALSE(GridPlanner::create({2, 2, {1, 1, 1}}));
}

TEST_CASE("jump points and A* agree on small maps of every density, which are open at their edges") {
    Random random(5);
    int disagreements = 0;
    for (std::uint32_t trial = 0; trial < 200; ++trial) {
        GridMap map{static_cast<int>(1 + random.below(24)), static_cast<int>(1 + random.below(24))};
        for (int i = map.width * map.height; i > 0; --i) map.open.push_back(random.below(500) >= trial ? 1 : 0);
        GridPlanner planner = unwrap(GridPlanner::create(map));
        const auto anywhere = [&] {
            return GridCell{static_cast<int>(random.uniform(0, map.width)),
                            static_cast<int>(random.uniform(0, map.height))};
        };
        for (int query = 0; query < 100; ++query) {
            const GridCell from = anywhere();
            const GridCell to = anywhere();
            if (planner.find_path(from, to).length != planner.find_path(from, to, GridSearch::AStar).length)
                ++disagreements;
        }
    }
    CHECK(disagreements == 0);
}

/// Every four corners make a face.
Bundle cook_faces(const std::vector<Vec3>& corners, const std::vector<Affine>& places = {Affine(1)}) {
    ir::Scene scene;
    ir::Mesh& mesh = scene.meshes.emplace_back();
    mesh.positions.assign(corners.begin(), corners.end());
    for (Index i = 0; i < corners.size(); i += 4)
        mesh.triangles.insert(mesh.triangles.end(), {{i, i + 1, i + 2}, {i, i + 2, i + 3}});
    scene.materials.emplace_back();
    const Index object = scene.add_object("floor", std::array{Part{0, 0}});
    for (const Affine& place : places) scene.placements.push_back({place, object});
    return unwrap(cook_to_memory(std::move(scene))).bundle;
}

/// A floor of 10 by 4 m that faces down, placed twice, one mirrored, 5,000 km from the origin.
Bundle far_floors() {
    const auto place = [](double mirror) { return Affine({mirror, 0, 0}, {0, 1, 0}, {0, 0, 1}, {5e6, 7, 0}); };
    return cook_faces({{0, 0, 0}, {10, 0, 0}, {10, 0, 4}, {0, 0, 4}}, {place(1), place(-1)});
}

TEST_CASE("a path to a gallery goes up its ramp, and does not end under it") {
    if (!NavMesh::is_available()) return;
    std::vector<Vec3> faces;
    const auto add_floor = [&](const Vec3& low, const Vec3& high) {
        faces.insert(faces.end(), {low, {high.x, high.y, low.z}, high, {low.x, low.y, high.z}});
    };
    add_floor({0, 0, 0}, {15.55, 0, 12});
    add_floor({6.45, 0, 4.23}, {9.55, 2.1, 6.06});
    add_floor({9.55, 2.1, 0}, {14.2, 2.1, 12});
    add_floor({5.72, 0, 6.18}, {5.92, 4, 6.19});  // A post.
    const Bundle hall = cook_faces(faces);
    Progress progress;
    const std::unique_ptr<NavMesh> mesh = unwrap(NavMesh::build(hall, {}, progress));
    Random random(1);
    int wrong = 0;
    for (int i = 0; i < 2000; ++i) {
        const DVec3 ground{random.uniform(1, 5), 0, random.uniform(1, 11)};
        const DVec3 gallery{random.uniform(10.5, 13.5), 2.1, random.uniform(1, 11)};
        wrong += distance(mesh->find_path(ground, gallery).corners.back(), gallery) > 0.1 ? 1 : 0;
    }
    CHECK(wrong == 0);
}

TEST_CASE("more floors over each other than Recast can link are refused") {
    if (!NavMesh::is_available()) return;
    std::vector<Affine> storeys(64, Affine(1));
    for (std::size_t i = 0; i < storeys.size(); ++i) storeys[i][3].y = 2.5 * static_cast<double>(i);
    Progress progress;
    const Bundle tower = cook_faces({{0, 0, 0}, {2, 0, 0}, {2, 0, 2}, {0, 0, 2}}, storeys);
    CHECK(NavMesh::build(tower, {}, progress).error().message.contains("63 floors"));
}

TEST_CASE("a navigation mesh follows placements, and refuses what it cannot do") {
    const Bundle scene = far_floors();
    Progress progress;
    const auto build = [&](const NavSettings& settings) { return NavMesh::build(scene, settings, progress); };
    if (!NavMesh::is_available()) {
        CHECK(build({}).error().message.contains("librecast-dev"));
        return;
    }
    const std::unique_ptr<NavMesh> mesh = unwrap(build({}));
    const DVec3 from(5e6 - 9.123, 7, 1);
    const DVec3 to(5e6 + 9, 7, 3);
    const NavPath path = mesh->find_path(from, to);
    REQUIRE(path.corners.size() == 2);
    CHECK(path.corners[0].x - from.x == Approx(0).margin(1e-4));
    CHECK(path.corners[1].y == Approx(7).margin(0.06));
    CHECK(mesh->find_path(from, to + DVec3(0, 2, 0)).status == PathStatus::NoFooting);
    CHECK_FALSE(mesh->nearest(DVec3(std::numeric_limits<double>::quiet_NaN())));

    unwrap(mesh->add_obstacle({{5e6, 9, -1e8}, {5e6 + 1, 10, 1e8}}));
    CHECK(mesh->find_path(from, to).status == PathStatus::Found);
    unwrap(mesh->add_obstacle({{5e6, 8.5, -1e8}, {5e6 + 1, 10, 1e8}}));
    const NavPath blocked = mesh->find_path(from, to);
    CHECK(blocked.status == PathStatus::Unreachable);
    CHECK(blocked.corners.back().x - 5e6 == Approx(-0.4).margin(0.1));
    CHECK_FALSE(mesh->add_obstacle({}));

    CHECK(build({.radius = -1}).error().code == code::kInvalidArgument);
    CHECK(build({.radius = 0.001F, .cell_size = 1e-4F}).error().code == code::kLimitExceeded);
    CHECK(build({.region = {DVec3(0), DVec3(1)}}).error().code == code::kNoGeometry);
    Progress cancelled([](std::string_view /*stage*/, double /*fraction*/) { return false; });
    CHECK(NavMesh::build(scene, {}, cancelled).error().code == code::kCancelled);
}

}  // namespace
}  // namespace ludus::runtime
