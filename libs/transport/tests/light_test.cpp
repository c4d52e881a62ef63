#include <catch2/catch_test_macros.hpp>

#include "chi_square.h"
#include "ludus/transport/light/direct.h"
#include "stages.h"

using namespace ludus;
using namespace ludus::transport;

namespace {

const Receiver kReceiver{{0, 0, 0}, {0, 0, 1}};
const Receiver kGlossyReceiver{{0, 0, 0}, {0, 0, 1}, {0.9F, 0.005F}, {0.6F, 0, 0.8F}};

Emitter triangle(const Vec3& a, const Vec3& b, const Vec3& c, float radiance = 1) {
    const Polar front = to_polar(cross(b - a, c - a));
    return {
        a,   b - a, c - a, front.direction, Vec3(radiance), front.length / 2, 0, 0, kNone, {}, EmitterKind::Triangle,
        true};
}

Emitter round(EmitterKind kind, const Vec3& centre, float radius) {
    return {centre, {}, {},  normalize(Vec3(0.2F, 0.1F, -1)), Vec3(1), kPi * radius * radius, radius, 0,
            kNone,  {}, kind};
}

/// Where a ray from the origin meets an emitter.
std::optional<Vec3> meet(const Emitter& emitter, const Vec3& direction) {
    if (emitter.kind == EmitterKind::Sphere) {
        const Vec3 nearest = direction * std::max(0.0F, dot(direction, emitter.position));
        return distance(nearest, emitter.position) < emitter.radius ? std::optional(nearest) : std::nullopt;
    }
    const float reach = dot(emitter.position, emitter.normal) / dot(direction, emitter.normal);
    const Vec3 offset = direction * reach - emitter.position;
    const auto left_of = [&](const Vec3& edge, const Vec3& v) { return dot(cross(edge, v), emitter.normal) > 0; };
    const bool within = emitter.kind == EmitterKind::Disk
                            ? length(offset) < emitter.radius
                            : left_of(emitter.edge1, offset) && left_of(offset, emitter.edge2) &&
                                  left_of(emitter.edge2 - emitter.edge1, offset - emitter.edge1);
    return reach > 0 && within ? std::optional(direction * reach) : std::nullopt;
}

double p_value(const SceneView& scene, Estimator estimator, const Receiver& receiver = kReceiver) {
    const auto sample = [&](test::Random& random) -> std::optional<Vec3> {
        const Vec2 u = random.pair();
        const LightSample drawn = sample_light(scene, estimator, receiver, u, random());
        return drawn.pdf > 0 ? std::optional(drawn.direction) : std::nullopt;
    };
    const auto pdf = [&](const Vec3& direction) {
        float sum = 0;
        for (const Emitter& emitter : scene.emitters) {
            if (const auto point = meet(emitter, direction))
                sum += light_pdf(scene, estimator, receiver, emitter, *point);
        }
        for (const FarLight& sky : scene.far_lights) sum += sky.weight * far_light_value(scene, sky, direction).pdf;
        for (const Luminaire& luminaire : scene.luminaires)
            sum += cross_panel(scene, luminaire, receiver, {receiver.position, direction}).pdf;
        return sum;
    };
    return test::chi_square_p_value(sample, pdf);
}

double p_value(std::vector<Emitter> emitters, Estimator estimator) {
    SceneView scene{.emitters = emitters, .light_tree_weight = 1};
    const std::vector<LightTreeNode> tree = build_light_tree(scene, emitters);
    scene.light_tree = tree;
    return p_value(scene, estimator);
}

const std::vector<std::pair<const char*, Emitter>> kEmitters{
    {"small", triangle({0.3F, 0.2F, 1}, {0.7F, 0.2F, 1.1F}, {0.4F, 0.6F, 0.9F})},
    {"overhead", triangle({-1, -1, 1}, {2, -0.5F, 0.8F}, {0, 1.5F, 1.5F})},
    {"aside", triangle({1, -1, 0.3F}, {1.2F, 1, 0.2F}, {0.5F, 0.1F, 1.5F})},
    {"one corner below", triangle({1, -1, -0.6F}, {1.2F, 1, 0.4F}, {0.3F, 0.1F, 1.5F})},
    {"two corners below", triangle({1, -1, -0.6F}, {0.5F, 1, -0.4F}, {-0.3F, 0.1F, 1.5F})},
    {"sphere", round(EmitterKind::Sphere, {0.5F, 1, 1}, 0.8F)},
    {"disk", round(EmitterKind::Disk, {0.5F, -0.4F, 1}, 0.7F)},
};

}  // namespace

TEST_CASE("every emitter is sampled with the density that it states", "[statistical]") {
    for (const auto& [name, emitter] : kEmitters) {
        INFO(name);
        CHECK(p_value({emitter}, Estimator::Mis) > test::kLeastPValue);
        CHECK(p_value({emitter}, Estimator::Projected) > test::kLeastPValue);
    }
}

TEST_CASE("luminaires are sampled with the density that they state", "[statistical]") {
    // The harness's cells would not resolve the real beams.
    BeamProfile wide = beam_profile();
    for (Beam& beam : wide.beams) beam.width *= 12;
    const auto facing = [](const Vec3& centre, const Vec3& normal, float intensity) {
        return Luminaire{centre, Frame::around(normalize(normal)), 0.6F, Vec3(intensity)};
    };
    const std::vector<Luminaire> luminaires{facing({1, 0.2F, 0.3F}, {-1, 0, 0}, 1),
                                            facing({-0.3F, 1.2F, 0.5F}, {0, -1, -0.1F}, 3),
                                            facing({0, 0, 2}, {0, 0, 1}, 9)};
    const SceneView scene{.luminaires = luminaires, .beam_profile = {&wide, 1}, .luminaire_weight = 1};
    CHECK(p_value(scene, Estimator::Mis) > test::kLeastPValue);
}

TEST_CASE("the light tree chooses among many emitters with the probability that it states", "[statistical]") {
    test::Random random;
    std::vector<Emitter> emitters;
    for (int i = 0; i < 80; ++i) {
        const auto anywhere = [&] { return direction_at(2 * random() - 1, random()); };
        const Vec3 centre = anywhere() * (2 + random());
        emitters.push_back(
            triangle(centre + anywhere(), centre + anywhere(), centre + anywhere(), 0.1F + 5 * random()));
        emitters.back().two_sided = true;
    }
    CHECK(p_value(emitters, Estimator::Mis) > test::kLeastPValue);

    // A highlight favours slivers that the harness's quadrature cannot resolve, so here the choices are counted.
    constexpr int kSteps = 100'000;
    SceneView scene{.emitters = emitters};
    const std::vector<LightTreeNode> tree = build_light_tree(scene, emitters);
    scene.light_tree = tree;
    std::vector<float> counts(emitters.size());
    for (int i = 0; i < kSteps; ++i) {
        float u = (static_cast<float>(i) + 0.5F) / kSteps;
        ++counts.at(choose_emitter(scene, kGlossyReceiver, u).emitter);
    }
    for (std::size_t i = 0; i < emitters.size(); ++i)
        CHECK(std::abs(counts[i] - kSteps * emitter_probability(scene, kGlossyReceiver, emitters[i])) < 2);
}

TEST_CASE("the light tree can choose every emitter that lights a receiver") {
    test::Random random;
    const auto anywhere = [&] { return direction_at(2 * random() - 1, random()) * random(); };
    std::vector<Emitter> emitters;
    for (int i = 0; i < 500; ++i) {
        const Vec3 centre = anywhere() * 5.0F;
        emitters.push_back(triangle(centre + anywhere(), centre + anywhere(), centre + anywhere()));
        emitters.back().two_sided = false;
    }
    SceneView scene{.emitters = emitters};
    const std::vector<LightTreeNode> tree = build_light_tree(scene, emitters);
    scene.light_tree = tree;
    int lighting = 0;
    int neglected = 0;
    for (const Emitter& emitter : emitters) {
        for (int i = 0; i < 40; ++i) {
            const Receiver receiver{anywhere() * 6.0F, normalize(anywhere())};
            const Vec3 offset = emitter.position - receiver.position;
            if (dot(offset, emitter.normal) >= 0 || dot(offset, receiver.normal) <= 0) continue;
            ++lighting;
            neglected += emitter_probability(scene, receiver, emitter) == 0 ? 1 : 0;
        }
    }
    CHECK(lighting > 1000);
    CHECK(neglected == 0);
}

TEST_CASE("a glossy receiver prefers the light in its highlight, and neglects no other") {
    std::vector<Emitter> emitters{round(EmitterKind::Sphere, {3, 0, 4}, 0.1F),
                                  round(EmitterKind::Sphere, {-3, 0, 4}, 0.1F)};
    SceneView scene{.emitters = emitters};
    const std::vector<LightTreeNode> tree = build_light_tree(scene, emitters);
    scene.light_tree = tree;
    CHECK(std::abs(emitter_probability(scene, kReceiver, emitters[0]) - 0.5F) < 1e-5F);
    CHECK(emitter_probability(scene, kGlossyReceiver, emitters[0]) > 0.99F);
    CHECK(emitter_probability(scene, kGlossyReceiver, emitters[1]) > 0);
}

TEST_CASE("a smooth sky gets a small table, and one with a sun keeps every cell") {
    constexpr int kSide = 64;
    std::vector<float> pixels(std::size_t{kSide} * kSide);
    std::ranges::generate(pixels, [value = 1.0F]() mutable { return value += 1e-4F; });
    const std::vector<ImageData> images{{0, kSide, kSide, {SampleType::F32, 1}}};
    const auto columns = [&] {
        FarLight sky{.kind = FarLightKind::ImageSky, .mapping = SkyMapping::EqualArea, .image = 0};
        Array<float> shares;
        CHECK(distribute_sky({.data = bytes_of(pixels), .images = images}, sky, true, shares) > 0);
        return sky.columns;
    };
    CHECK(columns() <= 8);
    pixels[1000] = 1e4F;
    CHECK(columns() == kSide);
}

TEST_CASE("every sky is sampled with the density that it states", "[statistical]") {
    test::Random random;
    std::vector<float> pixels(64);
    for (float& pixel : pixels) pixel = square(square(random())) * 10;
    const std::vector<ImageData> images{{0, 8, 8, {SampleType::F32, 1}}};
    const Frame turned = Frame::around(normalize(Vec3(1, 2, 3)));
    for (const Index image : {kNone, Index{0}}) {
        for (const SkyMapping mapping : {SkyMapping::LatLong, SkyMapping::EqualArea}) {
            const std::vector<Light> lights{{.kind = LightKind::Environment,
                                             .mapping = mapping,
                                             .intensity = Vec3(1),
                                             .image = image,
                                             .sky_to_world = Mat3(turned.x, turned.y, turned.z)}};
            SceneView scene{.data = bytes_of(pixels), .images = images};
            SceneStorage storage;
            const Estimator estimator = image == kNone ? Estimator::Light : Estimator::Mis;
            prepare_far_lights({.lights = lights}, scene, estimator, image == kNone, storage);
            scene.far_lights = storage.far_lights;
            scene.sky_distributions = storage.sky_distributions;
            CHECK(p_value(scene, estimator, {}) > test::kLeastPValue);
        }
    }
}

TEST_CASE("the sky's mappings put each axis where the bundle format says") {
    const auto is_at = [](SkyMapping mapping, const Vec3& direction, const Vec2& uv) {
        return distance(sky_point(mapping, direction).uv, uv) < 1e-5F &&
               distance(sky_point(mapping, uv).direction, direction) < 1e-5F;
    };
    CHECK(is_at(SkyMapping::LatLong, {1, 0, 0}, {0, 0.5F}));
    CHECK(is_at(SkyMapping::LatLong, {0, 0, 1}, {0.25F, 0.5F}));
    CHECK(is_at(SkyMapping::LatLong, {0, 1, 0}, {0, 0}));
    CHECK(is_at(SkyMapping::EqualArea, {0, 1, 0}, {0.5F, 0.5F}));
    CHECK(is_at(SkyMapping::EqualArea, {1, 0, 0}, {1, 0.5F}));
    CHECK(is_at(SkyMapping::EqualArea, {0, 0, 1}, {0.5F, 1}));
}
