#include "obj/welder.h"

#include <algorithm>

namespace ludus::obj {
namespace {

// The apex of a faceted cone has as many vertices as the cone has faces; to walk them all would be quadratic.
constexpr int kMostSteps = 16;
// Enough corners to cover the time of a cache miss, which shuffled indices cause at nearly every one.
constexpr std::ptrdiff_t kPrefetchDistance = 32;

// Returns 0 if none of the vertices from `vertex` backwards is the corner's.
Index find_earlier(const Vertex* vertices, Index vertex, const Corner& corner, Run& run) {
    for (int steps = 0; vertex >= run.first_vertex; vertex = vertices[vertex].previous) {
        if (vertices[vertex].corner == corner) return vertex;
        if (++steps == kMostSteps) {
            run.may_repeat_vertices = true;
            break;
        }
    }
    return 0;
}

}  // namespace

Run Welder::begin_run() const {
    return {.first_vertex = std::max<Index>(1, static_cast<Index>(vertices.size())),
            .first_triangle = triangles.size()};
}

void Welder::add(std::span<const Face> faces, std::span<const Corner> corners, Index highest_position, Run& run) {
    latest_.extend_to(std::size_t{highest_position} + 1);
    vertices.extend_to(1);
    vertices.reserve_more(corners.size());

    // Local copies, which the compiler knows that no store can change.
    Latest* const table = latest_.data();
    Vertex* const log = vertices.data();
    const Index first_vertex = run.first_vertex;
    auto next_vertex = static_cast<Index>(vertices.size());
    const Corner* next_corner = corners.data();
    const Corner* const end = next_corner + corners.size();

    const auto weld_next = [&] [[gnu::always_inline]] {
        if (end - next_corner > kPrefetchDistance) __builtin_prefetch(&table[next_corner[kPrefetchDistance].position]);
        const Corner corner = *next_corner++;
        Latest& latest = table[corner.position];
        if (latest.vertex >= first_vertex) {
            if (latest.uv == corner.uv && latest.normal == corner.normal) return latest.vertex;
            if (const Index earlier = find_earlier(log, latest.vertex, corner, run)) return earlier;
        }
        log[next_vertex] = {corner, latest.vertex};
        latest = {next_vertex, corner.uv, corner.normal};
        return next_vertex++;
    };

    Triangle* out = triangles.extend(corners.size() - 2 * faces.size()).data();
    for (const Face& face : faces) {
        const Index pivot = weld_next();
        const Index second = weld_next();
        Index last = weld_next();
        *out++ = {pivot, second, last};
        for (std::uint32_t i = 3; i < face.corner_count; ++i) {
            const Index next = weld_next();
            *out++ = {pivot | kContinuesFan, last, next};
            last = next;
        }
    }
    vertices.extend_to(next_vertex);
    run.vertex_count = next_vertex - run.first_vertex;
    run.triangle_count = triangles.size() - run.first_triangle;
}

}  // namespace ludus::obj
