#include "ludus/viewport/viewport.h"

#include <cmath>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "ludus/cook/cook.h"
#include "ludus/image/display.h"
#include "ludus/image/encode.h"
#include "ludus/render/renderer.h"
#include "ludus/viewport/navigation.h"
#include "ludus/viewport/offscreen.h"
#include "scratch.h"
#include "with_luminaire.h"

namespace ludus {
namespace {

constexpr glm::uvec2 kSize{96, 64};
constexpr std::string_view kSun = R"(LightSource "distant" "point3 from" [2 4 3] "rgb L" [3 2.8 2.5])";
constexpr std::string_view kGrey = R"(Material "diffuse" "rgb reflectance" [0.7 0.5 0.3])";

/// Shared, since a software driver takes a second to compile the shaders.
Viewport& shared_viewport() {
    static const Result<OffscreenContext> context = open_offscreen_context();
    if (!context) SKIP(context.error().message);
    static Viewport viewport = unwrap(Viewport::create());
    return viewport;
}

void write_sky(const std::filesystem::path& path, std::uint32_t width, std::uint32_t height) {
    Image image({width, height, {SampleType::F32, 3}});
    for (std::uint32_t i = 0; i < width * height; ++i) {
        const Vec2 uv = Vec2(i % width, i / width) / Vec2(width, height);
        image.samples<Vec3>()[i] = Vec3(uv.x, uv.y, 1 - uv.x * uv.y);
    }
    write_file(path, unwrap(encode_pfm(image.view())));
}

/// A ball and a wall with holes, of `material`, on a floor.
Bundle stage(std::string_view lights, std::string_view material) {
    const test::Scratch scratch;
    write_sky(scratch / "square.pfm", 64, 64);
    write_sky(scratch / "wide.pfm", 64, 32);
    const std::string text = fmt::format(R"(LookAt 0 2.5 6  0 0.7 0  0 1 0
Camera "perspective" "float fov" 40
WorldBegin
{0}
Texture "checks" "spectrum" "checkerboard" "float uscale" 4 "float vscale" 4 "rgb tex1" [.8 .1 .1] "rgb tex2" [.1 .3 .8]
Texture "holes" "float" "checkerboard" "float uscale" 3 "float vscale" 3 "float tex1" 0 "float tex2" 1
Texture "ramp" "spectrum" "imagemap" "string filename" "square.pfm"
Material "diffuse" "rgb reflectance" [0.5 0.5 0.5]
Shape "trianglemesh" "point3 P" [-4 0 -4  -4 0 4  4 0 4  4 0 -4] "integer indices" [0 1 2 0 2 3]
{1}
Shape "trianglemesh" "point3 P" [1 0 0  3 0 0  3 2 0  1 2 0] "integer indices" [0 1 2 0 2 3] "point2 uv" [0 0 1 0 1 1 0 1]
    "texture alpha" "holes"
Translate -0.5 1 0
Shape "sphere"
)",
                                         lights, material);
    Progress progress;
    return unwrap(cook_to_memory(scratch.write("scene.pbrt", text), {}, progress)).bundle;
}

ViewSettings start_view(const Bundle& bundle) {
    return {.camera = bundle.tables().cameras[bundle.tables().info.camera], .size = kSize, .fill_light = false};
}

std::vector<Vec3> rasterize(const SceneSource& source, ViewSettings settings) {
    Viewport& viewport = shared_viewport();
    unwrap(viewport.set_scene(source));
    for (; settings.sample < 4; ++settings.sample) unwrap(viewport.draw(settings));
    return viewport.read_radiance();
}

/// The root mean square of the difference of the means of 8 × 8 blocks, over that of the reference's.
double block_error(std::span<const Vec3> picture, std::span<const Vec3> reference) {
    std::vector<DVec3> differences(picture.size() / 64, DVec3(0));
    std::vector<DVec3> sums = differences;
    for (std::size_t i = 0; i < picture.size(); ++i) {
        const std::size_t block = i / kSize.x / 8 * (kSize.x / 8) + i % kSize.x / 8;
        differences[block] += picture[i] - reference[i];
        sums[block] += reference[i];
    }
    double error = 0;
    double norm = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        error += dot(differences[i], differences[i]);
        norm += dot(sums[i], sums[i]);
    }
    return std::sqrt(error / norm);
}

double error_against_tracer(const Bundle& bundle, std::uint32_t samples = 16) {
    const std::vector<Vec3> raster = rasterize(source_of(bundle), start_view(bundle));
    Renderer renderer =
        unwrap(Renderer::create(bundle, {.size = kSize, .max_depth = 1, .samples = samples, .device = Device::Cpu}));
    unwrap(renderer.run());
    return block_error(raster, unwrap(renderer.picture()).color().view().samples<Vec3>());
}

TEST_CASE("Each material in the sun is within 10% of the path tracer's direct light") {
    const std::string_view material = GENERATE(
        as<std::string_view>(), kGrey, R"(Material "diffuse" "texture reflectance" "checks")",
        R"(Material "diffuse" "texture reflectance" "ramp")", R"(Material "coateddiffuse" "float roughness" 0.1)",
        R"(Material "conductor" "float roughness" 0.3)", R"(Material "diffusetransmission")", R"(Material "hair")",
        R"(MakeNamedMaterial "a" "string type" "diffuse" "rgb reflectance" [.9 .1 .1]
           MakeNamedMaterial "b" "string type" "diffuse" "texture reflectance" "ramp"
           Material "mix" "string materials" ["a" "b"] "float amount" 0.3)");
    CAPTURE(material);
    CHECK(error_against_tracer(stage(kSun, material)) < 0.1);
}

TEST_CASE("Each kind of light is within 10% of the path tracer's direct light") {
    // Lamps cast no shadows, so they stand by the camera, which sees none.
    const std::string_view lights = GENERATE(
        as<std::string_view>(), "", R"(LightSource "infinite" "rgb L" [0.4 0.6 1])",
        R"(Rotate 40 1 2 3 LightSource "infinite" "string filename" "square.pfm" Identity)",
        R"(Rotate 40 1 2 3 LightSource "infinite" "string filename" "wide.pfm" Identity)",
        R"(LightSource "point" "point3 from" [0 2.5 6] "rgb I" [30 20 10])",
        R"(LightSource "spot" "point3 from" [0 2.5 6] "point3 to" [0 0 0] "float coneangle" 20 "rgb I" [30 20 10])",
        R"(AttributeBegin AreaLightSource "diffuse" "rgb L" [90 90 90] Translate 0 2.5 6.5
           Shape "sphere" "float radius" 0.3 AttributeEnd)",
        R"(AttributeBegin AreaLightSource "diffuse" "rgb L" [90 60 30] "bool twosided" true Translate 0 2.5 6.5
           Shape "disk" "float radius" 0.4 AttributeEnd)");
    CAPTURE(lights);
    CHECK(error_against_tracer(stage(lights, kGrey)) < 0.1);
}

TEST_CASE("A luminaire is within 10% of the path tracer's direct light") {
    // Its beams meet only the floor, in front of the ball.
    const world::Transform turned{{0, 2, 1.5}, {-15, 0, 0}, {GENERATE(1, -1), 1, 1}};
    CHECK(error_against_tracer(test::with_luminaire(stage("", kGrey), turned), 256) < 0.1);
}

TEST_CASE("A scene far from the origin looks the same") {
    const Bundle bundle = stage(kSun, kGrey);
    const std::vector<Vec3> near = rasterize(source_of(bundle), start_view(bundle));
    const DVec3 offset(3e7, 1e6, -5e7);
    std::vector<Placement> placements(bundle.tables().placements.begin(), bundle.tables().placements.end());
    for (Placement& placement : placements) placement.to_world[3] += offset;
    SceneSource source = source_of(bundle);
    source.tables.placements = placements;
    ViewSettings settings = start_view(bundle);
    settings.camera.eye += offset;
    settings.camera.target += offset;

    const std::uint64_t uploaded = shared_viewport().uploaded_bytes();
    CHECK(block_error(rasterize(source, settings), near) < 0.005);
    CHECK(shared_viewport().uploaded_bytes() == uploaded);
}

TEST_CASE("A shadow follows an edit of opacity") {
    const Bundle bundle = stage(kSun, kGrey);
    const std::vector<Vec3> solid = rasterize(source_of(bundle), start_view(bundle));
    std::vector<Material> materials(bundle.tables().materials.begin(), bundle.tables().materials.end());
    for (Material& material : materials) material.opacity.factor = material.opacity.texture == kNone ? 1 : 0;
    SceneSource source = source_of(bundle);
    source.tables.materials = materials;
    const std::vector<Vec3> edited = rasterize(source, start_view(bundle));
    rasterize({}, start_view(bundle));
    CHECK(block_error(edited, solid) > 0.01);
    CHECK(block_error(edited, rasterize(source, start_view(bundle))) == 0);
}

TEST_CASE("Instances are drawn in one call, and culled") {
    Viewport& viewport = shared_viewport();
    const Bundle bundle = stage(kSun, kGrey);
    std::vector<Placement> placements(100, bundle.tables().placements.front());
    for (std::size_t i = 10; i < placements.size(); ++i) placements[i].to_world[3].z += 100;
    SceneSource source = source_of(bundle);
    source.tables.placements = placements;
    unwrap(viewport.set_scene(source));
    const FrameStats stats = unwrap(viewport.draw(start_view(bundle)));
    const std::uint32_t parts = bundle.tables().objects[placements[0].object].part_count;
    CHECK(stats.instances == 10 * parts);
    CHECK(stats.draw_calls == parts);
}

TEST_CASE("The display matches the path tracer's, and a picked placement is outlined") {
    Viewport& viewport = shared_viewport();
    const Bundle bundle = stage(kSun, kGrey);
    const ViewSettings settings = start_view(bundle);
    Image radiance({kSize.x, kSize.y, {SampleType::F32, 3}});
    std::ranges::copy(rasterize(source_of(bundle), settings), radiance.samples<Vec3>().begin());
    viewport.present(3);
    const Bytes plain = viewport.read_display();
    CHECK(std::ranges::equal(plain, to_display(radiance, 3).pixels, [](std::byte a, std::byte b) {
        return std::abs(std::to_integer<int>(a) - std::to_integer<int>(b)) <= 1;
    }));

    CHECK_FALSE(viewport.pick({0, 0}));
    CHECK_FALSE(viewport.pick(kSize));
    const std::optional<Pick> pick = viewport.pick(kSize / 2U);
    REQUIRE(pick);
    const SceneTables& tables = bundle.tables();
    const MeshInfo& mesh = tables.meshes[tables.parts[pick->part].mesh];
    const DVec3 centre = transform_bounds(tables.placements[pick->placement].to_world, mesh.bounds).centre();
    CHECK(std::abs(distance(*pick->position, centre) - 1) < 0.03);
    viewport.select(std::span(&pick->placement, 1));
    viewport.present(3);
    CHECK(viewport.read_display() != plain);

    CHECK(viewport.draw({.size = {0, 1}}).error().code == code::kInvalidArgument);
}

TEST_CASE("Navigation") {
    Camera camera{.eye = {0, 0, 5}};
    const auto near = [](const DVec3& a, const DVec3& b) { return distance(a, b) < 1e-5; };
    SECTION("an orbit keeps its distance, and stops short of the pole") {
        orbit(camera, {0.1F, 0});
        CHECK(near(camera.eye, DVec3(-std::sin(0.4), 0, std::cos(0.4)) * 5.0));
        orbit(camera, {0, 100});
        CHECK(camera.eye.y > 4.99);
        CHECK(view_axes(camera).up.y > 0);
    }
    SECTION("looking around keeps the eye") {
        look_around(camera, {0.1F, 0});
        CHECK(near(camera.target, DVec3(5 * std::sin(0.2), 0, 5 - 5 * std::cos(0.2))));
    }
    SECTION("a pan follows the pointer") {
        pan(camera, {0.25F, -0.125F});
        CHECK(distance(*project_point(camera, DVec3(0)), Vec2(0.25F, -0.125F)) < 1e-6F);
    }
    SECTION("dolly, fly and pivot") {
        dolly(camera, 1);
        fly(camera, {1, 2, 3});
        pivot_at(camera, {7, 7, -1});
        CHECK(near(camera.eye, {1, 2, 1.25}));
        CHECK(near(camera.target, {1, 2, -1}));
    }
    SECTION("framing shows every corner in a tall picture") {
        const DBounds box{{10, 0, 0}, {14, 1, 2}};
        frame(camera, box, 0.5);
        for (unsigned i = 0; i < 8; ++i) CHECK(std::abs(project_point(camera, box.corner(i))->x) < 0.25F);
    }
}

}  // namespace
}  // namespace ludus
