// pbrt's syntax, graphics state, shapes and camera.

#include <fmt/format.h>

#include "archives.h"
#include "pbrt_fixture.h"

namespace ludus::test {
namespace {

DVec3 origin_of(const ir::Scene& scene, std::size_t placement = 0) {
    return scene.placements.at(placement).to_world[3];
}

/// The front of a placement's first triangle, with its area as its length.
DVec3 front_of(const ir::Scene& scene, std::size_t placement = 0) {
    const ir::Mesh& mesh = mesh_of(scene, placement);
    const Triangle t = mesh.triangles.at(0);
    const DVec3 front = cross(mesh.positions[t.y] - mesh.positions[t.x], mesh.positions[t.z] - mesh.positions[t.x]);
    return normal_matrix(scene.placements[placement].to_world) * front / 2.0;
}

const std::string kPly =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n0 2 0\n3 0 1 2\n";

TEST_CASE("pbrt: every spelling of a triangle gives the same one") {
    for (
        const std::string& text : std::vector<std::string>{
            R"(Shape"trianglemesh""point3 P"[0 0 0 2 0 0 0 2 0]"integer indices"[0 1 2])",
            "Shape \"trianglemesh\" \"  point\tP \" [0 0 0 # ] \"\n +2. .0 -0#\r0e0 20E-1 1e-60]",
            R"(Shape "trianglemesh" "point3 P" 0 0 0 2 0 0 0 2 0 "integer indices" [0.0 1.0 +2])",
            std::string(
                "\xEF\xBB\xBFOption \"bool wavefront\" true\r\nShape \"trianglemesh\" \"point3 P\" [0 0 0 2 0 0 0 2 "
                "0]\x1A"),
            R"(Attribute "shape" "point3 P" [0 0 0 9 0 0 0 9 0] "point3 P" [0 0 0 2 0 0 0 2 0] "float radius" 2 Shape "trianglemesh" WorldEnd)",
        }) {
        const Fixture file = pbrt_world(text);
        INFO(text << '\n' << file.messages());
        REQUIRE(file.is_clean());
        CHECK(near(front_of(file.scene), {0, 0, 2}));
    }
}

TEST_CASE("pbrt: a fault is refused with its line and cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"\n\r\n\rShpae \"sphere\"", "scene.pbrt:5: error: 'Shpae' is not a pbrt directive"},
        {"Shape \"sphere\" \"float radius\" [\n0,5]", "scene.pbrt:3: error: expected a number or ], found '0,5]'"},
        {R"(Shape "trianglemesh" "point3 P" [0 0)", "the file ends"},
        {R"(Shape "trianglemesh" "point3 P" [0 1.#INF 0])", "not finite"},
        {R"(Shape "trianglemesh" "integer indices" [0 1.5 2])", "a whole number"},
        {"Shape \"sphere\nShape \"disk\"", "closing quote"},
        {R"(Shape "sphere" "radius" 1)", R"(found "radius")"},
        {std::string("Identity\0", 9), "zero byte"},
        {"Translate 1 2 Identity", "expected a finite number, found 'Identity'"},
        {"LookAt 0 0 0  0 1 0  0 1 0", "up vector"},
        {"Transform [1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1]", "by columns"},
        {"Scale 1e300 1 1 Scale 1e300 1 1", "grows beyond"},
        {R"(Include "scene.pbrt")", "includes itself"},
        {R"(ObjectBegin "a")", "no ObjectEnd"},
        {R"(ObjectBegin "a" AttributeEnd)", "does not match"},
        {R"(LightSource "infinite" "string filename" "sky.exr")", "sky.exr"},
        {R"(LightSource "point" "rgb I" [1 1])", R"("I" of LightSource "point" needs 3 numbers)"},
        {R"(Camera "perspective" "float fov" 180)", "between 0 and 180"},
        {R"(MakeNamedMaterial "m" "string type" "mix" "string materials" ["m" "m"])", "a mix of itself"},
        {R"(Texture "t" "float" "scale" "texture tex" "t")" + kPbrtTriangle + R"("texture alpha" "t")", "of itself"},
    };
    for (const auto& [text, message] : cases) {
        const Fixture file = pbrt_world(text);
        INFO(text << '\n' << file.messages());
        CHECK(file.refusal);
        CHECK(file.says(message));
    }
}

TEST_CASE("pbrt: geometry that cannot be read is an error, and the rest goes on") {
    for (const std::string text : {
             R"(Include "gone.pbrt")",
             R"(Include "../outside.pbrt")",
             R"(Shape "plymesh" "string filename" "gone.ply")",
             R"(Shape "plymesh" "string filename" "cut.ply")",
             R"(Shape "trianglemesh" "point3 P" [0 0 0 1 0 0 0 1 0] "integer indices" [0 1 -1])",
             R"(Shape "curve" "point3 P" [0 0 0 1 0 0])",
             R"(Shape "teapot")",
             R"(ObjectInstance "nothing")",
         }) {
        const Fixture file = pbrt_world(text + kPbrtTriangle, {{"cut.ply", kPly.substr(0, kPly.size() - 16)}});
        INFO(text << '\n' << file.messages());
        CHECK(file.log.has(Severity::Error));
        CHECK(file.scene.placements.size() == 1);
    }
}

TEST_CASE("pbrt: arrays that span many windows keep their values and lines") {
    constexpr Index kCount = 300'000;
    std::string points;
    std::string indices;
    for (Index i = 0; i < kCount; ++i) {
        points += fmt::format("{} 0.5 -{}{}\n", i, i % 7, i % 50'000 == 0 ? " # ]" : "");
        indices += fmt::format("{} ", kCount - 1 - i);
    }
    const Fixture file = pbrt_world(
        fmt::format(R"(Shape "trianglemesh" "point3 P" [{}] "integer indices" [{}] "float x" 1)", points, indices));
    const ir::Mesh& mesh = mesh_of(file.scene);
    REQUIRE(mesh.positions.size() == kCount);
    Index right = 0;
    for (Index i = 0; i < kCount; ++i) {
        const bool is_right = mesh.positions[i] == Vec3(i, 0.5, -static_cast<int>(i % 7)) &&
                              mesh.triangles[i / 3][static_cast<int>(i % 3)] == kCount - 1 - i;
        right += is_right ? 1 : 0;
    }
    CHECK(right == kCount);
    CHECK(file.says(R"(scene.pbrt:300002: warning: "x" of Shape "trianglemesh" is left out)"));
}

TEST_CASE("pbrt: transforms and the blocks that scope them") {
    const std::vector<std::pair<std::string, DVec3>> cases{
        {"Rotate 90 0 0 2 Scale 2 2 2 Translate 1 0 0", {0, 2, 0}},
        {"Translate 5 5 5 Transform [1 0 0 0  0 1 0 0  0 0 1 0  1 2 3 1]", {1, 2, 3}},
        {"Translate 5 5 5 ConcatTransform [2 0 0 0  0 2 0 0  0 0 2 0  2 4 6 2]", {6, 7, 8}},
        {"Translate 6378137.001 0 0", {6378137.001, 0, 0}},
        {"AttributeBegin Translate 1 0 0 AttributeEnd TransformBegin Translate 0 1 0 TransformEnd", {0, 0, 0}},
        {R"(Translate 1 0 0 CoordinateSystem "a" Identity CoordSysTransform "a")", {1, 0, 0}},
        {R"(CoordSysTransform "camera" Translate 1 0 0)", {-1, 0, 0}},
        {"TransformTimes 0 1 ActiveTransform EndTime Translate 9 0 0 ActiveTransform All Translate 0 1 0", {0, 1, 0}},
        {R"(Include "parts/move.pbrt.gz")", {0, 0, 4}},
        {R"(Import "parts/move.pbrt.gz")", {0, 0, 0}},
        {R"(Include "parts\nested.pbrt")", {0, 0, 8}},
    };
    for (const auto& [text, origin] : cases) {
        const Fixture file = pbrt_world(
            text + kPbrtTriangle, {{"parts/move.pbrt.gz", gzip("Translate 0 0 4")},
                                   {"parts/nested.pbrt", R"(Include "parts/move.pbrt.gz" Include "move.pbrt.gz")"}});
        INFO(text << '\n' << file.messages());
        CHECK(near(origin_of(file.scene), origin));
        CHECK(file.log.count(code::kAnimationIgnored) == (text.contains("EndTime") ? 1 : 0));
    }
}

TEST_CASE("pbrt: a file beside the one that names it comes before a guess") {
    const Fixture file = pbrt_world(R"(Include "parts/sky.pbrt")",
                                    {{"parts/sky.pbrt", R"(LightSource "infinite" "string filename" "maps/a.png")"},
                                     {"parts/maps/a.png", "right"},
                                     {"a.png", "wrong"}});
    REQUIRE(file.is_clean());
    CHECK(file.scene.images.at(0).name == "parts/maps/a.png");
}

TEST_CASE("pbrt: a joined curve is refused at its own line") {
    CHECK(pbrt_world(R"(Shape "curve" "point3 P" [0 0 0  1 0 0  2 1 0  3 0 0]
        Shape "curve" "point3 P" [0 0 0  1 0 0])")
              .says("scene.pbrt:3: error: the curve needs more"));
}

TEST_CASE("pbrt: settings and media that are left out are named") {
    const Fixture file("a.pbrt", R"(Film "rgb" "integer xresolutoin" 9 "string filename" "a.exr" "float iso" 50
        Sampler "independent" "integer seed" 1 Integrator "ambientocclusion" "float maxdistance" 2
        MakeNamedMedium "fog" "string type" "homogeneous")");
    CHECK(file.scene.info.samples_per_pixel == 4);
    CHECK(file.says(R"(warning: "xresolutoin" of Film "rgb" is left out)"));
    CHECK(file.says(R"(info: "seed" of Sampler "independent" is a setting)"));
    CHECK(file.says(R"(info: Integrator "ambientocclusion" is a setting)"));
    CHECK(file.says("a.pbrt:3: info: a medium is never used"));
    CHECK(file.log.count(code::kStatementIgnored) == 5);
}

TEST_CASE("pbrt: a triangle's front is pbrt's") {
    const std::string down = R"("normal N" [0 0 -1  0 0 -1  0 0 -1])";
    const std::vector<std::pair<std::string, double>> cases{
        {"ReverseOrientation" + kPbrtTriangle, -2},
        {"ReverseOrientation ReverseOrientation" + kPbrtTriangle, 2},
        {"Scale -1 1 1" + kPbrtTriangle, 2},
        {"Scale 1 1 -1" + kPbrtTriangle, -2},
        {kPbrtTriangle + down, -2},
        {"ReverseOrientation" + kPbrtTriangle + down, 2},
        {R"(ObjectBegin "a" Scale -1 1 1)" + kPbrtTriangle + R"(ObjectEnd ObjectInstance "a")", 2},
    };
    for (const auto& [text, z] : cases) {
        const Fixture file = pbrt_world(text);
        INFO(text);
        CHECK(near(front_of(file.scene), {0, 0, z}));
        for (const Vec3& normal : mesh_of(file.scene).normals) CHECK(normal.z * z > 0);
    }
}

TEST_CASE("pbrt: shapes share what they can") {
    const std::string ply = R"( Shape "plymesh" "string filename" "a.ply" )";
    const std::string curve = R"( Shape "curve" "point3 P" [0 0 0  1 0 0  2 1 0  3 0 0] "float width" 0.1 )";
    const std::string spheres = R"( Shape "sphere" "float radius" 2 Translate 3 0 0 Shape "sphere" )";
    struct Case {
        std::string text;
        std::size_t meshes;
        std::size_t placements;
    };
    const std::vector<Case> cases{
        {ply + R"(Material "conductor" Scale 2 2 -2)" + ply, 1, 2},
        {ply + "ReverseOrientation" + ply + ply, 2, 3},
        {spheres + spheres, 1, 4},
        {R"(ObjectBegin "a")" + spheres + R"(ObjectEnd ObjectInstance "a" ObjectInstance "a")", 1, 4},
        {R"(ObjectInstance "a" ObjectBegin "a")" + ply + kPbrtTriangle + R"(ObjectEnd ObjectInstance "a")", 2, 2},
        {R"(ObjectBegin "unused")" + ply + "ObjectEnd" + kPbrtTriangle, 1, 1},
        {R"(Material "conductor")" + curve + R"(Material "conductor")" + curve + "Scale 2 2 2" + curve, 2, 2},
    };
    for (const Case& c : cases) {
        const Fixture file = pbrt_world(c.text, {{"a.ply", kPly}});
        INFO(c.text << '\n' << file.messages());
        CHECK(file.scene.meshes.size() == c.meshes);
        CHECK(file.scene.placements.size() == c.placements);
    }
}

TEST_CASE("pbrt: a quadric is a unit one, sized by its placement") {
    const Fixture file = pbrt_world(R"(Shape "sphere" "float radius" 3
        Shape "cylinder" "float radius" 2 "float zmin" 5 "float zmax" 1
        ReverseOrientation Shape "disk" "float radius" 4 "float height" 7)");
    REQUIRE(file.is_clean());
    CHECK(mesh_of(file.scene, 0).shape.kind == ShapeKind::Sphere);
    CHECK(near(transform_point(file.scene.placements[0].to_world, DVec3(1)), DVec3(3)));
    CHECK(near(transform_point(file.scene.placements[1].to_world, DVec3(1)), {2, 2, 5}));
    CHECK(near(transform_point(file.scene.placements[2].to_world, {1, 1, 0}), {4, 4, 7}));
    CHECK(near(mesh_of(file.scene, 2).shape.normal, {0, 0, -1}));
}

TEST_CASE("pbrt: the world is reflected unless the camera is") {
    const std::string rest = R"(LookAt 1 0 5  1 0 0  0 1 0 Camera "perspective" WorldBegin Translate 3 0 0
        LightSource "point")" +
                             kPbrtTriangle;
    const auto rightwards = [](const ir::Scene& scene) {
        const Camera& camera = scene.cameras.at(0);
        CHECK(near(scene.lights.at(0).position, origin_of(scene)));
        CHECK(near(front_of(scene), {0, 0, 2}));
        CHECK(near(camera.eye - camera.target, {0, 0, 5}));
        return dot(origin_of(scene) - camera.eye, normalize(cross(camera.target - camera.eye, camera.up)));
    };
    const Fixture plain("a.pbrt", rest);
    CHECK(near(rightwards(plain.scene), -2));
    CHECK(plain.log.count(code::kWorldReflected) == 1);
    const Fixture mirrored("a.pbrt", "Scale -1 1 1 " + rest);
    CHECK(near(rightwards(mirrored.scene), 2));
    CHECK(mirrored.log.count(code::kWorldReflected) == 0);
    const Fixture kept("a.pbrt", rest, {.keep_coordinates = true});
    CHECK(near(origin_of(kept.scene), {3, 0, 0}));
}

TEST_CASE("pbrt: cameras and films") {
    const Fixture portrait("a.pbrt", R"(
        MakeNamedMedium "fog" "string type" "homogeneous" MediumInterface "" "fog"
        Camera "perspective" "float fov" 40 "float lensradius" 0.1 "float focaldistance" 7
        Film "rgb" "integer xresolution" 100 "integer yresolution" 200 "float iso" 150
        Sampler "stratified" "integer xsamples" 3 Integrator "volpath" "integer maxdepth" 9)");
    REQUIRE(portrait.is_clean());
    const Camera& camera = portrait.scene.cameras.at(0);
    CHECK(near(camera.vertical_fov_degrees, 72.104777));
    CHECK(near({camera.lens_radius, camera.focus_distance, camera.exposure}, {0.1, 7, 1.5}));
    CHECK(camera.medium == 0);
    const SceneInfo& info = portrait.scene.info;
    CHECK(Vec4(info.film_width, info.film_height, info.samples_per_pixel, info.max_depth) == Vec4(100, 200, 12, 9));

    const Fixture flat("a.pbrt", R"(Scale 0.5 0.5 0.5 Camera "orthographic" "float screenwindow" [0 4 -3 -1]
        Film "rgb" "integer xresolution" 200 "integer yresolution" 100)");
    REQUIRE(flat.is_clean());
    CHECK(flat.scene.cameras.at(0).projection == Projection::Orthographic);
    CHECK(near({flat.scene.cameras[0].shift, flat.scene.cameras[0].orthographic_height}, {2, -2, 4}));
}

}  // namespace
}  // namespace ludus::test
