#pragma once

#include <chrono>
#include <functional>

#include <catch2/catch_test_macros.hpp>

#include "ludus/editor/editor.h"
#include "scratch.h"

namespace ludus::test {

/// A red wall that fills the middle of the view, lit head on, and a sphere of a model that Ludus lacks.
inline constexpr std::string_view kWallScene = R"(LookAt 0 0 6  0 0 0  0 1 0
Camera "perspective" "float fov" 40
WorldBegin
LightSource "distant" "point3 from" [0 0 1] "point3 to" [0 0 0] "rgb L" [2 2 2]
MakeNamedMaterial "paint" "string type" "diffuse" "rgb reflectance" [0.8 0.02 0.02]
NamedMaterial "paint"
Shape "trianglemesh" "point3 P" [-1 -1 0  1 -1 0  1 1 0  -1 1 0] "integer indices" [0 1 2 0 2 3]
Material "hair"
Translate 0 -1.6 0
Shape "sphere" "float radius" 0.3
)";

/// Repeats `step` until `done`. The deadline only keeps a failure from hanging.
inline void repeat_until(const std::function<void()>& step, const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    do {
        step();
        if (std::chrono::steady_clock::now() > deadline) FAIL("The editor never got there");
    } while (!done());
}

}  // namespace ludus::test
