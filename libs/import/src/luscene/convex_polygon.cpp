// Normals by Newell's method, from Sutherland, Sproull and Schumacker, "A Characterization of Ten Hidden-Surface
// Algorithms", ACM Computing Surveys 6(1), 1974.

#include "luscene/convex_polygon.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace ludus::luscene {
namespace {

// The format's bound on both a corner's sine against an edge and its distance from the plane, in longest edges.
constexpr double kTolerance = 1e-9;
// Reading a decimal moves a corner by half a unit in the last place. Far from the origin that passes kTolerance.
constexpr double kRounding = 4 * std::numeric_limits<double>::epsilon();

// Twice the area, along the normal. Counting from the first corner keeps the digits of a polygon that is far away.
DVec3 newell_vector(std::span<const DVec3> corners) {
    DVec3 sum(0);
    for (std::size_t i = 2; i < corners.size(); ++i) sum += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    return sum;
}

}  // namespace

std::expected<DVec3, std::string> convex_polygon_normal(std::span<const DVec3> corners) {
    const std::size_t count = corners.size();
    double longest = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double edge = distance(corners[i], corners[(i + 1) % count]);
        if (edge == 0) return std::unexpected(fmt::format("corners {} and {} coincide", i, (i + 1) % count));
        longest = std::max(longest, edge);
    }

    const DVec3 area = newell_vector(corners);
    if (length(area) == 0) return std::unexpected("its corners are in line, or its edges cross");
    const DVec3 normal = area / length(area);

    const double slack = kTolerance * longest + kRounding * length(corners[0]);
    for (const DVec3& corner : corners) {
        const double height = std::abs(dot(corner - corners[0], normal));
        if (height > slack) {
            return std::unexpected(fmt::format("a corner is {:.2g} m off its plane; split it into triangles", height));
        }
    }

    for (std::size_t from = 0; from < count; ++from) {
        const std::size_t to = (from + 1) % count;
        const DVec3 left = normalize(cross(normal, corners[to] - corners[from]));
        for (std::size_t step = 2; step < count; ++step) {
            const std::size_t other = (from + step) % count;
            const DVec3 offset = corners[other] - corners[from];
            if (dot(left, offset) > kTolerance * length(offset)) continue;
            return std::unexpected(
                fmt::format("corner {} is not to the left of the edge from corner {} to {}", other, from, to));
        }
    }
    return normal;
}

}  // namespace ludus::luscene
