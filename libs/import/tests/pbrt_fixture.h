#pragma once

#include <catch2/catch_test_macros.hpp>

#include "import_fixture.h"

namespace ludus::test {

/// A camera that mirrors itself, so that the world keeps pbrt's coordinates.
inline const std::string kPbrtHeader = "Scale -1 1 1 Camera \"perspective\" WorldBegin\n";
/// Of area 2, facing +Z.
inline const std::string kPbrtTriangle = R"( Shape "trianglemesh" "point3 P" [0 0 0  2 0 0  0 2 0] )";

/// Imports the inside of a world block.
inline Fixture pbrt_world(const std::string& text, std::vector<FixtureFile> others = {}) {
    others.insert(others.begin(), {"scene.pbrt", kPbrtHeader + text});
    return Fixture(others);
}

inline bool near(double a, double b, double tolerance = 1e-4) { return std::abs(a - b) <= tolerance; }
inline bool near(const DVec3& a, const DVec3& b, double tolerance = 1e-4) { return distance(a, b) <= tolerance; }

inline const Part& part_of(const ir::Scene& scene, std::size_t placement = 0) {
    return scene.parts.at(scene.objects.at(scene.placements.at(placement).object).first_part);
}

inline const ir::Mesh& mesh_of(const ir::Scene& scene, std::size_t placement = 0) {
    return scene.meshes.at(part_of(scene, placement).mesh);
}

inline const Material& material_of(const ir::Scene& scene, std::size_t placement = 0) {
    return scene.materials.at(part_of(scene, placement).material);
}

}  // namespace ludus::test
