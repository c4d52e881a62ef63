#pragma once

// Operations on vertices that several stages share.

#include <algorithm>
#include <array>
#include <atomic>

#include "ludus/core/parallel.h"
#include "ludus/import/scene_ir.h"

namespace ludus {

/// Elements for one task: about 0.1 ms of the lightest stage.
inline constexpr std::size_t kMeshGrain = std::size_t{1} << 16U;

/// How many elements ahead a load starts, to cover the time of a cache miss.
inline constexpr std::size_t kPrefetchDistance = 32;

/// How many threads share a pass in which each pays for the whole mesh, in memory or in reading.
[[nodiscard]] inline std::size_t lane_count(std::size_t triangles) {
    constexpr std::size_t kMostLanes = 8;
    return triangles < 2 * kMeshGrain ? 1 : std::min({thread_count(), triangles / kMeshGrain, kMostLanes});
}

/// The sum of what `count(part)` returns for the parts of `values`, which are visited in parallel.
template <class Value, class Count>
std::size_t sum_over(Array<Value>& values, const Count& count) {
    if (values.size() <= kMeshGrain) return count(std::span(values));
    std::atomic<std::size_t> sum = 0;
    parallel_ranges(values.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
        sum += count(std::span(values).subspan(begin, end - begin));
    });
    return sum;
}

/// The floats of a run of vectors, or the indices of a run of triangles: corner k of triangle t is number 3t + k.
template <class Vector>
[[nodiscard]] auto components(std::span<Vector> vectors) {
    using Component = std::remove_reference_t<decltype(vectors[0][0])>;
    return std::span(reinterpret_cast<Component*>(vectors.data()), vectors.size_bytes() / sizeof(Component));
}

/// Along the front, and twice as long as the area. In doubles, the products of floats neither overflow nor vanish.
/// Seen from one corner, two others that are far nearer each other may round to one point, so each corner gets a look.
[[nodiscard]] inline DVec3 area_normal(std::span<const Vec3> positions, const Triangle& triangle) {
    const DVec3 a = positions[triangle.x];
    const DVec3 b = positions[triangle.y];
    const DVec3 c = positions[triangle.z];
    DVec3 normal = cross(b - a, c - a);
    if (dot(normal, normal) == 0) normal = cross(c - b, a - b);
    if (dot(normal, normal) == 0) normal = cross(a - c, b - c);
    return normal;
}

/// Starts to load the values of a later triangle's vertices, which shuffled indices put anywhere in memory.
template <class Value>
[[gnu::always_inline]] inline void prefetch_ahead(std::span<const Triangle> triangles, std::size_t current,
                                                  const Value* values) {
    const Triangle& ahead = triangles[std::min(current + kPrefetchDistance, triangles.size() - 1)];
    for (int k = 0; k < 3; ++k) __builtin_prefetch(&values[ahead[k]]);
}

/// Calls `visit(corner, vertex)` for every corner. Each thread reads all corners and takes those of its own range of
/// vertices, so that a vertex sees its corners in order, without locks, on any number of threads. Each thread has its
/// own copy of `visit`.
template <class Visit>
void for_each_corner(std::span<const Index> corners, std::size_t vertex_count, const Visit& visit) {
    constexpr std::size_t kBlock = 1024;
    const std::size_t lanes = lane_count(corners.size() / 3);
    const std::size_t share = (vertex_count + lanes - 1) / lanes;
    parallel_ranges(vertex_count, share, [&](std::size_t begin, std::size_t end) {
        Visit own_visit = visit;
        std::array<std::size_t, kBlock> taken;
        for (std::size_t block = 0; block < corners.size(); block += kBlock) {
            // Choosing without a branch keeps shuffled indices from costing a misprediction each.
            std::size_t count = 0;
            for (std::size_t corner = block; corner < std::min(block + kBlock, corners.size()); ++corner) {
                taken[count] = corner;
                count += corners[corner] - begin < end - begin ? 1U : 0U;
            }
            for (const std::size_t corner : std::span(taken).first(count)) own_visit(corner, corners[corner]);
        }
    });
}

/// Keeps, in their order, the vertices that are their own target. Another vertex gives way to its target, which comes
/// before it, or is unused and has the target kNone. Returns how many went.
std::size_t merge_vertices(ir::Mesh& mesh, Array<Index> targets);

/// What makes vertices equal: the bytes of all the arrays that are not empty.
struct VertexKey {
    MeshView attributes;
    bool ignores_sign_of_zero = false;
};

/// For each vertex, the first one that equals it. Empty if that is always itself.
[[nodiscard]] Array<Index> find_duplicates(const VertexKey& key);

}  // namespace ludus
