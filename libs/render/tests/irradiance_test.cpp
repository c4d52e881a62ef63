// The louvres against their exact picture. The oracle is in float64 and shares nothing with the renderer: it cuts each
// slat's shadow out of the light, and integrates what is left by Lambert's formula.

#include <numbers>

#include <catch2/catch_test_macros.hpp>

#include "rendering.h"
#include "scenes.h"

using namespace ludus;

namespace {

using Polygon = std::vector<DVec3>;

std::vector<Polygon> triangles_of(const Bundle& bundle, std::string_view name) {
    std::vector<Polygon> triangles;
    const SceneTables& tables = bundle.tables();
    for (const Placement& placement : tables.placements) {
        const Object& object = tables.objects[placement.object];
        if (tables.text(object.name) != name) continue;
        const MeshView mesh = bundle.mesh(tables.parts[object.first_part].mesh);
        for (const Triangle& corners : mesh.triangles) {
            triangles.emplace_back();
            for (int i = 0; i < 3; ++i)
                triangles.back().push_back(transform_point(placement.to_world, mesh.positions[corners[i]]));
        }
    }
    return triangles;
}

/// The part on the side of a plane that its normal points to.
Polygon clip(const Polygon& polygon, const DVec3& on_plane, const DVec3& normal) {
    Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const DVec3& from = polygon[i];
        const DVec3& to = polygon[(i + 1) % polygon.size()];
        const double a = dot(from - on_plane, normal);
        const double b = dot(to - on_plane, normal);
        if (a > 0) kept.push_back(from);
        if ((a > 0) != (b > 0)) kept.push_back(from + (to - from) * (a / (a - b)));
    }
    return kept;
}

/// A triangle's shadow lies behind it and within the three planes through its edges and the point.
std::vector<Polygon> outside_shadow(const std::vector<Polygon>& pieces, const Polygon& occluder, const DVec3& point) {
    const DVec3 normal = cross(occluder[1] - occluder[0], occluder[2] - occluder[0]);
    const double side = dot(normal, occluder[0] - point) > 0 ? 1 : -1;
    std::vector<Polygon> lit;
    for (const Polygon& piece : pieces) {
        std::vector<Polygon> cut_off;
        Polygon shadowed = piece;
        for (std::size_t i = 0; i < 4; ++i) {
            const DVec3 inward = side * (i == 3 ? normal : cross(occluder[i] - point, occluder[(i + 1) % 3] - point));
            if (Polygon rest = clip(shadowed, occluder[i % 3], -inward); rest.size() >= 3) cut_off.push_back(rest);
            shadowed = clip(shadowed, occluder[i % 3], inward);
        }
        if (shadowed.size() < 3) cut_off = {piece};
        lit.insert(lit.end(), cut_off.begin(), cut_off.end());
    }
    return lit;
}

/// For a point that faces +z, from polygons of unit radiance.
double irradiance(std::vector<Polygon> light, const std::vector<Polygon>& occluders, const DVec3& point) {
    for (const Polygon& occluder : occluders) light = outside_shadow(light, occluder, point);
    double total = 0;
    for (const Polygon& piece : light) {
        double sum = 0;
        for (std::size_t i = 0; i < piece.size(); ++i) {
            const DVec3 a = piece[i] - point;
            const DVec3 b = piece[(i + 1) % piece.size()] - point;
            const double sine = length(cross(a, b));
            if (sine > 0) sum += std::atan2(sine, dot(a, b)) * cross(a, b).z / sine;
        }
        total += std::abs(sum) / 2;
    }
    return total;
}

constexpr int kWidth = 32;
constexpr int kHeight = 24;
constexpr double kPixel = 0.1;

/// The red channel of the wall around (0, −0.2).
std::vector<double> exact_picture(const Bundle& bundle) {
    constexpr int kSteps = 8;
    const std::vector<Polygon> light = triangles_of(bundle, "Light");
    const std::vector<Polygon> slats = triangles_of(bundle, "Slats");
    const double scale = bundle.tables().materials[0].base_color.factor.r / std::numbers::pi *
                         bundle.tables().materials[1].emission.factor.r;
    std::vector<double> pixels(std::size_t{kWidth} * kHeight);
    for (int y = 0; y < kHeight * kSteps; ++y) {
        for (int x = 0; x < kWidth * kSteps; ++x) {
            const DVec3 point(((x + 0.5) / kSteps - kWidth / 2.0) * kPixel,
                              (kHeight / 2.0 - (y + 0.5) / kSteps) * kPixel - 0.2, -1);
            pixels[y / kSteps * kWidth + x / kSteps] += scale * irradiance(light, slats, point) / (kSteps * kSteps);
        }
    }
    return pixels;
}

}  // namespace

TEST_CASE("the louvres' direct light is the exact irradiance, by every estimator", "[statistical]") {
    using transport::Estimator;
    for (const char* name : {"light_occlusion/louvre-near-emitter", "light_occlusion/louvre-at-wall"}) {
        const Bundle bundle = test::cook_file(test::scene_path(name));
        const std::vector<double> exact = exact_picture(bundle);
        RenderSettings settings = test::small(kWidth, kHeight, 1024);
        settings.max_depth = 1;
        settings.camera = {.eye = {0, -0.2, -0.999},
                           .target = {0, -0.2, -1},
                           .projection = Projection::Orthographic,
                           .orthographic_height = static_cast<float>(kHeight * kPixel)};
        for (const Estimator estimator :
             {Estimator::Bsdf, Estimator::Light, Estimator::Mis, Estimator::Projected, Estimator::Resampled}) {
            settings.estimator = estimator;
            const Picture picture = test::render(bundle, settings);
            double total = 0;
            double squares = 0;
            double errors = 0;
            for (std::size_t i = 0; i < exact.size(); ++i) {
                total += exact[i];
                squares += exact[i] * exact[i];
                errors += std::pow(test::pixels_of(picture)[i].r - exact[i], 2);
            }
            INFO(name << ", estimator " << static_cast<int>(estimator));
            const bool by_chance = estimator == Estimator::Bsdf;
            CHECK(std::abs(test::mean_of(picture).r * kWidth * kHeight / total - 1) < (by_chance ? 0.01 : 0.002));
            CHECK(std::sqrt(errors / squares) < (by_chance ? 0.12 : 0.03));
        }
    }
}
