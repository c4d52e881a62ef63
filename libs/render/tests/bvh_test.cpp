// The GPU's tree and traversal, built for the host and held against Embree.

#include <random>

#include <catch2/catch_test_macros.hpp>

#include "bvh/traversal.h"
#include "bvh/tree.h"
#include "cpu/embree_scene.h"
#include "ludus/transport/warp.h"
#include "rendering.h"
#include "scenes.h"

using namespace ludus;
using namespace ludus::transport;

namespace {

constexpr int kRays = 100'000;

struct Agreement {
    int hits = 0;
    int differences = 0;
};

Ray random_ray(std::mt19937& engine, const DBounds& bounds) {
    const auto random = [&] { return to_unit_float(static_cast<std::uint32_t>(engine())); };
    Ray ray{Vec3(bounds.lower) + Vec3(bounds.size()) * Vec3{random(), random(), random()}};
    ray.direction = direction_at(2 * random() - 1, random());
    // Rays along the axes divide by zero in a careless slab test.
    if (engine() % 8 == 0) ray.direction = Vec3(Mat3(engine() % 2 == 0 ? 1 : -1)[static_cast<int>(engine() % 3)]);
    if (engine() % 2 == 0) ray.length = random() * static_cast<float>(length(bounds.size()));
    ray.noise = static_cast<std::uint32_t>(engine()) >> 1U;
    return ray;
}

template <bvh::Needs kNeeds>
Agreement compare(const PreparedScene& scene, bool split_triangles, double paths_per_triangle = 1) {
    const EmbreeScene embree(scene, paths_per_triangle);
    const bvh::Tree tree = bvh::build_tree(scene, split_triangles);
    const bvh::TreeView view = tree.view();
    const bvh::Tracer<kNeeds> ours{scene.view(), view};
    std::mt19937 engine(11);
    Agreement agreement;
    for (int i = 0; i < kRays; ++i) {
        const Ray ray = random_ray(engine, scene.bundle().tables().info.bounds);
        const Hit expected = embree.intersect(ray);
        const Hit hit = ours.intersect(ray);
        const auto point = [&](const Hit& at) {
            return TriangleReader(scene.view(), at.where).placed().point(at.barycentric);
        };
        bool same = hit.found() == expected.found() && ours.occluded(ray) == expected.found();
        if (same && hit.found())
            same = std::abs(hit.distance - expected.distance) < 1e-3F && distance(point(hit), point(expected)) < 1e-3F;
        agreement.hits += expected.found() ? 1 : 0;
        agreement.differences += same ? 0 : 1;
    }
    return agreement;
}

}  // namespace

TEST_CASE("the wide tree finds what Embree finds") {
    for (const char* name :
         {"cornell_box/cornell-box", "many_lights/emitter-field-diffuse", "line_sampling/large-line-grid"}) {
        const PreparedScene scene(test::cook_file(test::scene_path(name)), Estimator::Mis, false);
        for (const bool split_triangles : {false, true}) {
            INFO(name << (split_triangles ? ", split" : ""));
            const Agreement agreement = compare<bvh::Needs::Triangles>(scene, split_triangles);
            CHECK(agreement.hits > kRays / 4);
            // A ray within rounding of an edge may fall on either side of it.
            CHECK(agreement.differences <= 2);
        }
    }
}

TEST_CASE("the wide tree follows rays into copies and through cut-outs as Embree does") {
    const PreparedScene scene(test::cook_text(test::instanced_scene()), Estimator::Mis, false);
    REQUIRE(scene.layout().copies.size() == 400);
    for (const bool split_triangles : {false, true}) {
        const Agreement agreement = compare<bvh::Needs::Everything>(scene, split_triangles);
        CHECK(agreement.hits > kRays / 4);
        CHECK(agreement.differences <= 5);
    }
}

TEST_CASE("Embree's quickest and best trees tell the copies of two objects from what is flattened") {
    std::string text =
        test::instanced_scene() + R"(ObjectBegin "ball" Shape "sphere" "float radius" 0.2 "float zmax" 0.15 ObjectEnd)";
    for (int i = 0; i < 400; ++i)
        text += R"( Rotate 0.9 0 1 0 AttributeBegin Translate 8 1 0 ObjectInstance "ball" AttributeEnd)";
    const PreparedScene scene(test::cook_text(text), Estimator::Mis, false);
    REQUIRE(scene.layout().prototypes.size() == 2);
    REQUIRE(!scene.layout().flattened.empty());
    for (const double paths_per_triangle : {0.0, 1000.0})
        CHECK(compare<bvh::Needs::Everything>(scene, false, paths_per_triangle).differences <= 5);
}

TEST_CASE("in a packet of mixed rays, only the camera's pass the back of a single-sided triangle") {
    const PreparedScene scene(test::cook_text(test::gltf_triangle("{}", -5)), Estimator::Mis, false);
    const Ray scattered{.origin = {0, 0, -5}};
    const Ray from_camera{.origin = {0, 0, -5}, .noise = Ray::kFromCamera};
    std::array<Hit, 2> hits;
    EmbreeScene(scene, 1).intersect(std::array{&scattered, &from_camera}, hits);
    CHECK(hits[0].distance == 5);
    CHECK(!hits[1].found());
}

TEST_CASE("the wide tree is the same every time") {
    const PreparedScene scene(test::cook_text(test::instanced_scene()), Estimator::Mis, false);
    const bvh::Tree first = bvh::build_tree(scene, true);
    const bvh::Tree second = bvh::build_tree(scene, true);
    CHECK(content_digest(bytes_of(first.nodes)) == content_digest(bytes_of(second.nodes)));
    CHECK(content_digest(bytes_of(first.primitives)) == content_digest(bytes_of(second.primitives)));
}
