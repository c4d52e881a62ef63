#include <functional>
#include <vector>

#include "geometry/stages.h"
#include "geometry/vertices.h"

namespace ludus {
namespace {

// In place and without a branch: every vertex is copied down, and one that is not kept is then overwritten.
template <class Value>
void keep_vertices(Array<Value>& values, std::span<const Index> new_indices) {
    std::size_t kept = 0;
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
        values[kept] = values[vertex];
        kept += new_indices[vertex] == kept ? 1U : 0U;
    }
    values.resize(kept);
}

}  // namespace

std::size_t merge_vertices(ir::Mesh& mesh, Array<Index> targets) {
    Index kept = 0;
    for (Index vertex = 0; vertex < targets.size(); ++vertex) {
        const Index target = targets[vertex];
        if (target == kNone) continue;
        // A vertex that is its own target reads back the number that it was just given.
        targets[vertex] = kept;
        targets[vertex] = targets[target];
        kept += target == vertex ? 1U : 0U;
    }

    std::vector<std::function<void()>> moves;
    ir::for_each_attribute(mesh, [&](auto& values) {
        if (!values.empty()) moves.emplace_back([&] { keep_vertices(values, targets); });
    });
    const std::size_t grain = targets.size() > kMeshGrain ? 1 : moves.size();
    parallel_ranges(moves.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) moves[i]();
    });

    const std::span<Index> corners = components(std::span(mesh.triangles));
    parallel_ranges(corners.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t corner = begin; corner < end; ++corner) corners[corner] = targets[corners[corner]];
    });
    return targets.size() - kept;
}

void compact_vertices(ir::Mesh& mesh, Diagnostics& log) {
    // Without normals, which vertices are shared is all that tells an engine where to smooth.
    if (mesh.normals.empty()) return;
    Array<Index> firsts = find_duplicates({mesh.view()});
    if (firsts.empty()) return;
    log.info(code::kVerticesCompacted, mesh.origin, "identical vertices were merged",
             merge_vertices(mesh, std::move(firsts)));
}

}  // namespace ludus
