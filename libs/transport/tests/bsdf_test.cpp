#include <string>

#include <catch2/catch_test_macros.hpp>

#include "chi_square.h"
#include "ludus/transport/bsdf/coated.h"
#include "ludus/transport/bsdf/metallic_roughness.h"
#include "ludus/transport/bsdf/project.h"
#include "ludus/transport/sampler.h"
#include "stages.h"

using namespace ludus;
using namespace ludus::transport;

namespace {

/// A white BSDF of any type.
struct Case {
    std::string name;
    std::function<BsdfValue(const Vec3&, const Vec3&)> evaluate;
    std::function<BsdfSample(const Vec3&, float, const Vec2&)> sample;
    float least_albedo;  ///< Rough facets, and coats of finite depth, lose some light.

    template <class Bsdf>
    Case(std::string title, const Bsdf& bsdf, float least)
        : name(std::move(title)),
          evaluate([=](const Vec3& out, const Vec3& in) { return bsdf.evaluate(out, in); }),
          sample([=](const Vec3& out, float lobe, const Vec2& u) { return bsdf.sample(out, lobe, u); }),
          least_albedo(least) {}
};

Microfacets rough(float alpha) { return Microfacets(Vec2(alpha)); }

std::vector<Case> all_cases() {
    static const AlbedoTable albedos = tabulate_albedos();
    static const CoatTable smooth_coat = tabulate_coat({.max_depth = 100});
    static const CoatTable rough_coat = tabulate_coat({.top_roughness = Vec2(0.5F), .max_depth = 100});
    static const CoatTable milky_coat =
        tabulate_coat({.thickness = 0.5F, .albedo = Vec3(1), .asymmetry = 0.3F, .max_depth = 128});
    static const CoatTable over_metal = tabulate_coat({Vec2(0.4F), Vec2(0.5F), true, 1.5F, 0, Vec3(0), 0, 100});
    static const CoatTable over_mirror = tabulate_coat({.glossy_base = true, .max_depth = 100});
    const ComplexIor white = ComplexIor::from_reflectance(Vec3(1));
    const auto coated = [](const CoatTable& table, float alpha) {
        return CoatedBsdf{&table, rough(alpha), 1.5F, table.diffuse_albedo(Vec3(1))};
    };
    const auto gltf = [](float roughness, float metallic, float transmission = 0, float eta = 1) {
        return GltfBase{&albedos, rough(square(roughness)), roughness, Vec3(1), metallic, Vec3(0.04F), 1, transmission,
                        eta};
    };
    return {
        {"diffuse", DiffuseBsdf{Vec3(1)}, 0.999F},
        {"translucent", TranslucentBsdf{Vec3(0.3F), Vec3(0.7F)}, 0.999F},
        {"mirror", ConductorBsdf{rough(0), white}, 0.99F},
        {"GGX conductor", ConductorBsdf{rough(0.3F), white}, 0.8F},
        {"anisotropic GGX", ConductorBsdf{Microfacets({0.15F, 0.5F}), white}, 0.75F},
        {"anisotropic Beckmann", ConductorBsdf{Microfacets({0.2F, 0.4F}, Distribution::Beckmann), white}, 0.85F},
        {"smooth glass", DielectricBsdf{rough(0), 1.5F}, 0.999F},
        {"rough glass", DielectricBsdf{rough(0.4F), 1.5F}, 0.8F},
        {"rough glass from inside", DielectricBsdf{rough(0.4F), 1 / 1.5F}, 0.65F},
        {"thin glass", ThinDielectricBsdf{1.5F}, 0.999F},
        {"project", ProjectBsdf{Vec3(1), {0.25F, 0.5F, 0.25F}, {0, 4, 12}}, 0.25F},
        {"smooth coat", coated(smooth_coat, 0), 0.99F},
        {"rough coat", coated(rough_coat, 0.25F), 0.6F},
        {"scattering coat", coated(milky_coat, 0), 0.98F},
        {"coated metal", CoatedConductorBsdf(over_metal, rough(0.16F), 1.5F, 0, {rough(0.25F), white}), 0.6F},
        {"coated mirror", CoatedConductorBsdf(over_mirror, rough(0), 1.5F, 0, {rough(0), white}), 0.98F},
        {"glTF plastic", MetallicRoughnessBsdf{gltf(0.5F, 0)}, 0.99F},
        {"glTF polished plastic", MetallicRoughnessBsdf{gltf(0, 0)}, 0.99F},
        {"glTF half metal", MetallicRoughnessBsdf{gltf(0.6F, 0.5F)}, 0.85F},
        {"glTF thin wall", MetallicRoughnessBsdf{gltf(0.5F, 0, 0.7F)}, 0.85F},
        {"glTF solid", MetallicRoughnessBsdf{gltf(0.6F, 0, 1, 1.5F)}, 0.8F},
        {"glTF solid from inside", MetallicRoughnessBsdf{gltf(0.6F, 0, 1, 1 / 1.5F)}, 0.65F},
        {"glTF smooth solid", MetallicRoughnessBsdf{gltf(0, 0, 1, 1 / 1.5F)}, 0.999F},
        {"glTF sheen", MetallicRoughnessBsdf{gltf(0.7F, 0), Vec3(1), 0.6F}, 0.75F},
        {"glTF clearcoat", MetallicRoughnessBsdf{gltf(0.7F, 0), Vec3(0), 0, 1, rough(0.2F)}, 0.7F},
        {"glTF clearcoat with a normal map",
         MetallicRoughnessBsdf{gltf(0.7F, 0), Vec3(0), 0, 1, rough(0.2F), normalize(Vec3(0.1F, 0, 1))}, 0.7F},
    };
}

const std::array<Vec3, 2> kViews{direction_at(0.9F, 0.1F), direction_at(0.35F, 0.6F)};

double p_value(const Case& bsdf, const Vec3& out) {
    const auto sample = [&](test::Random& random) -> std::optional<Vec3> {
        const float lobe = random();
        const BsdfSample drawn = bsdf.sample(out, lobe, random.pair());
        return drawn.pdf > 0 && drawn.pdf != kSpecular ? std::optional(drawn.in) : std::nullopt;
    };
    return test::chi_square_p_value(sample, [&](const Vec3& in) { return bsdf.evaluate(out, in).pdf; });
}

/// The share of the flux that leaves again.
double albedo(const Case& bsdf, const Vec3& out) {
    constexpr std::uint32_t kSamples = 65536;
    double sum = 0;
    for (std::uint32_t i = 0; i < kSamples; ++i) {
        const auto u = Sampler(1, i).next<4>();
        const BsdfSample drawn = bsdf.sample(out, u[2], {u[0], u[1]});
        sum += drawn.weight.g * square(drawn.eta);
    }
    return sum / kSamples;
}

float relative_difference(float a, float b) { return std::abs(a - b) / (std::max(a, b) + 1e-4F); }

}  // namespace

TEST_CASE("every BSDF samples with the density that it states", "[statistical]") {
    for (const Case& bsdf : all_cases()) {
        for (const Vec3& out : kViews) {
            INFO(bsdf.name << " at cosine " << out.z);
            // One with only specular lobes has no density to test.
            if (bsdf.evaluate(out, mirror(out)).pdf > 0) CHECK(p_value(bsdf, out) > test::kLeastPValue);
        }
    }
}

TEST_CASE("the chi-square test catches a density that is slightly wrong", "[statistical]") {
    Case wrong("wrong", ConductorBsdf{rough(0.3F), {Vec3(1), Vec3(3)}}, 0);
    wrong.evaluate = Case("other", ConductorBsdf{rough(0.32F), {Vec3(1), Vec3(3)}}, 0).evaluate;
    CHECK(p_value(wrong, kViews[0]) < test::kLeastPValue);
}

TEST_CASE("every BSDF is reciprocal, and weighs its samples as it evaluates them") {
    test::Random random;
    for (const Case& bsdf : all_cases()) {
        float asymmetry = 0;
        float inconsistency = 0;
        for (int i = 0; i < 2000; ++i) {
            const Vec3 out = sample_cosine(random.pair());
            const BsdfSample drawn = bsdf.sample(out, random(), random.pair());
            if (drawn.pdf == 0 || drawn.pdf == kSpecular) continue;
            const BsdfValue forward = bsdf.evaluate(out, drawn.in);
            inconsistency = std::max(inconsistency, relative_difference(drawn.weight.g, forward.value.g / forward.pdf));
            if (drawn.in.z <= 0) continue;
            asymmetry = std::max(asymmetry, relative_difference(forward.value.g / drawn.in.z,
                                                                bsdf.evaluate(drawn.in, out).value.g / out.z));
        }
        INFO(bsdf.name);
        // A normal map tilts the cosine as well as the lobe, which no BSDF can make reciprocal.
        if (!bsdf.name.contains("normal map")) CHECK(asymmetry < 2e-3F);
        CHECK(inconsistency < 1e-4F);
    }
}

TEST_CASE("refraction is reciprocal up to the squared ratio of the indices") {
    const Vec3 outside = direction_at(0.7F, 0.1F);
    const Vec3 inside = direction_at(-0.85F, 0.58F);
    const float entering = DielectricBsdf{rough(0.3F), 1.5F}.evaluate(outside, inside).value.g / -inside.z;
    const float leaving =
        DielectricBsdf{rough(0.3F), 1 / 1.5F}.evaluate(flip_side(inside), flip_side(outside)).value.g / outside.z;
    CHECK(entering > 0.1F);
    CHECK(relative_difference(entering * square(1.5F), leaving) < 1e-4F);
}

TEST_CASE("in a white furnace no BSDF gains light, and each keeps what it should", "[statistical]") {
    for (const Case& bsdf : all_cases()) {
        for (const Vec3& out : kViews) {
            INFO(bsdf.name << " at cosine " << out.z);
            const double kept = albedo(bsdf, out);
            CHECK(kept < 1.005);
            CHECK(kept > bsdf.least_albedo);
        }
    }
}

TEST_CASE("a smooth coat over a diffuse base has the albedo of the classical series") {
    // The mean reflectance of glass for diffuse light is 0.0918 from outside and 0.5963 from inside.
    const CoatTable table = tabulate_coat({.max_depth = 100});
    const float expected = (1 - 0.0918F) * 0.5F * (1 - 0.5963F) / (1 - 0.5F * 0.5963F);
    CHECK(relative_difference(table.diffuse_albedo(Vec3(0.5F)).g, expected) < 0.005F);
}

TEST_CASE("a conductor without extinction reflects as a dielectric") {
    for (const float cosine : {0.05F, 0.5F, 1.0F}) {
        CHECK(relative_difference(fresnel_conductor(cosine, 1.5F, 0), fresnel_dielectric(cosine, 1.5F)) < 1e-4F);
    }
    CHECK(relative_difference(ComplexIor::from_reflectance(Vec3(0.6F)).reflectance(1).r, 0.6F) < 1e-5F);
}

TEST_CASE("the phase function is sampled with its own density", "[statistical]") {
    const Vec3 travel = direction_at(0.3F, 0.2F);
    for (const float asymmetry : {-0.4F, 0.0F, 0.7F}) {
        CHECK(test::chi_square_p_value(
                  [&](test::Random& random) { return sample_phase(travel, asymmetry, random.pair()); },
                  [&](const Vec3& v) { return phase_density(dot(travel, v), asymmetry); }) > test::kLeastPValue);
    }
}

TEST_CASE("every pair of the sampler's dimensions has one sample in each cell of a grid") {
    std::array<std::array<int, 256>, 8> counts{};
    for (std::uint32_t index = 256; index < 512; ++index) {
        Sampler sampler(7, index);
        for (std::size_t draw = 0; draw < 2; ++draw) {
            const auto u = sampler.next<8>();
            for (std::size_t pair = 0; pair < 4; ++pair) {
                ++counts[4 * draw + pair][static_cast<std::size_t>(u[2 * pair] * 16) * 16 +
                                          static_cast<std::size_t>(u[2 * pair + 1] * 16)];
            }
        }
    }
    for (const auto& cells : counts) CHECK(std::ranges::count(cells, 1) == 256);
}
