// Loop subdivision with the weights of pbrt-v4: Warren's for the interior, and Hoppe's for boundaries and tangents.
// Half-edge 3f + k leaves corner k of triangle f. A refined mesh's twins follow from its parent's by arithmetic, so
// only the cage is ever searched.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ludus/core/parallel.h"
#include "shapes/shapes.h"
#include "shapes/surface.h"

namespace ludus::shapes {
namespace {

constexpr std::size_t kGrain = 16384;

Index next(Index edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
Index previous(Index edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

struct Surface {
    Array<Vec3> positions;
    Array<Triangle> triangles;
    Array<Index> twins;  // kNone on a boundary.

    [[nodiscard]] Index from(Index edge) const { return triangles[edge / 3][static_cast<int>(edge % 3)]; }
    [[nodiscard]] DVec3 point(Index edge) const { return positions[from(edge)]; }
};

// An edge joins two triangles only if exactly two use it, in opposite directions. Any other is a boundary of each.
Array<Index> find_twins(const Surface& surface) {
    std::vector<std::pair<std::uint64_t, Index>> edges(3 * surface.triangles.size());
    for (Index edge = 0; edge < edges.size(); ++edge) {
        const std::uint64_t a = surface.from(edge);
        const std::uint64_t b = surface.from(next(edge));
        edges[edge] = {std::min(a, b) << 32U | std::max(a, b), edge};
    }
    std::ranges::sort(edges);
    Array<Index> twins(edges.size(), kNone);
    for (std::size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
        while (end < edges.size() && edges[end].first == edges[begin].first) ++end;
        const Index one = edges[begin].second;
        const Index other = edges[end - 1].second;
        if (end - begin != 2 || surface.from(one) == surface.from(other)) continue;
        twins[one] = other;
        twins[other] = one;
    }
    return twins;
}

// A vertex's neighbours, counterclockwise and relative to it.
struct Ring {
    std::vector<DVec3> offsets;
    bool is_boundary = false;
    bool is_pinned = false;  // Several sheets meet here, or none does, and it stays where it is.
};

template <class Visit>
void for_each_ring(const Surface& surface, const Visit& visit) {
    Array<Index> first_edges(surface.positions.size(), kNone);
    Array<Index> corner_counts(surface.positions.size(), 0);
    for (Index edge = 0; edge < surface.twins.size(); ++edge) {
        const Index vertex = surface.from(edge);
        ++corner_counts[vertex];
        if (first_edges[vertex] == kNone || surface.twins[edge] == kNone) first_edges[vertex] = edge;
    }
    parallel_ranges(surface.positions.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        Ring ring;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const DVec3 centre = surface.positions[vertex];
            ring.offsets.clear();
            Index last = kNone;
            for (Index edge = first_edges[vertex]; edge != kNone;) {
                ring.offsets.push_back(surface.point(next(edge)) - centre);
                last = previous(edge);
                edge = surface.twins[last] == first_edges[vertex] ? kNone : surface.twins[last];
            }
            ring.is_pinned = last == kNone || ring.offsets.size() != corner_counts[vertex];
            ring.is_boundary = last != kNone && surface.twins[last] == kNone;
            if (ring.is_boundary) ring.offsets.push_back(surface.point(last) - centre);
            visit(vertex, ring);
        }
    });
}

enum class Step : std::uint8_t { Refine, ToLimit };

DVec3 displacement(const Ring& ring, Step step) {
    if (ring.is_pinned) return DVec3(0);
    if (ring.is_boundary) return (ring.offsets.front() + ring.offsets.back()) / (step == Step::Refine ? 8.0 : 5.0);
    const auto valence = static_cast<double>(ring.offsets.size());
    const double beta = ring.offsets.size() == 3 ? 3.0 / 16 : 3 / (8 * valence);
    DVec3 sum(0);
    for (const DVec3& offset : ring.offsets) sum += offset;
    return sum * (step == Step::Refine ? beta : 1 / (valence + 3 / (8 * beta)));
}

Array<Vec3> move_vertices(const Surface& surface, Step step, std::size_t room) {
    Array<Vec3> moved(room);
    for_each_ring(surface, [&](std::size_t vertex, const Ring& ring) {
        moved[vertex] = DVec3(surface.positions[vertex]) + displacement(ring, step);
    });
    return moved;
}

DVec3 edge_point(const Surface& surface, Index edge) {
    const DVec3 ends = surface.point(edge) + surface.point(next(edge));
    const Index twin = surface.twins[edge];
    if (twin == kNone) return ends / 2.0;
    return (3.0 * ends + surface.point(previous(edge)) + surface.point(previous(twin))) / 8.0;
}

// Triangle f becomes 4f + k at each corner k, which starts at that corner, and 4f + 3 in the middle.
Surface refine(const Surface& coarse) {
    Array<Index> midpoints(coarse.twins.size());
    auto vertices = static_cast<Index>(coarse.positions.size());
    for (Index edge = 0; edge < midpoints.size(); ++edge) {
        midpoints[edge] = edge < coarse.twins[edge] ? vertices++ : midpoints[coarse.twins[edge]];
    }
    Surface fine{move_vertices(coarse, Step::Refine, vertices), Array<Triangle>(4 * coarse.triangles.size()),
                 Array<Index>(4 * coarse.twins.size())};
    const auto child = [](Index edge) { return edge + edge / 3; };
    parallel_ranges(midpoints.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (auto edge = static_cast<Index>(begin); edge < end; ++edge) {
            const Index twin = coarse.twins[edge];
            const Index middle = edge / 3 * 4 + 3;
            if (edge < twin) fine.positions[midpoints[edge]] = edge_point(coarse, edge);
            fine.triangles[child(edge)] = {coarse.from(edge), midpoints[edge], midpoints[previous(edge)]};
            fine.triangles[middle][static_cast<int>(edge % 3)] = midpoints[edge];

            const Index first_half = 3 * child(edge);
            const Index second_half = 3 * child(next(edge)) + 2;
            const Index inner = 3 * middle + previous(edge) % 3;
            fine.twins[first_half] = twin == kNone ? kNone : 3 * child(next(twin)) + 2;
            fine.twins[second_half] = twin == kNone ? kNone : 3 * child(twin);
            fine.twins[first_half + 1] = inner;
            fine.twins[inner] = first_half + 1;
        }
    });
    return fine;
}

// The tangent that points from a boundary into the surface.
DVec3 inward_tangent(std::span<const DVec3> ring) {
    if (ring.size() == 2) return ring[0] + ring[1];
    if (ring.size() == 3) return ring[1];
    if (ring.size() == 4) return 2.0 * (ring[1] + ring[2]) - ring[0] - ring[3];
    const double theta = std::numbers::pi / static_cast<double>(ring.size() - 1);
    DVec3 tangent = -std::sin(theta) * (ring.front() + ring.back());
    for (Index k = 1; k + 1 < ring.size(); ++k) tangent += (2 - 2 * std::cos(theta)) * std::sin(k * theta) * ring[k];
    return tangent;
}

// pbrt's normal points to the side from which the cage winds clockwise.
DVec3 limit_normal(const Ring& ring) {
    if (ring.is_boundary) return cross(ring.offsets.back() - ring.offsets.front(), inward_tangent(ring.offsets));
    const double angle = 2 * std::numbers::pi / static_cast<double>(ring.offsets.size());
    const glm::dvec2 turn(std::cos(angle), std::sin(angle));
    glm::dvec2 weights(1, 0);
    DVec3 along(0);
    DVec3 across(0);
    for (const DVec3& offset : ring.offsets) {
        along += weights.x * offset;
        across += weights.y * offset;
        weights = weights.x * turn + weights.y * glm::dvec2(-turn.y, turn.x);
    }
    return cross(across, along);
}

}  // namespace

ir::Mesh subdivide_loop(const ir::Mesh& cage, int levels) {
    Surface surface{.positions = cage.positions};
    for (const Triangle& triangle : cage.triangles) {
        require(std::max({triangle.x, triangle.y, triangle.z}) < cage.positions.size(),
                "an index of the subdivision surface is past its last vertex");
        if (triangle.x != triangle.y && triangle.y != triangle.z && triangle.z != triangle.x)
            surface.triangles.push_back(triangle);
    }
    require(!surface.triangles.empty(), "the subdivision surface has no triangle");
    if (static_cast<double>(surface.triangles.size()) * std::pow(4.0, std::max(levels, 0)) > kMaxShapeTriangles) {
        fail(code::kLimitExceeded, {}, "subdivision would make over 2^26 triangles; lower its levels");
    }
    surface.twins = find_twins(surface);
    for (int level = 0; level < levels; ++level) surface = refine(surface);
    surface.positions = move_vertices(surface, Step::ToLimit, surface.positions.size());

    ir::Mesh mesh;
    mesh.normals.resize(surface.positions.size());
    for_each_ring(surface, [&](std::size_t vertex, const Ring& ring) {
        mesh.normals[vertex] = unit_or_zero(limit_normal(ring));
    });
    mesh.positions = std::move(surface.positions);
    mesh.triangles = std::move(surface.triangles);
    mesh.shading = ir::Shading::Smooth;
    ir::reverse_winding(mesh);
    return mesh;
}

}  // namespace ludus::shapes
