// Scenes whose pictures are known in closed form.

#include <numbers>

#include <catch2/catch_test_macros.hpp>
#include <fmt/format.h>

#include "rendering.h"
#include "scenes.h"

using namespace ludus;
using transport::Estimator;

namespace {

constexpr double kPi = std::numbers::pi;

/// Looks at the origin from +z, through so narrow an angle that the picture is of one point.
std::string narrow_view(const std::string& world) {
    return "LookAt 0 0 5  0 0 0  0 1 0\nCamera \"perspective\" \"float fov\" 0.1\nIntegrator "
           "\"volpath\"\nWorldBegin\n" +
           world;
}

constexpr const char* kWall =
    R"(Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [-9 -9 0  9 -9 0  9 9 0  -9 9 0] )";
constexpr const char* kWhiteSky = "LightSource \"infinite\" \"rgb L\" [1 1 1]\n";

double brightness(const std::string& scene, std::uint32_t depth = 64, std::uint32_t samples = 1024) {
    RenderSettings settings = test::small(8, 8, samples);
    settings.max_depth = depth;
    return test::mean_of(test::render(test::cook_text(scene), settings)).g;
}

bool is_near(double value, double expected, double tolerance) {
    UNSCOPED_INFO(value << " should be " << expected);
    return std::abs(value - expected) <= tolerance * expected;
}

}  // namespace

TEST_CASE("each kind of light gives a grey wall the irradiance of its formula") {
    const auto irradiance = [](const std::string& light) {
        return brightness(narrow_view("AttributeBegin " + light + " AttributeEnd " + kWall), 1) * kPi / 0.5;
    };
    CHECK(is_near(irradiance(R"(LightSource "point" "point3 from" [3 0 4] "rgb I" [50 50 50])"), 50 * 0.8 / 25, 1e-3));
    CHECK(is_near(irradiance(R"(LightSource "spot" "point3 from" [3 0 4] "point3 to" [0 0 0] "rgb I" [50 50 50])"),
                  50 * 0.8 / 25, 1e-3));
    CHECK(is_near(irradiance(R"(LightSource "distant" "point3 from" [3 0 4] "point3 to" [0 0 0] "rgb L" [2 2 2])"),
                  2 * 0.8, 1e-3));
    CHECK(is_near(irradiance(kWhiteSky), kPi, 1e-3));
    CHECK(is_near(irradiance(R"(AreaLightSource "diffuse" "rgb L" [7 7 7] Translate 3 0 4 Shape "sphere")"),
                  7 * kPi * 0.8 / 25, 2e-3));
    CHECK(is_near(
        irradiance(
            R"(AreaLightSource "diffuse" "rgb L" [7 7 7] ReverseOrientation Shape "disk" "float radius" 6 "float height" 8)"),
        7 * kPi * 36 / 100, 2e-3));
}

TEST_CASE("lights of different kinds add up, wherever the sun is and however the wall shines", "[statistical]") {
    const std::array<std::string, 4> lights{
        R"(LightSource "distant" "point3 from" [0.2 0 4] "point3 to" [0 0 0] "rgb L" [0.5 0.5 0.5] )",
        R"(LightSource "distant" "point3 from" [3 0 -4] "point3 to" [0 0 0] "rgb L" [9 9 9] )",
        R"(AttributeBegin AreaLightSource "diffuse" "rgb L" [40 40 40] Translate 1 0 6 Shape "sphere" "float radius" 0.5 AttributeEnd )",
        R"(AttributeBegin AreaLightSource "diffuse" "rgb L" [40 40 40] Translate 0 5 3 Shape "sphere" AttributeEnd )"};
    for (const std::string material : {R"(Material "diffuse" )", R"(Material "conductor" "float roughness" 0.02 )"}) {
        double sum = 0;
        std::string all;
        for (const std::string& light : lights) {
            sum += brightness(narrow_view(light + material + kWall), 1);
            all += light;
        }
        CHECK(is_near(brightness(narrow_view(all + material + kWall), 1), sum, 5e-3));
    }
}

TEST_CASE("a hidden sun in a coat's highlight does not starve a lamp of its samples") {
    const std::string room = R"(LightSource "point" "point3 from" [3 0 4] "rgb I" [50 50 50]
        Material "coateddiffuse" "float roughness" 0.003 "bool remaproughness" false )" +
                             std::string(kWall) + " Translate 0 0 8 " + kWall;
    const std::string sun = R"(LightSource "distant" "point3 from" [0 0 1] "point3 to" [0 0 0] "rgb L" [2 2 2] )";
    CHECK(is_near(brightness(narrow_view(sun + room), 1, 256), brightness(narrow_view(room), 1, 256), 0.01));
}

TEST_CASE("a shade that all but touches a glowing sphere still casts its shadow") {
    const std::string lamp =
        R"(AttributeBegin AreaLightSource "diffuse" "rgb L" [7 7 7] Translate 3 0 4 Shape "sphere" AttributeEnd )";
    const std::string shade = R"(AttributeBegin Translate 3 0 2.99 Shape "disk" "float radius" 2.5 AttributeEnd )";
    CHECK(brightness(narrow_view(lamp + shade + kWall), 1, 64) == 0);
}

TEST_CASE("inside a glowing sphere, each bounce adds one term of the geometric series", "[statistical]") {
    const std::string scene =
        narrow_view(R"(AreaLightSource "diffuse" "rgb L" [1 1 1] ReverseOrientation Shape "sphere" "float radius" 9)");
    CHECK(is_near(brightness(scene, 0), 1, 1e-5));
    CHECK(is_near(brightness(scene, 2), 1.75, 3e-3));
    CHECK(is_near(brightness(scene, 64), 2, 5e-3));
}

TEST_CASE("what absorbs nothing vanishes under a white sky") {
    const std::string fog =
        R"(MakeNamedMedium "fog" "string type" "homogeneous" "rgb sigma_a" [0 0 0] "rgb sigma_s" [1 2 3] "float g" 0.4
                               MediumInterface "fog" "" )";
    for (const std::string& material :
         {std::string(R"(Material "diffuse" "rgb reflectance" [1 1 1])"), std::string(R"(Material "dielectric")"),
          std::string(R"(Material "thindielectric")"), fog + R"(Material "interface")"}) {
        INFO(material);
        CHECK(is_near(brightness(narrow_view(kWhiteSky + material + R"( Translate 0.7 0 0 Shape "sphere")"), 500), 1,
                      0.01));
    }
}

TEST_CASE("ink dims what is seen and what is lit through it by Beer's law") {
    const std::string ink =
        R"(AttributeBegin MakeNamedMedium "ink" "string type" "homogeneous" "rgb sigma_a" [0.4 0.4 0.4] "rgb sigma_s" [0 0 0]
                               MediumInterface "ink" "" Material "interface" Translate 0 0 2 Shape "sphere" AttributeEnd )";
    CHECK(is_near(brightness(narrow_view(kWhiteSky + ink)), std::exp(-0.8), 2e-3));
    const std::string lamp = R"(LightSource "point" "point3 from" [0 0 4] "rgb I" [16 16 16] )";
    CHECK(is_near(brightness(narrow_view(lamp + ink + kWall)), 0.5 / kPi * std::exp(-1.6), 2e-3));
}

TEST_CASE("a cut-out stops its share of the rays") {
    const std::string veil = fmt::format(R"(Material "diffuse" "rgb reflectance" [0 0 0] {} "float alpha" 0.3)", kWall);
    CHECK(is_near(brightness(narrow_view(kWhiteSky + veil)), 0.7, 0.01));
}

TEST_CASE("an unlit glTF material shows its colour, and the camera sees through its back unless it is double-sided") {
    const auto seen = [](const std::string& extra, int camera_z) {
        const std::string material =
            R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 0.125, 0, 0.4]}, "extensions": {"KHR_materials_unlit": {}})" +
            extra + "}";
        RenderSettings settings = test::small(4, 4, 4);
        settings.sky = NeutralSky::Off;
        return test::mean_of(test::render(test::cook_text(test::gltf_triangle(material, camera_z)), settings)).g;
    };
    CHECK(seen("", 5) == 0.125);
    CHECK(seen("", -5) == 0);
    CHECK(seen(R"(, "doubleSided": true)", -5) == 0.125);
    CHECK(seen(R"(, "alphaMode": "MASK")", 5) == 0);
    CHECK(seen(R"(, "alphaMode": "MASK", "alphaCutoff": 0.3)", 5) == 0.125);
}

TEST_CASE("no surface shadows itself, at any scale or distance from the origin", "[statistical]") {
    // A tilted grey plane under a white sky has exactly half the sky's radiance, unless a ray meets the plane again.
    for (const auto& [scale, offset] : {std::pair{1.0, 0.0}, {1e-6, 0.0}, {1e6, 0.0}, {1.0, 20.0}, {1.0, 6e6}}) {
        const std::string scene = fmt::format(
            R"(LookAt {1} {1} {2}  {1} {1} {1}  0 1 0 Camera "perspective" "float fov" 20 WorldBegin {3}
               Translate {1} {1} {1} Scale {0} {0} {0} Rotate 61 0.9 0.3 0.4 {4})",
            scale, offset, offset + 5 * scale, kWhiteSky, kWall);
        INFO("scale " << scale << ", offset " << offset);
        CHECK(is_near(brightness(scene, 1, 4096), 0.5, 1e-6));
    }
}

TEST_CASE("all estimators agree within their standard errors", "[statistical]") {
    for (const char* name :
         {"cornell_box/cornell-box-glossy", "many_lights/many-emitter-room", "light_occlusion/occluded-penumbra"}) {
        const Bundle bundle = test::cook_file(test::scene_path(name));
        RenderSettings settings = test::small(24, 16, 1024);
        settings.layers = true;
        settings.max_depth = 3;
        const Picture reference = test::render(bundle, settings);
        for (const Estimator estimator :
             {Estimator::Bsdf, Estimator::Light, Estimator::Projected, Estimator::Resampled}) {
            settings.estimator = estimator;
            ++settings.seed;
            INFO(name << ", estimator " << static_cast<int>(estimator));
            CHECK(test::largest_deviation(reference, test::render(bundle, settings)) < 4.5);
        }
    }
}

TEST_CASE("the layers hold the first surface's albedo, normal and depth") {
    RenderSettings settings = test::small(2, 2, 16);
    settings.layers = true;
    const Picture picture = test::render(test::cook_text(narrow_view(std::string(kWhiteSky) + kWall)), settings);
    CHECK(test::pixels_of(picture, Layer::Albedo)[0] == Vec3(0.5F));
    CHECK(test::pixels_of(picture, Layer::Normal)[0] == Vec3(0, 0, 1));
    CHECK(is_near(picture.layers.at(Layer::Depth).view().samples<float>()[0], 5, 1e-6));
    CHECK(test::pixels_of(picture, Layer::Variance)[0] == Vec3(0));
}
