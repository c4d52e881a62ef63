#pragma once

// The test scenes that are too large to keep as files, as plain data that any format can be written from.

#include <array>
#include <string>
#include <vector>

#include "ludus/core/math.h"

namespace ludus::test {

/// Counterclockwise from the front.
using Quad = std::array<DVec3, 4>;

struct Finish {
    bool lambertian = true;  ///< Otherwise the metallic-roughness model.
    double metallic = 0;
    double roughness = 1;
};

/// An object with a material of its own, of the same name.
struct QuadObject {
    std::string name;
    std::vector<Quad> quads;
    DVec3 color{0};
    Finish finish;
    DVec3 radiance{0};

    [[nodiscard]] bool emits() const { return radiance != DVec3(0); }
};

/// Its camera is upright.
struct QuadScene {
    std::string name;
    DVec3 eye{0};
    DVec3 target{0};
    double vertical_fov_degrees = 0;
    std::vector<QuadObject> objects;
};

/// The Cornell room under 40 × 40 small emitters, in four levels and three tints.
[[nodiscard]] QuadScene emitter_field(const Finish& walls);

/// A floor and a ceiling of 160 × 160 quads each, and one light.
[[nodiscard]] QuadScene large_line_grid();

}  // namespace ludus::test
