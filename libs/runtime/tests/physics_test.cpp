#include "ludus/runtime/physics.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "ludus/runtime/simulation.h"

namespace ludus::physics {
namespace {

using Catch::Approx;

constexpr float kTick = 1.0F / 60;
constexpr Settings kSmall{.max_bodies = 256, .max_contacts = 256};

void run(Physics& physics, int steps) {
    for (int i = 0; i < steps; ++i) unwrap(physics.step(kTick));
}

BodyId add_floor(Physics& physics) {
    return unwrap(physics.add(RigidBody{Cuboid{{40, 1, 40}}, {{0, -0.5F, 0}}, Motion::Static}));
}

/// Mesh 0 is a square of side 2 about the origin, which faces up. Mesh 1 is a line.
struct Squares {
    std::vector<Placement> placements;
    std::vector<Vec3> positions{{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}};
    std::array<std::vector<Triangle>, 2> triangles{{{{0, 1, 2}, {0, 2, 3}}, {{0, 1, 1}}}};

    void place(const DMat3& linear, const DVec3& at, Index object = 0) {
        placements.push_back({Affine(linear[0], linear[1], linear[2], at), object});
    }
    [[nodiscard]] Collision build() const {
        const std::array<MeshInfo, 2> meshes{};
        const std::array<Part, 2> parts{{{0}, {1}}};
        const std::array<Object, 2> objects{{{{}, 0, 1}, {{0, 4}, 1, 1}}};
        const SceneTables tables{
            .strings = "wire", .meshes = meshes, .parts = parts, .objects = objects, .placements = placements};
        return unwrap(Collision::build(tables, [&](Index mesh) { return MeshView{triangles[mesh], positions}; }));
    }
};

SoftBody napkin(const Vec3& centre) {
    SoftBody cloth{.triangles = {{0, 1, 2}, {0, 2, 3}}, .mass = 0.1F};
    for (const Vec3& corner : Squares().positions) cloth.vertices.push_back(centre + 0.1F * corner);
    return cloth;
}

Bytes saved(const Physics& physics) {
    Bytes bytes;
    runtime::StateWriter out(bytes);
    physics.save(out);
    return bytes;
}

Result<> restore(Physics& physics, ByteSpan bytes) {
    runtime::StateReader in(bytes, "saved");
    return guarded([&] { physics.restore(in); });
}

TEST_CASE("every placement of a mesh collides where it is drawn, from either side") {
    const std::array<DMat3, 5> maps{DMat3(1), DMat3(-3, 0, 0, 0, 1, 0, 0, 0, 0.5), DMat3(1, 0, 0, 0, -1, 0, 0, 0, -1),
                                    DMat3(2, 0, 0, 0, 1, 0, 1, 0, 1), DMat3(2, 0, 0, 0, 0, 0, 0, 0, 2)};
    Squares scene;
    for (std::size_t i = 0; i < maps.size(); ++i) scene.place(maps[i], {10 * i, i, 0});
    Physics physics = unwrap(Physics::create(kSmall));
    const BodyId scenery = unwrap(physics.add(scene.build()));
    for (Index i = 0; i < maps.size(); ++i) {
        CAPTURE(i);
        const auto above = [&](double share) {
            return Vec3(transform_point(scene.placements[i].to_world, {share, 0, share})) + Vec3(0, 2, 0);
        };
        const std::optional<Hit> hit = physics.cast({above(0.99), {0, -5, 0}});
        REQUIRE(hit);
        CHECK(hit->body == scenery);
        CHECK(hit->placement == i);
        CHECK(hit->distance == Approx(2));
        CHECK(hit->normal.y == Approx(1));
        CHECK_FALSE(physics.cast({above(1.01), {0, -5, 0}}));
        CHECK_FALSE(physics.cast({above(0.99), {0, -5, 0}, scenery}));

        const BodyId ball =
            unwrap(physics.add(RigidBody{.shape = Sphere{0.1F}, .pose = {above(0.5)}, .velocity = {0, -90, 0}}));
        const BodyId cloth = unwrap(physics.add(napkin(above(-0.3))));
        run(physics, 90);
        CHECK(physics.state(ball)->pose.position.y == Approx(i + 0.1).margin(kContactSlop + 1e-4));
        CHECK(physics.vertices(cloth)->front().y == Approx(i + 0.01).margin(0.002));
    }
}

TEST_CASE("a mesh collides in any unit, and one that cannot is named") {
    Squares scene;
    for (Vec3& position : scene.positions) position *= 1e-5F;
    scene.place(DMat3(1e5), {0, 0, 0});
    scene.place(DMat3(1e5), {0, 1, 0}, 1);
    scene.place(DMat3(1e5), {1e9, 0, 0});
    const Collision collision = scene.build();
    const auto problems = collision.problems().entries();
    REQUIRE(problems.size() == 2);
    CHECK(problems[0].message == "mesh 1 of \"wire\" (placement 1) cannot collide: none of its triangles has an area");
    CHECK(problems[1].message.contains("placement 2 cannot collide: it reaches more than"));
    Physics physics = unwrap(Physics::create(kSmall));
    unwrap(physics.add(collision));
    CHECK(physics.cast({{0.9F, 3, 0.9F}, {0, -5, 0}})->distance == Approx(3));
}

TEST_CASE("a detail collides though it is one mesh with a wide ground") {
    Squares scene;
    for (Vec3& position : scene.positions) position *= 2000;
    for (const Vec3& corner : Squares().positions) scene.positions.push_back(Vec3(5, 0.1234F, 5) + 0.01F * corner);
    scene.triangles[0].insert(scene.triangles[0].end(), {{4, 5, 6}, {4, 6, 7}});
    scene.place(DMat3(1), {0, 0, 0});
    scene.place(DMat3(1e-3, 0, 0, 0, 1e-9, 0, 0, 0, 1e-3), {0, -5, 0});
    Physics physics = unwrap(Physics::create(kSmall));
    unwrap(physics.add(scene.build()));
    CHECK(physics.cast({{5.009F, 1, 5}, {0, -2, 0}})->point.y == Approx(0.1234).margin(1e-5));
    CHECK(physics.cast({{5.011F, 1, 5}, {0, -2, 0}})->point.y == Approx(0).margin(1e-4));
    CHECK(physics.cast({{1, -4, 1}, {0, -2, 0}}));
}

TEST_CASE("scenery can come and go without a step") {
    Squares scene;
    for (int i = 0; i < 2048; ++i) scene.place(DMat3(1), {i % 64 * 2, 0, i / 64 * 2});
    const Collision tile = scene.build();
    Physics physics = unwrap(Physics::create({.max_bodies = tile.bodies(), .max_contacts = 16}));
    for (int i = 0; i < 8; ++i) unwrap(physics.remove(unwrap(physics.add(tile))));
    CHECK(physics.bodies().empty());
}

TEST_CASE("a marble has its own inertia") {
    constexpr float kRadius = 0.008F;
    constexpr float kMass = 0.005F;
    Physics physics = unwrap(Physics::create(kSmall));
    const BodyId marble = unwrap(physics.add(RigidBody{.shape = Sphere{kRadius}, .mass = kMass}));
    unwrap(restore(physics, saved(physics)));
    unwrap(physics.push(marble, {kMass, 0, 0}, {0, 0.4F * kMass * kRadius * kRadius, 0}));
    CHECK(physics.state(marble)->velocity.x == Approx(1));
    CHECK(physics.state(marble)->spin.y == Approx(1));
}

TEST_CASE("a teleport wakes what lay on a body that only turns, and what hangs from it") {
    Physics physics = unwrap(Physics::create(kSmall));
    const BodyId plank = unwrap(physics.add(RigidBody{Cuboid{{8, 1, 1}}, {}, Motion::Static}));
    const BodyId box = unwrap(physics.add(RigidBody{Cuboid{}, {{3, 1, 0}}}));
    const BodyId bob = unwrap(physics.add(RigidBody{Cuboid{}, {{-3, -9, 0}}}));
    unwrap(physics.add(Joint{plank, bob, {-3, 0, 0}, Ball{}}));
    run(physics, 60);
    REQUIRE(physics.awake_count() == 0);
    unwrap(physics.set_state(plank, {{Vec3(0), angleAxis(1.5F, Vec3(0, 1, 0))}}));
    CHECK_FALSE(physics.state(box)->asleep);
    CHECK_FALSE(physics.state(bob)->asleep);
}

TEST_CASE("removing a body wakes what lay on it, and its id never resolves again") {
    Physics physics = unwrap(Physics::create(kSmall));
    const BodyId floor = add_floor(physics);
    const BodyId box = unwrap(physics.add(RigidBody{Cuboid{}, {{0, 0.5F, 0}}}));
    const JointId weld = unwrap(physics.add(Joint{floor, box, {0, 0, 0}, Weld{}}));
    run(physics, 60);
    REQUIRE(physics.state(box)->asleep);
    unwrap(physics.remove(floor));
    CHECK_FALSE(physics.remove(weld));
    run(physics, 60);
    CHECK(physics.state(box)->velocity.y == Approx(-9.81).epsilon(1e-4));
    // More lives than Jolt's own ids tell apart, and with no step between them.
    for (int life = 0; life < 3000; ++life) {
        const BodyId next = add_floor(physics);
        if (next.slot != floor.slot || physics.state(floor)) FAIL("the stale id resolves");
        unwrap(physics.remove(next));
    }
}

TEST_CASE("what Jolt could not take is refused, and changes nothing") {
    CHECK_FALSE(Physics::create({.substeps = 0}));
    Physics physics = unwrap(Physics::create({.max_bodies = 2, .max_contacts = 16}));
    const BodyId box = unwrap(physics.add(RigidBody{}));
    const Bytes before = saved(physics);
    const float nan = std::numeric_limits<float>::quiet_NaN();
    CHECK(physics.add(RigidBody{Sphere{-1}}).error().message.contains("the size of a shape must be from 0.001"));
    CHECK_FALSE(physics.add(RigidBody{Hull{Squares().positions}}));
    CHECK_FALSE(physics.add(RigidBody{Compound{}}));
    CHECK_FALSE(physics.add(RigidBody{.pose = {{nan, 0, 0}}}));
    CHECK_FALSE(physics.add(SoftBody{.vertices = {Vec3(0), Vec3(1)}, .triangles = {{0, 1, 2}}}));
    CHECK_FALSE(physics.add(Character{.radius = 0}));
    CHECK_FALSE(physics.add(Vehicle{.axles = {}}));
    CHECK_FALSE(physics.add(Joint{box, box}));
    CHECK_FALSE(physics.add(Joint{.second = box, .kind = Hinge{Vec3(0)}}));
    CHECK_FALSE(physics.walk(box, {1, 0, 0}));
    CHECK_FALSE(physics.drive(box, {}));
    CHECK_FALSE(physics.push(box, {0, nan, 0}));
    CHECK_FALSE(physics.step(nan));
    CHECK_FALSE(physics.cast({{nan, 0, 0}}));
    CHECK(saved(physics) == before);
    unwrap(physics.add(RigidBody{}));
    CHECK(physics.add(RigidBody{}).error().code == code::kLimitExceeded);
}

TEST_CASE("a step says when contacts were left out") {
    Physics physics = unwrap(Physics::create({.max_contacts = 16}));
    for (int i = 0; i < 20; ++i) unwrap(physics.add(RigidBody{}));
    CHECK(physics.step(kTick).error().code == code::kLimitExceeded);
}

TEST_CASE("touches, sensors, sweeps and overlaps") {
    Physics physics = unwrap(Physics::create({.gravity = Vec3(0), .max_bodies = 8, .max_contacts = 16}));
    const BodyId floor = add_floor(physics);
    const BodyId gate =
        unwrap(physics.add(RigidBody{.pose = {{0, 2, 0}}, .motion = Motion::Static, .is_sensor = true}));
    const std::optional<Hit> swept = unwrap(physics.sweep(Sphere{0.25F}, Pose().rotation, {{0, 4, 0}, {0, -9, 0}}));
    CHECK(swept->body == floor);
    CHECK(swept->distance == Approx(3.75).margin(1e-3));
    CHECK(unwrap(physics.overlaps(Cuboid{{1, 5, 1}}, {{0, 2, 0}})) == std::vector{floor});
    CHECK(unwrap(physics.overlaps(Cuboid{}, {{0, 2, 0}})).empty());

    const BodyId ball = unwrap(physics.add(
        RigidBody{.shape = Sphere{}, .pose = {{0, 4, 0}}, .velocity = {0, -3, 0}, .reports_touches = true}));
    std::vector<BodyId> touched;
    for (int i = 0; i < 90; ++i) {
        run(physics, 1);
        for (const Touch& touch : physics.touches()) {
            touched.push_back(touch.first == ball ? touch.second : touch.first);
            CHECK(touch.speed == Approx(3));
        }
    }
    CHECK(touched == std::vector{gate, floor});
}

TEST_CASE("a slow platform keeps moving") {
    Physics physics = unwrap(Physics::create(kSmall));
    const BodyId platform = unwrap(physics.add(RigidBody{.motion = Motion::Kinematic}));
    unwrap(physics.move_towards(platform, {{0.02F, 0, 0}}, 2));
    run(physics, 120);
    CHECK(physics.state(platform)->pose.position.x == Approx(0.02).epsilon(1e-3));

    unwrap(physics.move_towards(platform, {{0.02F, 0, 0}, angleAxis(1e-4F, Vec3(0, 1, 0))}, 0.01F));
    CHECK(physics.state(platform)->spin.y == Approx(0.01));
    CHECK(physics.move_towards(platform, {{100, 0, 0}}, kTick).error().message.contains("a speed"));
}

TEST_CASE("a restore that fails after the physics brings its scenery back") {
    Physics physics = unwrap(Physics::create(kSmall));
    runtime::Simulation simulation;
    attach(physics, simulation);
    bool flag = false;
    simulation.add_part({"own", 1, [&](runtime::StateWriter& out) { out.write(flag); },
                         [](runtime::StateReader& in) { in.require(in.read<bool>(), "it has no flag"); }});
    const Bytes refused = simulation.checkpoint();
    flag = true;
    Squares scene;
    scene.place(DMat3(1), {0, 0, 0});
    unwrap(physics.add(scene.build()));
    const Digest before = simulation.state_hash();
    CHECK(simulation.restore(refused).error().message.contains("no flag"));
    CHECK(simulation.state_hash() == before);
}

TEST_CASE("a checkpoint that is refused changes nothing") {
    Squares scene;
    scene.place(DMat3(1), {0, 0, 0});
    Physics physics = unwrap(Physics::create(kSmall));
    unwrap(physics.add(scene.build()));
    unwrap(physics.add(RigidBody{Cuboid{}, {{0, 1, 0}}}));
    Bytes checkpoint = saved(physics);

    Physics bare = unwrap(Physics::create(kSmall));
    CHECK(restore(bare, checkpoint).error().code == code::kAssetMissing);
    CHECK(bare.bodies().empty());
    Physics other = unwrap(Physics::create());
    CHECK(restore(other, checkpoint).error().code == code::kConflict);

    run(physics, 5);
    const Bytes later = saved(physics);
    for (std::size_t at = 0; at < checkpoint.size(); at += 7) {
        CHECK_FALSE(restore(physics, std::span(checkpoint).first(at)));
        checkpoint[at] ^= std::byte{4};
        CHECK_FALSE(restore(physics, checkpoint));
        checkpoint[at] ^= std::byte{4};
    }
    CHECK(saved(physics) == later);
    unwrap(restore(physics, checkpoint));
    CHECK(saved(physics) == checkpoint);
}

TEST_CASE("an entity follows its body, and takes it along") {
    Physics physics = unwrap(Physics::create(kSmall));
    runtime::Simulation simulation;
    attach(physics, simulation);
    const runtime::Entity entity = simulation.entities().spawn();
    const runtime::Entity child = simulation.entities().spawn();
    unwrap(simulation.transforms().set_parent(child, entity));
    unwrap(physics.add(RigidBody{.pose = {{5, 0, 0}}, .entity = child}));
    const BodyId body = unwrap(physics.add(RigidBody{.velocity = {6, 0, 0}, .entity = entity}));
    simulation.tick();
    CHECK((*simulation.transforms().world(child))[3].x == Approx(5));
    CHECK((*simulation.transforms().world(entity))[3].x == Approx(0.1));
    simulation.entities().despawn(entity);
    simulation.tick();
    CHECK_FALSE(physics.state(body));
}

}  // namespace
}  // namespace ludus::physics
