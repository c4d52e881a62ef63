#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cases.h"
#include "course.h"
#include "ludus/project/open_scene.h"
#include "ludus/runtime/random.h"
#include "plan.h"

namespace ludus::bench::navigation_suite {
namespace {

using runtime::NavMesh;
using runtime::NavPath;
using runtime::NavSettings;
using runtime::NavTriangle;
using runtime::PathStatus;

constexpr std::string_view kOnCourse = "on its own course";
constexpr Check kRoom{"there is somewhere to stand"};
constexpr Check kIslands{"two places have a path from the one to the other if, and only if, they are on one island"};
constexpr Check kHurdle{"doors, beams, steps and slopes are passed within the agent's limits only", {}, "", kOnCourse};
constexpr Check kLength{"length in plan against the shortest way for a disc", within_percent(5), "m", kOnCourse};
constexpr Check kClearance{"clearance from walls: the radius, less one cell", at_least(0.25), "m", kOnCourse};
// No surface without a tear can follow a step's edge, so there a path's height may be off by as much as the step.
constexpr Check kOnFloor{"a path's distance in space from the nearest floor", at_most(0.2), "m", kOnCourse};
constexpr Check kUpright{"its height over the floor, but at the edge of a step", at_most(0.2), "m", kOnCourse};
constexpr Check kBorne{"its height over the floor anywhere: the agent's step", at_most(0.35), "m", kOnCourse};
constexpr Check kClosed{"with both doors closed, the far side cannot be reached", {}, "", kOnCourse};
constexpr Check kLocal{"tiles built again for one door", at_most(4), "", kOnCourse};
constexpr Check kRestored{"with the doors open again, the mesh is as it was", {}, "", kOnCourse};

constexpr NavSettings kAgent;

Path write_course(Run& run) {
    Course course;
    if (run.planted("lost-ramps"))
        std::erase_if(course.floors, [](const auto& floor) { return floor.left != floor.right; });
    Path path = run.work() / "course.obj";
    write_file(path, bytes_of(course.as_obj()));
    run.input("the course", path);
    return path;
}

std::unique_ptr<NavMesh> build(Run& run, const Bundle& scene, const NavSettings& settings) {
    run.backend("Recast and Detour");
    std::unique_ptr<NavMesh> mesh;
    Progress progress;
    run.measure({"building the mesh", "s"},
                seconds_of([&] { mesh = unwrap(NavMesh::build(scene, settings, progress)); }));
    return mesh;
}

double in_plan(const DVec3& offset) { return std::hypot(offset.x, offset.z); }

/// Follows the floor in short steps. It ends early where the path leaves the mesh.
Walk walk_along(const NavMesh& mesh, const NavPath& path, double step) {
    if (path.corners.empty()) return {};
    Walk walk{path.corners.front()};
    for (std::size_t i = 1; i < path.corners.size(); ++i) {
        const int steps = static_cast<int>(in_plan(path.corners[i] - path.corners[i - 1]) / step) + 1;
        for (int j = 1; j <= steps; ++j) {
            DVec3 point = mix(path.corners[i - 1], path.corners[i], static_cast<double>(j) / steps);
            point.y = walk.back().y;
            const std::optional<DVec3> footing = mesh.nearest(point);
            if (!footing) return walk;
            walk.emplace_back(point.x, footing->y, point.z);
        }
    }
    return walk;
}

/// Gives its greatest height over the floor, or depth under it.
double check_walk(Run& run, const Course& course, const Walk& walk, std::string_view where) {
    double clearance = kFar;
    double in_space = 0;
    double upright = 0;
    double off_edges = 0;
    for (const DVec3& point : walk) {
        clearance = std::min(clearance, Course::clearance(point, course.walls));
        const Course::Footing footing = course.footing(point);
        in_space = std::max(in_space, footing.in_space);
        upright = std::max(upright, footing.upright);
        if (!footing.is_at_edge) off_edges = std::max(off_edges, footing.upright);
    }
    run.check(kClearance, clearance, where);
    run.check(kOnFloor, in_space, where);
    run.check(kUpright, off_edges, where);
    run.check(kBorne, upright, where);
    return upright;
}

Walk follow(Run& run, NavMesh& mesh, const Course& course, const Route& route) {
    const NavPath path = mesh.find_path(route.from, route.to);
    Walk walk = walk_along(mesh, path, kAgent.cell_size);
    double length = 0;
    for (std::size_t i = 1; i < walk.size(); ++i) length += in_plan(walk[i] - walk[i - 1]);
    const bool arrives = path.status == PathStatus::Found && distance(walk.back(), route.to) < kAgent.max_step;
    run.compare(kLength, arrives ? length : 0, route.shortest(kAgent.radius), route.name);
    check_walk(run, course, walk, route.name);
    return walk;
}

struct Place {
    DVec3 point;
    std::uint32_t island = 0;

    [[nodiscard]] std::string text() const { return fmt::format("{:.2f},{:.2f},{:.2f}", point.x, point.y, point.z); }
};

/// Between places drawn by area. Gives the paths that were found, each with its island.
std::vector<std::pair<std::uint32_t, NavPath>> wander(Run& run, NavMesh& mesh, std::span<const NavTriangle> surface) {
    std::vector<double> area_so_far;
    for (const NavTriangle& triangle : surface)
        area_so_far.push_back(plan_area(triangle) + (area_so_far.empty() ? 0 : area_so_far.back()));
    runtime::Random random(run.seed());
    const auto anywhere = [&] {
        const auto drawn = std::ranges::lower_bound(area_so_far, random.uniform(0, area_so_far.back()));
        const auto& [at, island] = surface[static_cast<std::size_t>(drawn - area_so_far.begin())];
        const DVec3 on_side = mix(at[1], at[2], random.uniform());
        return Place{mix(at[0], on_side, std::sqrt(random.uniform())), island};
    };
    std::vector<std::pair<std::uint32_t, NavPath>> found;
    std::vector<double> times(run.size<std::size_t>("queries", 200, 5000));
    for (double& time : times) {
        const Place start = anywhere();
        const Place goal = anywhere();
        NavPath path;
        time = 1e6 * seconds_of([&] { path = mesh.find_path(start.point, goal.point); });
        const bool arrives = path.status == PathStatus::Found && path.corners.back() == mesh.nearest(goal.point);
        run.require(kIslands, start.island == goal.island ? arrives : path.status == PathStatus::Unreachable,
                    fmt::format("from {} to {}", start.text(), goal.text()));
        if (path.status == PathStatus::Found) found.emplace_back(start.island, std::move(path));
    }
    run.measure({"path query", "µs"}, times);
    return found;
}

/// Gives the walk through the far door.
Walk close_doors(Run& run, NavMesh& mesh, Course course) {
    const std::vector<NavTriangle> before = mesh.surface();
    std::vector<double> times;
    const auto update = [&](const std::function<void()>& change) {
        const std::size_t built = mesh.tiles_built();
        times.push_back(1000 * seconds_of(change));
        run.check(kLocal, static_cast<double>(mesh.tiles_built() - built));
    };
    std::vector<runtime::NavObstacle> closed;
    const auto close = [&](const DBounds& door) {
        update([&] { closed.push_back(unwrap(mesh.add_obstacle(door))); });
        course.walls.push_back(door);
    };
    const bool is_careless = run.planted("careless-doors");
    close(course.doors[0]);
    Walk detour = follow(run, mesh, course, course.crossings[1]);
    close(is_careless ? DBounds{{-9, 4, -9}, {40, 5, 0.1}} : course.doors[1]);
    run.require(kClosed,
                mesh.find_path(course.crossings[0].from, course.crossings[0].to).status == PathStatus::Unreachable);
    for (const auto obstacle : std::span(closed).subspan(is_careless ? 1 : 0))
        update([&] { unwrap(mesh.remove_obstacle(obstacle)); });
    run.require(kRestored,
                std::ranges::equal(mesh.surface(), before, {}, &NavTriangle::corners, &NavTriangle::corners));
    run.measure({"opening or closing a door", "ms"}, times);
    return detour;
}

void walk_course(Run& run) {
    const Course course;
    const Bundle scene = unwrap(project::open_scene(write_course(run)));
    const NavSettings child{.radius = 0.1F, .height = 1.2F};
    const std::unique_ptr<NavMesh> mesh = build(run, scene, run.planted("smaller-agent") ? child : kAgent);
    const std::vector<NavTriangle> surface = mesh->surface();
    if (!run.require(kRoom, !surface.empty())) return;

    std::vector<Walk> walks;
    for (const Hurdle& hurdle : course.hurdles) {
        const NavPath path = mesh->find_path(hurdle.from, hurdle.to);
        run.require(kHurdle, path.status == (hurdle.is_passable ? PathStatus::Found : PathStatus::Unreachable),
                    hurdle.name);
        walks.push_back(walk_along(*mesh, path, kAgent.cell_size));
    }
    for (const Route& route : course.climbs) walks.push_back(follow(run, *mesh, course, route));
    walks.push_back(follow(run, *mesh, course, course.crossings[0]));
    double highest = 0;
    for (const auto& [island, path] : wander(run, *mesh, surface)) {
        const Walk walk = walk_along(*mesh, path, 2 * kAgent.cell_size);
        highest = std::max(highest, check_walk(run, course, walk, "between random places"));
    }
    run.measure({"greatest height of a path over the floor, with the edges of steps", "m"}, highest);
    walks.push_back(close_doors(run, *mesh, course));
    draw_plans(run, scene, kAgent, surface, surface.front().island, walks);
}

/// The one nearest to the feet of the start view or, in a scene that gave none, to the middle of its ground.
std::uint32_t home_island(std::span<const NavTriangle> surface, const SceneTables& scene, const NavSettings& agent) {
    const DBounds& bounds = scene.info.bounds;
    const DVec3 feet = scene.info.camera_is_framed ? DVec3(bounds.centre().x, bounds.lower.y, bounds.centre().z)
                                                   : scene.cameras[scene.info.camera].eye - DVec3(0, agent.height, 0);
    const auto away = [&](const NavTriangle& triangle) { return distance(triangle.corners[0], feet); };
    return std::ranges::min(surface, {}, away).island;
}

void walk_users_scene(Run& run) {
    const Bundle scene = unwrap(project::open_scene(run.options().scene));
    const SceneInfo& info = scene.tables().info;
    const DVec3 eye = scene.tables().cameras[info.camera].eye;
    const auto chosen = [&](std::string_view name, float usual) { return run.size(name, usual, usual); };
    NavSettings agent{.radius = chosen("radius", kAgent.radius),
                      .height = chosen("height", kAgent.height),
                      .max_step = chosen("max-step", kAgent.max_step),
                      .max_slope_degrees = chosen("max-slope", kAgent.max_slope_degrees),
                      .cell_size = chosen("cell-size", kAgent.cell_size)};
    const double reach = chosen("reach", 1500 * agent.cell_size);
    const DVec3 centre =
        info.camera_is_framed ? info.bounds.centre() : clamp(eye, info.bounds.lower, info.bounds.upper);
    agent.region = {centre - reach, centre + reach};
    if (min(agent.region.lower, info.bounds.lower) != agent.region.lower ||
        max(agent.region.upper, info.bounds.upper) != agent.region.upper) {
        run.limitation(
            fmt::format("The scene is {:.0f} by {:.0f} m, and only what is within {:g} m of its start was "
                        "covered. Set reach, or the agent's measures if the scene is not in metres.",
                        info.bounds.size().x, info.bounds.size().z, reach));
    }

    const std::unique_ptr<NavMesh> mesh = build(run, scene, agent);
    const std::vector<NavTriangle> surface = mesh->surface();
    constexpr std::string_view kRemedy = "if the scene is not in metres, set radius, height, max-step and cell-size";
    if (!run.require(kRoom, !surface.empty(), surface.empty() ? kRemedy : "")) return;
    std::vector<double> areas(std::ranges::max(surface, {}, &NavTriangle::island).island + 1);
    for (const NavTriangle& triangle : surface) areas[triangle.island] += plan_area(triangle);
    const std::uint32_t home = home_island(surface, scene.tables(), agent);
    run.measure({"islands", "", Better::Neither}, static_cast<double>(areas.size()));
    run.measure({"floor on all of them", "m²", Better::Neither}, std::ranges::fold_left(areas, 0.0, std::plus()));
    run.measure({"floor on the green one, at the start", "m²", Better::Neither}, areas[home]);

    std::vector<Walk> walks;
    std::vector<int> drawn(areas.size());
    for (const auto& [island, path] : wander(run, *mesh, surface)) {
        if (path.corners.size() > 2 && ++drawn[island] <= 3)
            walks.push_back(walk_along(*mesh, path, agent.cell_size / 4));
    }
    draw_plans(run, scene, agent, surface, home, walks);
}

}  // namespace

Case mesh() {
    return {.id = "navigation/mesh",
            .topic = Topic::NavigationMeshes,
            .contract =
                "On a mesh built from a cooked scene, an agent passes what it fits through and nothing else, "
                "reaches each level by a way near to the shortest, keeps clear of the walls, and keeps within 0.2 m of "
                "the floor: in space at the edge of a step, and in height elsewhere. Closing a door rebuilds only its "
                "tiles. With --scene, pictures show where it can walk.",
            .inputs =
                "A generated course: eight hurdles, a hall with two doors, and a tower of three levels. The "
                "shortest ways are tangents and arcs, in closed form.",
            .workload = "An agent of 0.3 by 1.8 m on cells of 5 cm, 5,000 queries and four tile updates.",
            .needs = {{"a build with Recast (Debian's librecast-dev)",
                       [](const Options&) { return NavMesh::is_available(); }}},
            .checks = {kRoom, kIslands, kHurdle, kLength, kClearance, kOnFloor, kUpright, kBorne, kClosed, kLocal,
                       kRestored},
            .faults = {{"smaller-agent", {kHurdle, kClearance}},
                       {"lost-ramps", {kHurdle, kLength}},
                       {"careless-doors", {kClosed, kLocal, kRestored}}},
            .limitations = {"Solids are hollow to Recast, so the floor inside a tall one is an island of its own."},
            .takes_scene = true,
            .scene = write_course,
            .run = [](Run& run) { run.options().scene.empty() ? walk_course(run) : walk_users_scene(run); }};
}

}  // namespace ludus::bench::navigation_suite
