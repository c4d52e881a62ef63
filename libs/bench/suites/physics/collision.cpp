#include <algorithm>

#include <fmt/format.h>

#include "cases.h"
#include "ludus/core/file.h"
#include "scenes.h"
#include "witness.h"

namespace ludus::bench::physics_suite {
namespace {

constexpr Check kAgreement{"share of rays that end within 1 mm of the surface that Embree finds", at_least(0.999)};
constexpr Check kNamed{"the mesh that cannot collide is named, and no other", {}, "", "on its own scene"};

const Asset& kitchen() {
    static const Asset asset{"the Country Kitchen by Jay-Artist, from Benedikt Bitterli's rendering resources",
                             {"kitchen/pbrt/scene-v4.pbrt", "kitchen/scene-v4.pbrt"},
                             {"54e968993be30511b9bf92ed45968da6f03b83282cea05a38f2e914b99440600"}};
    return asset;
}

/// One lopsided object, placed turned, scaled, mirrored and sheared, and once as a speck.
Path write_instances(Run& run) {
    std::string text = R"(LookAt 0 9 17  0 0 0  0 1 0
Camera "perspective" "float fov" 40
WorldBegin
Shape "trianglemesh" "point3 P" [-9 0 -9  9 0 -9  9 0 9  -9 0 9] "integer indices" [0 1 2 0 2 3]
ObjectBegin "kettle"
Shape "trianglemesh" "point3 P" [0 0 0  1.2 0.8 0  0 1 0.5  0 0.3 -0.4] "integer indices" [0 1 2 0 3 1 1 3 2]
Translate 0 0.4 0
Shape "sphere" "float radius" 0.4
ObjectEnd
ObjectBegin "speck"
Shape "sphere"
ObjectEnd
AttributeBegin Scale 1e-7 1e-7 1e-7 ObjectInstance "speck" AttributeEnd
)";
    constexpr std::array kMaps{"", "Scale 1.5 0.7 1", "Scale -1 1.4 1", "Scale 1.6 1 1 Rotate 40 0 0 1"};
    Random random(run.seed());
    for (int i = 0; i < 36; ++i) {
        text += fmt::format(
            "AttributeBegin Translate {} 0 {} Rotate {:.1f} 0 1 0 {} ObjectInstance \"kettle\" AttributeEnd\n",
            2.5 * (i % 6) - 6, 2.5 * std::floor(i / 6.0) - 6, random.uniform(0, 360), kMaps[i % kMaps.size()]);
    }
    Path path = run.work() / "instances.pbrt";
    write_file(path, bytes_of(text));
    return path;
}

/// Floats are coarser in a large scene.
float tolerance_at(float reach) { return std::max(0.001F, 1e-5F * reach); }

/// For each ray, how far it ends from the plane of Embree's triangle, or infinity if only one of the two hits. Rays
/// leave the camera for the scene, and go on from where they land in any direction, as light would.
std::vector<double> errors_of_rays(const Physics& world, const Witness& witness, const Camera& camera, float reach,
                                   std::uint32_t rays, Random random) {
    const Vec3 eye(camera.eye);
    const Vec3 ahead(normalize(camera.target - camera.eye));
    Vec3 from = eye;
    std::vector<double> errors(rays);
    for (std::uint32_t i = 0; i < rays; ++i) {
        const Vec3 way = reach * normalize(random_vector(random) + (from == eye ? 3.0F * ahead : Vec3(0)));
        const auto expected = witness.between(from, from + way);
        const std::optional<Hit> hit = world.cast({from, way});
        if (expected.has_value() != hit.has_value()) errors[i] = kEndless;
        if (expected && hit) errors[i] = std::abs(dot(hit->point - expected->point, expected->normal));
        from = expected && i % 4 != 0 ? expected->point + 10 * tolerance_at(reach) * expected->normal : eye;
    }
    return errors;
}

void check_rays(Run& run, const Physics& world, const Bundle& scene, const std::string& name) {
    const SceneInfo& info = scene.tables().info;
    const Camera& camera = scene.tables().cameras[info.camera];
    const auto reach = static_cast<float>(distance(camera.eye, info.bounds.centre()) + length(info.bounds.size()));
    const std::vector<double> errors = errors_of_rays(world, Witness(scene, 1), camera, reach,
                                                      run.size("rays", 10'000U, 100'000U), Random(run.seed()));
    const auto share_within = [&](double metres) {
        return static_cast<double>(std::ranges::count_if(errors, [&](double error) { return error < metres; })) /
               static_cast<double>(errors.size());
    };
    run.check(kAgreement, share_within(tolerance_at(reach)), name);
    for (const float metres : {kMeshTolerance, 0.0001F})
        run.measure({fmt::format("rays within {:g} mm, {}", 1000 * metres, name), "%", Better::Higher},
                    100 * share_within(metres));
}

Collision prepare(Run& run, const Path& path, const std::string& name, std::optional<double> target = {}) {
    const Bundle scene = open_scene(run, path);
    Affine to_metres(1);
    if (run.planted("mirrored")) to_metres[0].x = -1;
    std::optional<Collision> collision;
    std::optional<Physics> world;
    std::vector<double> seconds(run.size("builds", 1U, 3U));
    for (double& taken : seconds) {
        collision.reset();
        world.reset();
        taken = seconds_of([&] {
            collision = unwrap(Collision::build(scene, to_metres));
            world = unwrap(Physics::create({.max_bodies = collision->bodies()}));
            unwrap(world->add(*collision));
        });
    }
    const SceneTables& tables = scene.tables();
    run.measure({"time until ready, " + name, "s", Better::Lower, target}, seconds);
    run.measure({"placed triangles, " + name, "", Better::Neither}, static_cast<double>(tables.info.placed_triangles));
    check_rays(run, *world, scene, name);
    const Camera& camera = tables.cameras[tables.info.camera];
    snapshot(run, "What collides in " + name, *world,
             {Vec3(camera.eye), Vec3(camera.target), camera.vertical_fov_degrees, false});
    report_problems(run, *collision);
    return std::move(*collision);
}

void build_collision(Run& run) {
    run.backend(Physics::engine());
    if (!run.options().scene.empty()) {
        prepare(run, run.options().scene, "the user's scene");
        return;
    }
    const Collision own = prepare(run, write_instances(run), "the generated scene");
    const std::span<const Diagnostic> problems = own.problems().entries();
    run.require(kNamed, problems.size() == 1 && problems[0].message.contains("speck"));
    if (const std::optional<Path> path = run.quick() ? std::nullopt : run.asset(kitchen())) {
        prepare(run, *path, "the kitchen", 2);
    } else {
        run.limitation("The kitchen was left out: it needs a full-size run, and --assets with kitchen/scene-v4.pbrt.");
    }
}

}  // namespace

Case collision() {
    return {
        .id = "physics/collision",
        .topic = Topic::RigidBodies,
        .contract =
            "A cooked scene collides where it is drawn, however its meshes are placed: 99.9% of rays end within 1 mm "
            "of the surface, or 1e-5 of their reach beyond 100 m. A mesh that "
            "cannot collide is named. The kitchen should be ready in under 2 s.",
        .inputs = "Generated instances and, if it is found, the kitchen; or the user's scene.",
        .workload = "3 builds and 100,000 rays for each scene",
        .checks = {kAgreement, kNamed},
        .faults = {{"mirrored", {kAgreement}}},
        .limitations = {"Simplifying keeps a mean distance and no bound, so the shares within less are only measured."},
        .takes_scene = true,
        .scene = write_instances,
        .run = build_collision};
}

}  // namespace ludus::bench::physics_suite
