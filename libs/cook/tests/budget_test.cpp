#include <algorithm>
#include <cmath>

#include <catch2/catch_test_macros.hpp>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "ludus/cook/preview.h"
#include "output/image_of.h"
#include "scene_builder.h"
#include "scratch.h"
#include "street.h"
#include "texture_sampler.h"

namespace ludus {
namespace {

using Names = std::vector<std::string>;
using Texels = std::vector<std::uint8_t>;

CookOptions within(const Budget& budget, SceneFormat format = SceneFormat::Pbrt) {
    return {.format = format, .profile = Profile::Budget, .budget = budget};
}

/// Gives a named material a triangle whose area grows with `size`.
Index add(Builder& b, std::string_view name, double size, Material material) {
    material.name = b.scene.add_text(name);
    return b.add(material, Affine(size));
}

Index texture(Builder& b, std::uint16_t channels, const Texels& row, Channel channel, Encoding encoding = {}) {
    return b.texture(png(channels, row), {.channel = channel, .encoding = encoding});
}

Names slot_names(const CookedScene& cooked) {
    Names names;
    for (const BudgetSlot& slot : cooked.report.budget->slots) {
        names.push_back(slot.name);
        for (const std::string& other : slot.merged) names.back() += "+" + other;
    }
    return names;
}

Texels texels_of(const CookedScene& cooked, Index image) {
    const auto samples = image_of(cooked.bundle, image).samples<std::uint8_t>();
    return {samples.begin(), samples.end()};
}

Vec3 read(const CookedScene& cooked, Index texture, float u) {
    const std::span<const TextureNode> nodes = cooked.bundle.tables().expression(texture);
    const auto pixels = [&](const TextureNode& node) { return image_of(cooked.bundle, node.image); };
    return TextureSampler({nodes.begin(), nodes.end()}, pixels)({u, 0.5F});
}

bool near(const Vec3& value, const Vec3& wanted) { return length(value - wanted) < 0.01F; }

std::string refusal(const Builder& b, const CookOptions& options) {
    const Result<CookedScene> cooked = cook_to_memory(b.scene, options);
    return cooked || cooked.error().code != code::kLimitExceeded ? "" : cooked.error().message;
}

TEST_CASE("The largest materials keep their slots, and the rest join the nearest") {
    Builder b;
    add(b, "pink", 1, {.base_color = {{0.9F, 0.2F, 0.2F}}});
    add(b, "red", 3, {.base_color = {{1, 0, 0}}});
    add(b, "blue", 2, {.base_color = {{0, 0, 1}}});
    add(b, "blue too", 2, {.base_color = {{0, 0, 1}}});
    add(b, "navy", 2.5, {.base_color = {{0, 0, 0.3F}}});
    CHECK(slot_names(Builder(b).cook(within({}))).size() == 5);
    CHECK(!Builder(b).cook(within({.meshes = 4})).report.diagnostics.has(Severity::Warning));
    const CookedScene cooked = b.cook(within({.materials = 2}));
    CHECK(slot_names(cooked) == Names{"red+pink", "blue+blue too+navy"});
    CHECK(cooked.report.diagnostics.count(code::kMaterialsMerged) == 3);
    CHECK(cooked.report.cooked.triangles == 5);
    CHECK(cooked.report.budget->slots[0].area == 5);
    CHECK(cooked.bundle.tables().materials[1].base_color.factor == Vec3(0, 0, 1));
}

TEST_CASE("Area lights are never dropped, and decorative emitters give way") {
    Builder b;
    add(b, "wall", 9, {});
    add(b, "lamp", 2, {.emission = {Vec3(5)}});
    add(b, "red lamp", 1, {.base_color = {{1, 0, 0}}, .emission = {Vec3(5)}});
    add(b, "spark", 0.1, {.emission = {Vec3(50)}});
    CHECK(slot_names(Builder(b).cook(within({.objects = 3}))) == Names{"wall", "lamp+red lamp", "spark"});
    CHECK(refusal(b, within({.objects = 2})).contains("--max-objects to 3"));
    CHECK(refusal(b, within({.emission = 49})).contains("'spark'"));

    const CookedScene crowded = Builder(b).cook(within({.materials = 2}, SceneFormat::Gltf));
    CHECK(slot_names(crowded) == Names{"wall+red lamp+spark", "lamp"});
    CHECK(crowded.report.diagnostics.count(code::kEmissionDropped) == 2);
    const CookedScene dimmed = b.cook(within({.emission = 49}, SceneFormat::Obj));
    CHECK(dimmed.bundle.tables().materials[3].emission.factor == Vec3(0));
    CHECK(dimmed.report.budget->used.emission == 5);
}

TEST_CASE("What cannot fit is refused with the limit to raise") {
    Builder b;
    b.add({});
    b.scene.placements.resize(1000, b.scene.placements[0]);
    b.scene.lights.resize(3, {.intensity = Vec3(7)});
    b.sky(b.image(grey_pfm(2, {1, 90})), SkyMapping::LatLong);
    CHECK(refusal(b, within({.bundle_bytes = 72'000})).contains("--max-bundle-bytes"));
    CHECK(refusal(b, within({.closure_bytes = 80'000})).contains("--max-closure-bytes"));
    CHECK(refusal(b, within({.texture_bytes = 3})).contains("--max-texture-bytes"));
    CHECK(refusal(b, within({.lights = 2})).contains("--max-lights to 3"));
    CHECK(refusal(b, within({.environments = 0})).contains("--max-environments"));
    CHECK(refusal(b, within({.emission = 6})).contains("point light"));
    CHECK(refusal(b, within({.emission = 89})).contains("environment"));
    const CookedScene cooked = b.cook(within({.texture_side = 1, .bundle_bytes = 80'000}));
    CHECK(cooked.report.budget->geometry_bytes == 72'000);
    CHECK(cooked.report.bundle_bytes <= cooked.report.budget->used.bundle_bytes);
    CHECK(image_of(cooked.bundle, cooked.bundle.tables().lights[3].image).samples<float>()[0] == 45.5F);
}

TEST_CASE("Flattening keeps each triangle's place, front and shading") {
    Builder b;
    Affine far(1);
    far[3] = {4e6, 0, 0};
    b.add({}, far);
    b.scene.meshes[0].normals.assign(3, {0.6F, 0, 0.8F});
    far[0].x = -2;
    b.scene.placements.push_back({far, 0});
    far[3].x += 0.01;
    b.add({}, far);
    b.scene.meshes[1].colors.assign(3, Vec4(0.5F));
    const CookedScene cooked = b.cook(within({.meshes = 1}));
    const MeshView mesh = cooked.bundle.mesh(0);
    REQUIRE(mesh.triangles.size() == 3);
    for (const Triangle& t : mesh.triangles) {
        CHECK(cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]).z > 0);
    }
    CHECK(near(mesh.normals[3], normalize(Vec3(-0.3F, 0, 0.8F))));
    CHECK(mesh.normals[6] == Vec3(0, 0, 1));
    CHECK((mesh.colors[0] == Vec4(1) && mesh.colors[6] == Vec4(0.5F)));
    CHECK(std::abs(transform_point(cooked.bundle.tables().placements[0].to_world, mesh.positions[6]).x - far[3].x) <
          1e-6);
}

TEST_CASE("Masks go into the base texture's alpha") {
    Builder b;
    const Index color = texture(b, 3, {10, 20, 30, 40, 50, 60}, Channel::Rgb, Encoding::Srgb);
    const Index holes = texture(b, 1, {255, 0}, Channel::AlphaOrRed);
    const auto masked = [&](Index base, Index mask) {
        b.add({.alpha_mode = AlphaMode::Mask, .base_color = {Vec3(0.5F), base}, .opacity = {1, mask}});
    };
    masked(color, holes);
    masked(kNone, texture(b, 2, {0, 9, 0, 200, 0, 255}, Channel::AlphaOrRed));
    masked(color, texture(b, 1, {200, 128}, Channel::Red));
    Bytes cut = png(1, Texels(999, 0));
    cut.resize(cut.size() - 20);
    masked(color, b.texture(std::move(cut), {.channel = Channel::Red}));
    b.add({.alpha_mode = AlphaMode::Blend, .base_color = {Vec3(1), color}, .opacity = {1, holes}});

    CHECK(Builder(b).cook(within({})).report.budget->slots[4].base_texture == 0);
    const CookedScene cooked = b.cook(within({}, SceneFormat::Gltf));
    const std::vector<BudgetSlot>& slots = cooked.report.budget->slots;
    CHECK(texels_of(cooked, slots[0].base_texture) == Texels{10, 20, 30, 255, 40, 50, 60, 0});
    CHECK(texels_of(cooked, slots[1].base_texture) == Texels{255, 255, 255, 9, 255, 255, 255, 200, 255, 255, 255, 255});
    for (std::size_t i = 0; i < slots.size(); ++i) CHECK(slots[i].alpha_masked == (i < 2));
    CHECK(cooked.report.diagnostics.count(code::kTextureUnreadable) == 1);
    CHECK(cooked.report.diagnostics.count(code::kAlphaApproximated) == 1);
}

TEST_CASE("A surface map gives back its normal, roughness and metallic, each by its own mapping") {
    Builder b;
    const Index normals = texture(b, 3, {204, 128, 230, 128, 26, 204}, Channel::Rgb);
    const Index rough = b.texture(png(1, {51, 102}), {.uv_transform = UvTransform(2), .scale = Vec3(2)});
    const Index metal = texture(b, 3, {0, 0, 153}, Channel::Blue);
    for (const float strength : {1.0F, 2.0F}) {
        b.add({.model = MaterialModel::MetallicRoughness,
               .metallic = {1, metal},
               .roughness = {1, rough},
               .roughness_v = {1, rough},
               .normal_map = {normals, strength}});
    }
    const CookedScene cooked = Builder(b).cook(within({}));
    const Material& material = cooked.bundle.tables().materials[1];
    CHECK(cooked.report.cooked.images == 2);
    CHECK(texels_of(cooked, 1) == Texels{204, 128, 51, 153, 128, 26, 102, 153});
    CHECK(near(read(cooked, material.normal_map.texture, 0.25F) * 2.0F - 1.0F, {0.6F, 0, 0.8F}));
    CHECK(near(read(cooked, material.normal_map.texture, 0.75F) * 2.0F - 1.0F, {0, -0.8F, 0.6F}));
    CHECK(near(read(cooked, material.roughness.texture, 0.6F), Vec3(0.4F)));
    CHECK((material.roughness_v == material.roughness && material.normal_map.scale == 2));
    CHECK(!cooked.report.diagnostics.has(Severity::Warning));

    const CookedScene crowded = b.cook(within({.textures = 1}));
    const Material& plain = crowded.bundle.tables().materials[0];
    CHECK(near({plain.roughness.factor, plain.roughness_v.factor, plain.metallic.factor}, Vec3(0.6F)));
    CHECK(plain.normal_map.texture == kNone);
    CHECK(crowded.report.diagnostics.count(code::kNormalMapDropped) == 2);
}

TEST_CASE("Maps that are copied have the texels of those that are evaluated") {
    Texels row;
    for (unsigned i = 0; i < 4 * 256; ++i) row.push_back(static_cast<std::uint8_t>(i / 4 * (2 * (i % 4) + 1) + i % 4));
    const auto cook = [&](bool as_products) {
        Builder b;
        const auto map = [&](Channel channel, Encoding encoding = {}) {
            const Index image = texture(b, 4, row, channel, encoding);
            return as_products ? b.scene.add_texture({.op = TextureOp::Multiply}, {image, b.scene.add_texture({})})
                               : image;
        };
        b.add({.model = MaterialModel::MetallicRoughness,
               .alpha_mode = AlphaMode::Mask,
               .base_color = {Vec3(1), map(Channel::Rgb, Encoding::Srgb)},
               .metallic = {1, map(Channel::Blue)},
               .roughness = {1, map(Channel::Green)},
               .opacity = {1, map(Channel::Alpha)},
               .normal_map = {map(Channel::Rgb)}});
        return b.cook(within({}));
    };
    const CookedScene copied = cook(false);
    CHECK(texels_of(copied, 0) == row);
    CHECK(texels_of(copied, 1) == texels_of(cook(true), 1));
}

TEST_CASE("The largest texture is halved first, in linear light") {
    Builder b;
    b.add({.base_color = {Vec3(1), texture(b, 1, {0, 255, 0, 255}, Channel::Rgb, Encoding::Srgb)}});
    b.add({.base_color = {Vec3(1), texture(b, 1, {7, 9}, Channel::Rgb, Encoding::Srgb)}});
    const CookedScene cooked = Builder(b).cook(within({.texture_bytes = 20}));
    CHECK(texels_of(cooked, 0) == Texels{188, 188, 188, 255, 188, 188, 188, 255});
    CHECK(texels_of(cooked, 1) == Texels{7, 7, 7, 255, 9, 9, 9, 255});
    CHECK(cooked.report.diagnostics.count(code::kTextureDownscaled) == 1);
    CHECK(near(b.cook(within({.textures = 1})).bundle.tables().materials[0].base_color.factor, Vec3(0.5F)));
}

TEST_CASE("A decal that is baked with another mapping keeps its black border") {
    Builder b;
    const Index decal = b.texture(png(1, {255}), {.wrap_u = Wrap::Black, .uv_transform = UvTransform(2)});
    const Index wall = b.texture(png(1, {255}));
    b.add({.base_color = {Vec3(1), b.scene.add_texture({.op = TextureOp::Multiply}, {decal, wall})}});
    const CookedScene cooked = b.cook(within({.texture_side = 4}));
    const Index baked = cooked.bundle.tables().materials[0].base_color.texture;
    CHECK(read(cooked, baked, 0.25F) == Vec3(1));
    CHECK(read(cooked, baked, 0.75F) == Vec3(0));
}

TEST_CASE("An emission map above 1 keeps its radiance") {
    Builder b;
    b.add({.emission = {Vec3(2), b.texture(grey_pfm(2, {0, 8}))}});
    CHECK(refusal(b, within({.emission = 15})).contains("--max-emission to 16"));
    const CookedScene cooked = Builder(b).cook(within({}));
    CHECK(near(read(cooked, cooked.bundle.tables().materials[0].emission.texture, 0.75F), Vec3(8)));
    CHECK(near(b.cook(within({.textures = 1})).bundle.tables().materials[0].emission.factor, Vec3(8)));
}

TEST_CASE("Whatever the profile cannot carry is named") {
    using enum MaterialModel;
    Builder b;
    const Index map = texture(b, 1, {1, 2}, Channel::Red);
    const Index first = b.add({.double_sided = 0, .bump = {1, map}, .occlusion = {1, map}});
    const Index glass = b.add({.model = Dielectric});
    b.add({.model = Mix, .mix = {first, b.add({.model = DiffuseTransmission}), {0.7F}}});
    b.scene.parts[glass].inside = ir::append(b.scene.media, {});
    b.scene.lights.push_back({.node = ir::append(b.scene.nodes, {}), .intensity = Vec3(1), .range = 5});
    b.scene.cameras.push_back({.far = 100});
    const CookedScene cooked = b.cook(within({}));
    for (const Code code : {code::kSidednessIgnored, code::kNormalMapDropped, code::kTextureDropped,
                            code::kRoughTransmissionApproximated, code::kMaterialApproximated,
                            code::kMediumApproximated, code::kLightApproximated, code::kCameraApproximated}) {
        CAPTURE(code.name);
        CHECK(cooked.report.diagnostics.count(code) == 1);
    }
    CHECK(cooked.report.diagnostics.count(code::kTransmissionDropped) == 2);
}

TEST_CASE("A street whose unshared vertices pass the budget fits it whole, the same on any threads and in a dry run") {
    const test::Scratch folder;
    const test::Street street{28'390, 22, 18, 16, 14, 64};
    const std::filesystem::path entry = write_street(folder.path(), street);
    const CookOptions options = within({.texture_bytes = 1U << 20U, .bundle_bytes = 2U << 20U});
    Progress progress;
    const auto cook_on = [&](int threads) {
        const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                        static_cast<std::size_t>(threads));
        return tbb::task_arena(threads).execute([&] { return cook(entry, folder / "out", options, progress); });
    };
    const Report report = cook_on(1);
    REQUIRE(report.status() == CookStatus::Complete);
    CHECK(report.source.vertices * 32 > options.budget.bundle_bytes);
    CHECK(report.cooked.triangles == street.triangles);
    std::uint64_t placements = 0;
    for (const BudgetSlot& slot : report.budget->slots) placements += slot.placements;
    CHECK(placements == 40);
    CHECK(std::ranges::count(report.budget->slots, true, &BudgetSlot::alpha_masked) == 2);
    CHECK(report.diagnostics.count(code::kTextureDownscaled) > 0);
    CHECK(report.bundle_bytes <= report.budget->used.bundle_bytes);
    CHECK(report.bundle_bytes + report.json.size() <= report.budget->used.closure_bytes);
    for (const BudgetLimit& limit : kBudgetLimits)
        CHECK(report.budget->used.*limit.amount <= options.budget.*limit.amount);

    const std::string bundle = folder.read("out/scene.luscn");
    for (const int threads : {2, 8})
        CHECK((cook_on(threads).json == report.json && folder.read("out/scene.luscn") == bundle));
    const auto plan_of = [](const Report& of) { return of.json.substr(of.json.find("\"budget\"")); };
    CHECK(plan_of(dry_run(entry, options, progress)) == plan_of(report));

    const Result<> preview =
        write_preview(entry, folder / "out", options, report, {.renderer = folder / "none"}, progress);
    CHECK(preview.error().message.contains("cannot be started"));
    CHECK(!exists(folder / "out" / kPreviewFile));
}

}  // namespace
}  // namespace ludus
