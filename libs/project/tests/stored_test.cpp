// tests/stored has what each release wrote, and is never rewritten: every later release must open it whole.

#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "ludus/project/session.h"
#include "ludus/scene/animation/posed_scene.h"
#include "ludus/world/world_file.h"
#include "scratch.h"

namespace ludus {
namespace {

const std::filesystem::path kFirstRelease = "tests/stored/0.1";
/// A project with every kind of record and of edit, and the bundle of its World.
const std::filesystem::path kWorkshop = kFirstRelease / "workshop";

template <class Row>
const Row& named(const SceneTables& tables, std::span<const Row> rows, std::string_view name) {
    const auto row = std::ranges::find_if(rows, [&](const Row& any) { return tables.text(any.name).ends_with(name); });
    REQUIRE(row != rows.end());
    return *row;
}

TEST_CASE("a bundle of release 0.1 opens whole") {
    const Bundle bundle = unwrap(Bundle::open(kFirstRelease / "scene.luscn"));
    const SceneTables& tables = bundle.tables();
    CHECK(tables.info.placed_triangles == 682);
    CHECK(tables.info.film_width == 64);
    CHECK(tables.cameras[tables.info.camera].vertical_fov_degrees == 35);
    CHECK(tables.placements.size() == 4);
    CHECK(tables.placements.back().to_world[3] == DVec3(1.5, 0, 0));
    CHECK(bundle.mesh(0).positions[0] == Vec3(-3, 0, 3));
    const Placement& lamp = tables.placements[1];
    const AnalyticShape& disk = tables.meshes[tables.parts_of(tables.objects[lamp.object])[0].mesh].shape;
    CHECK(disk.kind == ShapeKind::Disk);
    CHECK(static_cast<float>(disk.radius * lamp.to_world[0].x) == 0.4F);
    CHECK(named(tables, tables.materials, "glass").ior == 1.33F);
    CHECK(named(tables, tables.media, "tea").absorption == Vec3(0.5, 1, 2));
    CHECK(named(tables, tables.lights, "spot").kind == LightKind::Spot);
    CHECK(named(tables, tables.lights, "spot").intensity == Vec3(20, 16, 12));
    CHECK(as_text(bundle.pixels(tables.image_levels[0])).starts_with("\xC8\x3C\x28\xE6\xE6\xDC"));
}

void check_saves_as_it_was(const std::filesystem::path& project, std::size_t assets) {
    const test::Scratch copy;
    std::filesystem::copy(project, copy.path(), std::filesystem::copy_options::recursive);
    const std::string stored = copy.read("main.luworld.json");
    project::Session session = unwrap(project::Session::open(copy.path()));
    CHECK(session.problems().entries().empty());
    CHECK(session.project()->assets().size() == assets);
    for (const auto& asset : session.project()->assets()) CHECK(session.project()->verify(asset));
    unwrap(session.save());
    CHECK(copy.read("main.luworld.json") == stored);
}

TEST_CASE("a project of release 0.1 opens with its edits, and saves as it was") {
    check_saves_as_it_was(kFirstRelease, 1);
    Diagnostics log;
    const world::Assembly scene = unwrap(world::open_world(kFirstRelease / "main.luworld.json", log));
    const SceneTables& tables = scene.tables();
    CHECK(log.entries().empty());
    CHECK(tables.info.placed_triangles == 682 - 4 + 12);  // One gem is hidden, and a box added.
    CHECK(tables.cameras[tables.info.camera].eye == DVec3(7, 3, 1));
    CHECK(named(tables, tables.materials, "glass").ior == 1.5F);
    CHECK(named(tables, tables.lights, "spot").intensity == Vec3(7, 8, 9));
    CHECK(named(tables, tables.lights, "sun").kind == LightKind::Distant);
}

void check_workshop_materials(const SceneTables& tables) {
    using enum MaterialModel;
    const auto material = [&](std::string_view name, MaterialModel model) {
        const Material found = named(tables, tables.materials, name);
        CHECK(found.model == model);
        return found;
    };
    CHECK(material("paper", DiffuseTransmission).transmittance.factor == Vec3(0.125, 0.25, 0.5));
    // The importer fitted these to the source's spectrum.
    CHECK(distance(material("steel", Conductor).conductor.k.factor, Vec3(4.001, 5.002, 6.001)) < 0.001);
    CHECK(material("glass", Dielectric).ior == 1.25F);
    CHECK(material("film", ThinDielectric).ior == 1.75F);
    CHECK(material("lacquer", CoatedDiffuse).coat.thickness == 0.5F);
    CHECK(material("foil", CoatedConductor).base_color.factor == Vec3(0.75, 0.5, 0.25));
    CHECK(material("rust", Mix).mix.amount.factor == 0.25F);
    CHECK(material("skin", MetallicRoughness).coat.weight.factor == 0.75F);
    CHECK(material("lobes", ProjectBrdf).project.powers == Vec3(1, 2, 4));
    CHECK(tables.text(material("fur", Unresolved).source_model) == "hair");
    material("edge", Interface);
    material("sign", Unlit);
    CHECK(tables.textures[material("cloth", Diffuse).base_color.texture].op == TextureOp::Mix);
    for (const TextureOp op : {TextureOp::Constant, TextureOp::Multiply, TextureOp::Checkerboard, TextureOp::Power})
        CHECK(std::ranges::contains(tables.textures, op, &TextureNode::op));
    CHECK(named(tables, tables.media, "mist").scattering == Vec3(1, 2, 4));
}

void check_workshop_view(const SceneTables& tables) {
    const Light& luminaire = named(tables, tables.lights, "luminaire");
    CHECK(luminaire.kind == LightKind::Luminaire);
    CHECK(luminaire.position == DVec3(1, 3, 0));
    CHECK(luminaire.half_extent == 0.25F);
    CHECK(named(tables, tables.lights, "torch").intensity == Vec3(1, 2, 3));
    for (const LightKind kind : {LightKind::Point, LightKind::Spot, LightKind::Distant, LightKind::Environment})
        CHECK(std::ranges::contains(tables.lights, kind, &Light::kind));
    CHECK(std::ranges::contains(tables.lights, SkyMapping::EqualArea, &Light::mapping));
    CHECK(named(tables, tables.cameras, "plan").projection == Projection::Orthographic);
    CHECK(tables.cameras[tables.info.camera].lens_radius == 0.125F);
    CHECK(tables.cameras[tables.info.camera].exposure == 2);
}

void check_workshop_clip(const Bundle& bundle) {
    const animation::Rig rig = animation::rig_of(bundle);
    const Index nod = rig.find_clip("nod");
    REQUIRE(rig.clips.at(nod).events.size() == 1);
    CHECK(rig.text(rig.clips[nod].events[0].name) == "blink");
    const animation::Pose halfway = pose_at(rig, std::array{nod}, 1, animation::Ending::Hold);
    const SceneContent posed = unwrap(pose_scene(content_of(bundle), rig, halfway));
    // A step key has turned the hip round, a spline has morphed the second corner, and the head has lifted the third.
    const MeshView body = posed.mesh(static_cast<Index>(posed.tables.meshes.size() - 1));
    CHECK(std::ranges::equal(body.positions, std::array{Vec3(0), Vec3(-1.5, 0, 0), Vec3(0, 2, 0)}));
    CHECK(named(posed.tables, posed.tables.nodes, "board").to_parent[0] == DVec3(2, 0, 0));
}

TEST_CASE("every kind of record of release 0.1 opens, from a bundle and from its World") {
    check_saves_as_it_was(kWorkshop, 3);
    Diagnostics log;
    Progress progress;
    const world::Assembly scene = unwrap(world::open_world(kWorkshop / "main.luworld.json", log));
    CHECK(log.entries().empty());
    for (const Bundle& bundle : {unwrap(Bundle::open(kWorkshop / "scene.luscn")), unwrap(to_bundle(scene, progress))}) {
        const SceneTables& tables = bundle.tables();
        CHECK(tables.info.placed_triangles == 9053);
        CHECK(std::ranges::contains(tables.meshes, ShapeKind::Sphere, [](auto& mesh) { return mesh.shape.kind; }));
        check_workshop_materials(tables);
        check_workshop_view(tables);
        check_workshop_clip(bundle);
    }
}

}  // namespace
}  // namespace ludus
