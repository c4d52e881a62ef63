#include "gltf/primitive.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "gltf/compression.h"
#include "ludus/core/direction.h"
#include "ludus/core/parallel.h"
#include "ludus/scene/pose.h"

namespace ludus::gltf {
namespace {

constexpr std::size_t kCornersPerTask = std::size_t{1} << 18U;

std::span<Index> corners_of(Array<Triangle>& triangles) {
    return {reinterpret_cast<Index*>(triangles.data()), 3 * triangles.size()};
}

/// Fills `out` with the primitive's first indices.
void read_indices(const Primitive& primitive, std::span<Index> out) {
    if (primitive.indices) {
        read_scalars(*primitive.indices, {}, 1, Index{0}, out);
    } else {
        std::ranges::iota(out, Index{0});
    }
}

/// WebGL ends a strip or fan at the largest value of the index type, and files rely on it though glTF forbids it.
Array<Triangle> unroll(std::span<const Index> indices, Topology topology, Index restart) {
    Array<Triangle> triangles;
    triangles.reserve(indices.size());
    for (std::size_t i = 0, start = 0; i < indices.size(); ++i) {
        if (indices[i] == restart) {
            start = i + 1;
        } else if (i >= start + 2) {
            const std::size_t odd = (i - start) % 2;
            triangles.push_back(topology == Topology::Fan
                                    ? Triangle(indices[i - 1], indices[i], indices[start])
                                    : Triangle(indices[i - 2], indices[i - 1 + odd], indices[i - odd]));
        }
    }
    return triangles;
}

Array<Triangle> read_triangles(const Primitive& primitive, Diagnostics& log) {
    const Index vertices = primitive.position.accessor.count;
    const Index count = primitive.indices ? primitive.indices->count : vertices;
    if (primitive.topology == Topology::List) {
        if (count % 3 != 0) {
            log.warn(code::kGeometryRepaired, primitive.origin,
                     "a list of triangles ends in a part of one, which is left out");
        }
        Array<Triangle> triangles(count / 3);
        read_indices(primitive, corners_of(triangles));
        return triangles;
    }
    Array<Index> indices(count);
    read_indices(primitive, indices);
    const Index largest = primitive.indices ? kNone >> (32 - (8 * size_of(primitive.indices->component))) : kNone;
    return unroll(indices, primitive.topology, largest >= vertices ? largest : kNone);
}

void drop_stray_triangles(Array<Triangle>& triangles, const Primitive& primitive, Diagnostics& log) {
    const Index vertices = primitive.position.accessor.count;
    const std::span<const Index> corners = corners_of(triangles);
    std::atomic<bool> any = false;
    parallel_ranges(corners.size(), kCornersPerTask, [&](std::size_t begin, std::size_t end) {
        // A maximum vectorises, where a search with its early exit would not.
        Index largest = 0;
        for (std::size_t i = begin; i < end; ++i) largest = std::max(largest, corners[i]);
        if (largest >= vertices) any = true;
    });
    if (!any) return;
    const std::size_t dropped =
        std::erase_if(triangles, [&](const Triangle& t) { return std::max({t.x, t.y, t.z}) >= vertices; });
    if (triangles.empty()) {
        fail(code::kMalformedInput, primitive.origin,
             primitive.label + ": every triangle has an index past the last vertex");
    }
    log.error(code::kPrimitiveSkipped, primitive.origin, "triangles with an index past the last vertex are left out",
              dropped);
}

/// Lists the vertices that the corners use, and renumbers the corners by that list. A bit a vertex, with a running
/// count for each word, does it without a sort or a hash.
Array<Index> select_used_vertices(std::span<Index> corners) {
    constexpr Index kBits = 64;
    const auto [lowest, highest] = std::ranges::minmax(corners);
    std::vector<std::uint64_t> used(((highest - lowest) / kBits) + 1);
    for (Index& corner : corners) {
        corner -= lowest;
        used[corner / kBits] |= std::uint64_t{1} << (corner % kBits);
    }
    Array<Index> chosen;
    Array<Index> before(used.size());
    for (Index word = 0; word < used.size(); ++word) {
        before[word] = static_cast<Index>(chosen.size());
        for (std::uint64_t bits = used[word]; bits != 0; bits &= bits - 1) {
            chosen.push_back(lowest + (word * kBits) + static_cast<Index>(std::countr_zero(bits)));
        }
    }
    for (Index& corner : corners) {
        const std::uint64_t below = used[corner / kBits] & ((std::uint64_t{1} << (corner % kBits)) - 1);
        corner = before[corner / kBits] + static_cast<Index>(std::popcount(below));
    }
    return chosen;
}

void check_counts(Primitive& primitive) {
    const auto check = [&](const Accessor& accessor) {
        if (accessor.count >= primitive.position.accessor.count) return;
        fail(code::kMalformedInput, primitive.origin,
             primitive.label + ": the Draco data has more vertices than its accessors");
    };
    primitive.for_each_attribute([&](const Attribute& attribute) {
        check(attribute.accessor);
        for (const Attribute::Morph& morph : attribute.morphs) check(morph.displacements);
    });
}

/// Reads the chosen vertices of one attribute after another.
class VertexReader {
public:
    VertexReader(Index count, Selection chosen) : count_(count), chosen_(chosen) {}

    template <class Vector>
    [[nodiscard]] Array<Vector> read(Accessor accessor, Vector::value_type missing = 0) const {
        accessor.count = count_;
        return read_elements<Vector>(accessor, chosen_, missing);
    }

    /// A colour without alpha is opaque, and a tangent without a sign is right-handed.
    template <class Vector>
    void read_morphed(const std::optional<Attribute>& attribute, Array<Vector>& out) const {
        if (!attribute) return;
        out = read<Vector>(attribute->accessor, 1);
        for (const auto& [displacements, weight] : attribute->morphs) {
            add_morph<Vector>(out, read<Vector>(displacements), weight);
        }
    }

private:
    Index count_;
    Selection chosen_;
};

void skin(ir::Mesh& mesh, const Primitive& primitive, const VertexReader& vertices, Diagnostics& log) {
    const std::vector<Affine>& pose = *primitive.joints;
    std::vector<Array<glm::uvec4>> joints;
    std::vector<Array<Vec4>> weights;
    std::vector<InfluenceSet> sets;
    bool stray = false;
    for (const Primitive::Influences& set : primitive.influences) {
        sets.push_back({joints.emplace_back(vertices.read<glm::uvec4>(set.joints.accessor)),
                        weights.emplace_back(vertices.read<Vec4>(set.weights.accessor))});
        for (std::size_t i = 0; i < 4 * mesh.positions.size(); ++i) {
            const auto slot = static_cast<glm::length_t>(i % 4);
            stray = stray || (joints.back()[i / 4][slot] >= pose.size() && weights.back()[i / 4][slot] > 0);
        }
    }
    if (stray) log.warn(code::kAttributeIgnored, primitive.origin, "weights of joints that the skin lacks are ignored");
    apply_skin({mesh.positions, mesh.normals, mesh.tangents}, sets, pose);
    if (mirrors(pose.front())) ir::reverse_winding(mesh);
}

}  // namespace

ir::Mesh read_primitive(Primitive primitive, Diagnostics& log) {
    if (primitive.draco) {
        decode_draco(primitive);
        check_counts(primitive);
    }
    ir::Mesh mesh;
    mesh.triangles = read_triangles(primitive, log);
    drop_stray_triangles(mesh.triangles, primitive, log);
    if (mesh.triangles.empty()) return mesh;

    const Array<Index> chosen =
        primitive.shares_vertices ? select_used_vertices(corners_of(mesh.triangles)) : Array<Index>{};
    const VertexReader vertices(primitive.position.accessor.count, chosen);
    vertices.read_morphed(primitive.position, mesh.positions);
    vertices.read_morphed(primitive.normal, mesh.normals);
    vertices.read_morphed(primitive.tangent, mesh.tangents);
    vertices.read_morphed(primitive.uv0, mesh.uv0);
    vertices.read_morphed(primitive.uv1, mesh.uv1);
    vertices.read_morphed(primitive.color, mesh.colors);
    if (primitive.normal && !primitive.normal->morphs.empty()) {
        for (Vec3& normal : mesh.normals) normal = unit_or_zero(normal);
    }
    if (primitive.joints) skin(mesh, primitive, vertices, log);
    return mesh;
}

}  // namespace ludus::gltf
