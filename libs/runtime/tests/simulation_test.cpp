#include <array>
#include <bit>
#include <cmath>

#include <catch2/catch_test_macros.hpp>

#include "ludus/runtime/pacer.h"
#include "ludus/runtime/recording.h"
#include "ludus/runtime/scene.h"
#include "ludus/world/assembly.h"
#include "ludus/world/edits.h"

namespace ludus::runtime {
namespace {

using world::to_affine;

bool near(const Affine& a, const Affine& b, double tolerance = 1e-6) {
    const Affine off = a - b;
    return length(off[0]) + length(off[1]) + length(off[2]) + length(off[3]) < tolerance;
}

Entity spawn_under(Simulation& game, Entity parent, const world::Transform& place = {}) {
    const Entity entity = game.entities().spawn();
    unwrap(game.transforms().set_parent(entity, parent));
    game.transforms().set_local(entity, to_affine(place));
    return entity;
}

TEST_CASE("a slot whose generations are used up is retired") {
    const Entity last{std::uint64_t{0xFFFFFFFE} << 32U | 1U};
    Bytes state;
    StateWriter out(state);
    out.write_array(std::array{last});
    out.write(std::array<std::uint64_t, 5>{});
    Entities entities;
    StateReader in(state, "state");
    entities.restore(in);
    REQUIRE(entities.despawn(last));
    CHECK(slot_of(entities.spawn()) == 2);
    CHECK_FALSE(entities.alive(last));
    CHECK_FALSE(entities.alive(Entity::None));
}

TEST_CASE("a despawn takes the tree below it, and leaves its siblings in order") {
    Simulation game;
    const Entity root = spawn_under(game, Entity::None);
    std::vector<Entity> children(5);
    for (Entity& child : children) child = spawn_under(game, root);
    const Entity leaf = spawn_under(game, children[2], {.translation = {1, 2, 3}});
    const Component<int> numbers = game.entities().component<int>("number");
    numbers.set(leaf, 7);
    for (const std::size_t i : {2U, 0U, 4U}) game.entities().despawn(children[i]);
    const Entity late = spawn_under(game, root);
    CHECK(game.transforms().children(root) == std::vector{children[1], children[3], late});
    CHECK_FALSE(game.entities().alive(leaf));
    CHECK(numbers.owners().empty());
    CHECK(game.transforms().propagate() == 4);
    CHECK_FALSE(game.transforms().set_parent(late, leaf));
    CHECK_THROWS_AS(game.entities().component<double>("number"), Failure);
}

TEST_CASE("a tag without members saves a byte of zero") {
    struct Tag {};
    Entities entities;
    const Tag* tag = entities.component<Tag>("tag").set(entities.spawn(), std::bit_cast<Tag>(std::byte{7}));
    CHECK(std::as_bytes(std::span(tag, 1))[0] == std::byte{0});
}

TEST_CASE("places in the world are kept and set against a parent that has just moved") {
    Simulation game;
    Transforms& transforms = game.transforms();
    const Entity cart = spawn_under(game, Entity::None, {{5, 0, 0}, {0, 30, 0}, DVec3(2)});
    const Entity rider = spawn_under(game, Entity::None, {.translation = {1, 2, 3}});
    const Entity hat = spawn_under(game, rider);
    unwrap(transforms.set_parent(rider, cart, Keep::World));
    CHECK(transforms.set_world(hat, Affine(1)));
    transforms.propagate();
    CHECK(near(*transforms.world(rider), to_affine({.translation = {1, 2, 3}})));
    CHECK(near(*transforms.world(hat), Affine(1), 1e-5));
    transforms.set_local(cart, to_affine({.scale = {1, 0, 1}}));
    CHECK_FALSE(transforms.set_world(rider, Affine(1)));
    CHECK_FALSE(transforms.set_parent(game.entities().spawn(), cart, Keep::World));
}

TEST_CASE("interpolation turns without shrinking, and skips a first place and a teleport") {
    Simulation game;
    const DVec3 mirror(-2, 1, 1);
    const Entity door = spawn_under(game, Entity::None, {.translation = {2, 0, 0}, .scale = mirror});
    world::Transform next{{4, 0, 0}, {0, 90, 0}, mirror};
    Entity spark = Entity::None;
    game.add_system([&](const Tick& tick) {
        game.transforms().set_local(door, to_affine(next));
        if (tick.number == 0) spark = spawn_under(game, door);
        if (tick.number == 1) game.transforms().skip_interpolation(door);
    });
    game.tick();
    CHECK(near(*game.transforms().interpolated(door, 0.5), to_affine({{3, 0, 0}, {0, 45, 0}, mirror})));
    CHECK(near(*game.transforms().interpolated(spark, 0), to_affine(next)));
    next.translation.x = 100;
    game.tick();
    CHECK(near(*game.transforms().interpolated(spark, 0), to_affine(next)));
}

TEST_CASE("a scene's entities are where its placements are, far from their parents too") {
    const Affine turned = to_affine({.rotation = {10, 20, 30}});
    const Affine far = to_affine({.translation = {4e6, 5e6, 0.125}});
    const std::array nodes{Node{turned}, Node{far, {0, 3}, {}, 0}, Node{to_affine({.scale = DVec3(0)})}};
    const std::array placements{Placement{Affine(DMat4(turned) * DMat4(far)), 0, 1}, Placement{far, 1, 2},
                                Placement{turned, 2}};
    const SceneTables tables{.strings = "hut", .placements = placements, .nodes = nodes};
    Simulation game;
    const SpawnedScene scene = spawn_scene(game, tables, 9);
    game.tick();
    for (Index i = 0; i < placements.size(); ++i) {
        CHECK(near(*game.transforms().world(scene.placements[i]), placements.at(i).to_world));
        CHECK(instances(game.entities()).find(scene.placements[i])->object == i);
    }
    CHECK(game.transforms().parent(scene.placements[0]) == scene.find(tables, "hut"));
    game.entities().despawn(scene.root);
    CHECK(game.entities().all().empty());
}

TEST_CASE("a World's entities follow its items") {
    world::Document document;
    const world::ItemId box = unwrap(world::add_item(document, world::ItemKind::Box));
    const world::Transform place{{1, 2, 3}, {0, 40, 0}, {2, 1, 1}};
    unwrap(world::set_transform(document, {box}, place));
    Simulation game;
    const SpawnedScene scene = spawn_scene(game, document.scene().tables());
    game.tick();
    CHECK(near(*game.transforms().world(scene.nodes[document.scene().find(world::NodeId{box})]), to_affine(place)));
    CHECK(near(*game.transforms().world(scene.placements.at(0)), to_affine(place)));
}

TEST_CASE("timers fire in order, and end when cancelled or with their entity") {
    Simulation game;
    const Entity owner = game.entities().spawn();
    game.timers().start({.entity = owner, .tag = 1, .after = 2, .every = 1});
    const Timer once = game.timers().start({.tag = 2, .after = 2});
    for (int i = 0; i < 10; ++i) CHECK(game.timers().cancel(game.timers().start({.tag = 3})));
    std::string fired;
    game.add_system([&](const Tick& tick) {
        for (const Event& event : game.entities().events())
            fired += event.kind == EventKind::Timer ? std::to_string(event.tag) : "";
        fired += '|';
        if (tick.number == 2) game.entities().despawn(owner);
    });
    for (int i = 0; i < 5; ++i) game.tick();
    CHECK(fired == "|12|1|||");
    CHECK_FALSE(game.timers().cancel(once));
}

// If this changes, games' saved files no longer open: raise a version, and keep reading the old one.
TEST_CASE("a checkpoint has the bytes of version 1") {
    Simulation game;
    const Entity root = spawn_under(game, Entity::None, {.translation = {1, 2, 3}});
    game.entities().component<int>("number").set(spawn_under(game, root, {.scale = DVec3(2)}), 7);
    game.entities().despawn(game.entities().spawn());
    game.timers().start({.entity = root, .tag = 5, .after = 3, .every = 4});
    game.tick();
    CHECK(to_string(hash_block(game.checkpoint())) == "3b8b57d69e267b30ac2eff532804fc4b");
}

TEST_CASE("a checkpoint that fails halfway leaves the state as it was") {
    Simulation writer;
    writer.entities().component<double>("mass").set(spawn_under(writer, Entity::None), 1);
    writer.add_part({.name = "own", .save = [](StateWriter& out) { out.write(1); }});
    Simulation reader;
    spawn_under(reader, spawn_under(reader, Entity::None));
    CHECK(reader.restore(writer.checkpoint()).error().message.contains("\"own\" that is unknown"));
    reader.add_part({"own", 1, [](StateWriter&) {}, [](StateReader&) {}});
    const Digest before = reader.state_hash();
    CHECK(reader.restore(writer.checkpoint()).error().message.contains("longer than its state"));
    CHECK(reader.entities().component<char>("mass").owners().empty());
    CHECK(reader.restore(writer.checkpoint()).error().message.contains("component \"mass\""));
    CHECK(reader.state_hash() == before);
    CHECK(Simulation({.ticks_per_second = 30}).restore(Simulation().checkpoint()).error().message.contains("60 ticks"));
}

TEST_CASE("entities and transforms with any one byte changed are refused, or can be used") {
    Simulation game;
    const Entity root = spawn_under(game, Entity::None);
    game.entities().component<int>("number").set(spawn_under(game, root), 1);
    game.entities().despawn(spawn_under(game, root));
    Bytes state;
    StateWriter out(state);
    game.entities().save(out);
    game.transforms().save(out);
    unsigned refused = 0;
    for (std::byte& byte : state) {
        byte ^= std::byte{3};
        Simulation other;
        StateReader in(state, "state");
        const Result<> restored = guarded([&] {
            other.entities().restore(in);
            other.transforms().restore(in);
        });
        if (restored) {
            other.entities().despawn(root);
            spawn_under(other, Entity::None);
            other.tick();
        }
        refused += restored ? 0 : 1;
        byte ^= std::byte{3};
    }
    CHECK(refused > 100);
}

TEST_CASE("a replay names the tick and the part that differ") {
    Simulation game;
    bool cheats = false;
    game.add_system([&](const Tick& tick) {
        if (cheats && tick.number == 2) game.random().next();
    });
    Recording recording(game, 2);
    for (int i = 0; i < 6; ++i) recording.tick(game);
    unwrap(recording.replay(game, 3));
    CHECK(game.ticks() == 3);
    cheats = true;
    CHECK(recording.replay(game).error().message.contains("after tick 3 in \"random\";"));
    CHECK(Recording::load(game.checkpoint(), "file").error().message == "is not a Ludus recording");
}

TEST_CASE("misuse of time is refused") {
    CHECK_THROWS_AS(Pacer({.ticks_per_second = 0}), Failure);
    CHECK_THROWS_AS(Pacer().set_speed(std::nan("")), Failure);
    Pacer fastest({.ticks_per_second = kMaxTicksPerSecond});
    fastest.set_speed(kMaxSpeed);
    CHECK(fastest.advance(std::chrono::nanoseconds::max()) == 8);
    Simulation game;
    game.add_system([&](const Tick&) { game.tick(); });
    CHECK_THROWS_AS(game.tick(), Failure);
    CHECK(game.restore(game.checkpoint()));
}

}  // namespace
}  // namespace ludus::runtime
