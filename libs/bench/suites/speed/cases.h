#pragma once

// Whole programs, ours beside their peers. Each function gives a family of cases that differ only in their input.

#include "ludus/bench/case.h"

namespace ludus::bench::speed_suite {

[[nodiscard]] std::vector<Case> cook_terrain();
[[nodiscard]] std::vector<Case> cook_nodes();
[[nodiscard]] std::vector<Case> cook_textures();
[[nodiscard]] std::vector<Case> cook_tangents();
[[nodiscard]] std::vector<Case> cook_budget();
[[nodiscard]] std::vector<Case> cook_materials();
[[nodiscard]] std::vector<Case> open_bundle();
[[nodiscard]] std::vector<Case> edit_world();
[[nodiscard]] std::vector<Case> first_pixel();
[[nodiscard]] std::vector<Case> equal_error();
[[nodiscard]] std::vector<Case> raster_view();

[[nodiscard]] std::vector<Case> cases();

}  // namespace ludus::bench::speed_suite
