#include "course.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

namespace ludus::bench::navigation_suite {
namespace {

constexpr double kStep = 0.35;
constexpr double kHeight = 1.8;
constexpr double kNearEdge = 0.3;
constexpr double kSlab = 0.2;
constexpr double kWallHeight = 2.5;

Course::Floor slab(double x0, double x1, double z0, double z1, double y) {
    return {{{x0, y - kSlab, z0}, {x1, y, z1}}};
}

Course::Floor ramp(double x0, double x1, double z0, double z1, double left, double right) {
    return {slab(x0, x1, z0, z1, left).box, left, right};
}

DBounds wall(double x0, double x1, double z0, double z1, double y = 0, double height = kWallHeight) {
    return {{x0, y, z0}, {x1, y + height, z1}};
}

void append_box(std::string& text, const Course::Floor& box) {
    for (unsigned i = 0; i < 8; ++i) {
        const DVec3 corner = box.box.corner(i);
        text += fmt::format("v {} {} {}\n", corner.x, corner.y + (i % 2 == 1 ? box.right - box.left : 0), corner.z);
    }
    text += "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n";
}

}  // namespace

double Route::shortest(double radius) const {
    std::vector<DVec2> points{{from.x, from.z}};
    points.insert(points.end(), corners.begin(), corners.end());
    points.emplace_back(to.x, to.z);
    double total = 0;
    double heading = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const DVec2 leg = points[i] - points[i - 1];
        const double widening = (i + 1 < points.size() ? radius : 0) - (i > 1 ? radius : 0);
        const double tangent = std::atan2(leg.y, leg.x) - side * std::asin(widening / length(leg));
        total += std::sqrt(dot(leg, leg) - widening * widening);
        if (i > 1) total += radius * std::abs(std::remainder(tangent - heading, 2 * std::numbers::pi));
        heading = tangent;
    }
    return total;
}

Course::Course() {
    add_hurdles();
    add_hall();
    add_tower();
}

/// The strips lie side by side, from z = 14 to 22, and are crossed along x. None is in step with the voxels.
void Course::add_hurdles() {
    double x = 0;
    double z = 0;
    const auto strip = [&](std::string name, bool is_passable, double rise = 0) {
        const auto [column, row] = std::div(static_cast<int>(hurdles.size()), 2);
        x = 9.013 * column + 4;
        z = 14 + 4.317 * row;
        floors.push_back(slab(x - 4, x, z, z + 3.5, 0));
        floors.push_back(slab(x, x + 4, z, z + 3.5, rise));
        hurdles.emplace_back(std::move(name), DVec3(x - 3.2, 0, z + 0.7), DVec3(x + 3.2, rise, z + 0.7), is_passable);
    };
    for (const double width : {0.55, 0.9}) {
        strip(fmt::format("a door {} m wide", width), width > 0.6);
        walls.push_back(wall(x - 0.1, x + 0.1, z, z + 2));
        walls.push_back(wall(x - 0.1, x + 0.1, z + 2 + width, z + 3.5));
    }
    for (const double headroom : {1.75, 1.9}) {
        strip(fmt::format("a beam at {} m", headroom), headroom > kHeight);
        walls.push_back(wall(x - 0.2, x + 0.2, z, z + 3.5, headroom, 0.3));
    }
    for (const double step : {0.4, 0.3}) strip(fmt::format("a step of {} m", step), step < kStep, step);
    for (const double degrees : {50, 40}) {
        constexpr double kRise = 1.2;
        strip(fmt::format("a slope of {}°", degrees), degrees < 45, kRise);
        floors.push_back(ramp(x - kRise / std::tan(glm::radians(degrees)), x, z, z + 3.5, 0, kRise));
    }
}

void Course::add_hall() {
    floors.push_back(slab(0, 20, 0, 12, 0));
    for (const auto& [z0, z1] : {std::pair{0.0, 2.0}, {3.2, 9.0}, {10.2, 12.0}})
        walls.push_back(wall(9.9, 10.1, z0, z1));
    doors = {wall(9.9, 10.1, 2, 3.2), wall(9.9, 10.1, 9, 10.2)};
    crossings = {{"through the near door", {2, 0, 5}, {18, 0, 5}, {{9.9, 3.2}, {10.1, 3.2}}},
                 {"through the far door", {2, 0, 5}, {18, 0, 5}, {{9.9, 9}, {10.1, 9}}, -1}};
}

/// Stairs lead along one side to the first level, and a ramp back along the other to the second. Each has a rail.
void Course::add_tower() {
    floors.push_back(slab(24, 36, 0, 8, 0));
    for (int i = 0; i < 20; ++i) floors.push_back(slab(27 + 0.3 * i, 27.3 + 0.3 * i, 0, 2, 0.15 * (i + 1)));
    walls.push_back(wall(27, 33, 2, 2.2, 0, 4.2));
    floors.insert(floors.end(), {slab(33, 36, 0, 8, 3), slab(24, 33, 2, 6, 3), ramp(27, 33, 6, 8, 6, 3)});
    walls.push_back(wall(27, 33, 5.8, 6, 3, 4.2));
    floors.insert(floors.end(), {slab(24, 27, 0, 8, 6), slab(27, 36, 0, 6, 6)});
    climbs = {{"up the stairs", {30, 0, 4}, {30, 3, 4}, {{27, 2.2}, {27, 2}, {33, 2}, {33, 2.2}}},
              {"up the stairs and the ramp",
               {30, 0, 4},
               {30, 6, 4},
               {{27, 2.2}, {27, 2}, {33, 2}, {33, 6}, {27, 6}, {27, 5.8}}}};
}

std::string Course::as_obj() const {
    std::string text = "o floors\n";
    for (const Floor& floor : floors) append_box(text, floor);
    text += "o walls\n";
    for (const DBounds& box : walls) append_box(text, {box});
    return text;
}

double Course::clearance(const DVec3& point, std::span<const DBounds> boxes) {
    double least = kFar;
    for (const DBounds& box : boxes) {
        if (box.upper.y < point.y + kStep || box.lower.y > point.y + kHeight) continue;
        const DVec3 offset = point - clamp(point, box.lower, box.upper);
        least = std::min(least, std::hypot(offset.x, offset.z));
    }
    return least;
}

Course::Footing Course::footing(const DVec3& point) const {
    Footing found;
    double lowest = kFar;
    double highest = -kFar;
    for (const auto& [box, left, right] : floors) {
        DVec3 top = clamp(point, box.lower, box.upper);
        top.y = std::lerp(left, right, (top.x - box.lower.x) / box.size().x);
        if (std::abs(point.y - top.y) >= 2 * kStep) continue;
        const double aside = std::hypot(point.x - top.x, point.z - top.z);
        found.in_space = std::min(found.in_space, distance(point, top));
        if (aside < 1e-9) found.upright = std::min(found.upright, std::abs(point.y - top.y));
        if (aside > kNearEdge) continue;
        lowest = std::min(lowest, top.y);
        highest = std::max(highest, top.y);
    }
    found.is_at_edge = highest > lowest;
    return found;
}

}  // namespace ludus::bench::navigation_suite
