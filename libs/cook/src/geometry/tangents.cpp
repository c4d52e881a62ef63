// Tangents as MikkTSpace defines them (Morten S. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008), which
// normal maps are baked for. A vertex's frames depend only on the corners that meet there, so once corners are sorted
// by vertex, the vertices are independent work.

#include <numeric>
#include <tuple>
#include <vector>

#include "geometry/corner_batch.h"
#include "geometry/fan.h"
#include "geometry/stages.h"
#include "geometry/vertices.h"
#include "ludus/core/result.h"

namespace ludus {
namespace {

constexpr std::size_t kTaskVertices = 16384;

std::span<const Vec2> uv_of(const ir::Mesh& mesh, std::uint8_t set) { return set == 0 ? mesh.uv0 : mesh.uv1; }

// The corners of each vertex, where vertices of equal position, normal and texture coordinates count as one.
class Adjacency {
public:
    Adjacency(const ir::Mesh& mesh, std::span<const Vec2> uv) : vertices_(components(mesh.view().triangles)) {
        weld(find_duplicates({.attributes = {.positions = mesh.positions, .normals = mesh.normals, .uv0 = uv},
                              .ignores_sign_of_zero = true}));
        // Counted two places on, so that filling moves each start into its own place.
        starts_.assign(mesh.positions.size() + 2, 0);
        for_each_corner(vertices_, mesh.positions.size(),
                        [counts = starts_.data() + 2](std::size_t /*corner*/, Index vertex) { ++counts[vertex]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        corners_.resize(vertices_.size());
        for_each_corner(vertices_, mesh.positions.size(),
                        [cursors = starts_.data() + 1, corners = corners_.data()](std::size_t corner, Index vertex) {
                            corners[cursors[vertex]++] = static_cast<Index>(corner);
                        });
    }

    /// The corners of a range of vertices, one vertex after another.
    [[nodiscard]] std::span<const Index> corners(std::size_t begin, std::size_t end) const {
        return std::span(corners_).subspan(starts_[begin], starts_[end] - starts_[begin]);
    }
    /// A corner's triangle, turned to start at it.
    [[nodiscard]] Triangle triangle(Index corner) const {
        const Index place = corner % 3;
        const Index first = corner - place;
        // The bits of 0b001001 and 0b010010 spell the places that follow and precede each place.
        return {vertices_[corner], vertices_[first + (0b001001U >> 2 * place & 3U)],
                vertices_[first + (0b010010U >> 2 * place & 3U)]};
    }
    void prefetch(Index corner) const { __builtin_prefetch(&vertices_[corner]); }

private:
    void weld(const Array<Index>& firsts) {
        if (firsts.empty()) return;
        welded_.resize(vertices_.size());
        parallel_ranges(welded_.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t corner = begin; corner < end; ++corner) welded_[corner] = firsts[vertices_[corner]];
        });
        vertices_ = welded_;
    }

    std::span<const Index> vertices_;
    Array<Index> welded_;
    Array<Index> starts_;
    Array<Index> corners_;
};

// A corner whose frame is not the one that its vertex got.
struct Split {
    Index vertex;
    Index corner;
    Vec4 tangent;

    [[nodiscard]] auto key() const { return std::tuple(vertex, tangent.x, tangent.y, tangent.z, tangent.w); }
};

class FrameBuilder {
public:
    FrameBuilder(ir::Mesh& mesh, std::span<const Vec2> uv, const Adjacency& adjacency)
        : mesh_(mesh), uv_(uv), adjacency_(adjacency) {}

    // Writes the tangents of a range of vertices, and returns the corners that need others.
    std::vector<Split> build(std::size_t begin, std::size_t end) {
        while (begin < end) {
            std::size_t stop = begin + 1;
            while (stop < end && adjacency_.corners(begin, stop + 1).size() <= CornerBatch::kSize) ++stop;
            const std::span<const Index> corners = adjacency_.corners(begin, stop);
            fans_.resize(corners.size());
            for (std::size_t i = 0; i < corners.size(); i += CornerBatch::kSize) {
                weigh(corners.subspan(i, std::min(CornerBatch::kSize, corners.size() - i)),
                      std::span(fans_).subspan(i));
            }
            for (std::span<FanCorner> fans = fans_; begin < stop; ++begin) {
                const std::span<const Index> own = adjacency_.corners(begin, begin + 1);
                if (!own.empty()) assign(own, grouper_.frames(fans.first(own.size())));
                fans = fans.subspan(own.size());
            }
        }
        std::ranges::sort(splits_, {}, &Split::key);
        return std::move(splits_);
    }

private:
    // In three loops, so that the cache misses of shuffled indices overlap.
    void weigh(std::span<const Index> corners, std::span<FanCorner> out) {
        const Vec3* positions = mesh_.positions.data();
        std::array<Triangle, CornerBatch::kSize> triangles;
        for (const Index corner : corners) adjacency_.prefetch(corner);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            triangles[i] = adjacency_.triangle(corners[i]);
            __builtin_prefetch(&positions[triangles[i].y]);
            __builtin_prefetch(&uv_[triangles[i].y]);
        }
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Triangle& t = triangles[i];
            const Vec3 one_edge = positions[t.y] - positions[t.x];
            const Vec3 other_edge = positions[t.z] - positions[t.x];
            // In doubles, the three corners of a triangle agree on the sign. Stored v points down, and MikkTSpace's up.
            const glm::dvec2 one = glm::dvec2(uv_[t.y]) - glm::dvec2(uv_[t.x]);
            const glm::dvec2 other = glm::dvec2(uv_[t.z]) - glm::dvec2(uv_[t.x]);
            const double area = one.y * other.x - one.x * other.y;
            const int sign = static_cast<int>(area > 0) - static_cast<int>(area < 0);
            const Vec3 along_u =
                other_edge * static_cast<float>(sign * one.y) - one_edge * static_cast<float>(sign * other.y);
            batch_.set(i, mesh_.normals[t.x], along_u, one_edge, other_edge);
            out[i].next = t.y;
            out[i].previous = t.z;
            out[i].sign = sign;
        }
        batch_.weigh(corners.size());
        for (std::size_t i = 0; i < corners.size(); ++i) out[i].tangent = batch_.weighted_tangent(i);
    }

    // A vertex gets the frame of its first corner.
    void assign(std::span<const Index> corners, std::span<const Vec4> frames) {
        const std::span<const Index> vertices = components(mesh_.view().triangles);
        if (frames.size() == 1) {
            const Vec4 frame = with_sign(frames[0]);
            for (const Index corner : corners) mesh_.tangents[vertices[corner]] = frame;
            return;
        }
        for (std::size_t i = corners.size(); i-- > 0;) mesh_.tangents[vertices[corners[i]]] = with_sign(frames[i]);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Split split{vertices[corners[i]], corners[i], with_sign(frames[i])};
            if (split.tangent != mesh_.tangents[split.vertex]) splits_.push_back(split);
        }
    }

    [[nodiscard]] Vec4 with_sign(Vec4 frame) const {
        if (mesh_.bitangent_sign != 0 && frame.w != 0) frame.w = mesh_.bitangent_sign;
        return frame;
    }

    ir::Mesh& mesh_;
    std::span<const Vec2> uv_;
    const Adjacency& adjacency_;
    CornerBatch batch_;
    FanGrouper grouper_;
    Array<FanCorner> fans_;
    std::vector<Split> splits_;
};

std::vector<std::vector<Split>> build_frames(ir::Mesh& mesh, std::span<const Vec2> uv) {
    const Adjacency adjacency(mesh, uv);
    mesh.tangents.resize(mesh.positions.size());
    std::vector<std::vector<Split>> splits((mesh.positions.size() + kTaskVertices - 1) / kTaskVertices);
    parallel_ranges(mesh.positions.size(), kTaskVertices, [&](std::size_t begin, std::size_t end) {
        splits[begin / kTaskVertices] = FrameBuilder(mesh, uv, adjacency).build(begin, end);
    });
    return splits;
}

// Each list is sorted, so the corners that share a new vertex follow each other.
void add_split_vertices(ir::Mesh& mesh, std::span<const std::vector<Split>> lists) {
    const std::size_t first = mesh.positions.size();
    const std::span<Index> corners = components(std::span(mesh.triangles));
    std::vector<Split> added;
    for (const std::vector<Split>& splits : lists) {
        for (const Split& split : splits) {
            if (added.empty() || added.back().key() != split.key()) added.push_back(split);
            corners[split.corner] = static_cast<Index>(first + added.size() - 1);
        }
    }
    ir::for_each_attribute(mesh, [&](auto& values) {
        if (values.empty()) return;
        values.reserve(first + added.size());
        for (const Split& split : added) values.push_back(values[split.vertex]);
    });
    for (std::size_t i = 0; i < added.size(); ++i) mesh.tangents[first + i] = added[i].tangent;
}

}  // namespace

bool should_generate_tangents(const ir::Mesh& mesh, const MeshNeeds& needs, Diagnostics& log) {
    if (!needs.tangents || !mesh.tangents.empty()) return false;
    if (!uv_of(mesh, needs.tangent_uv_set).empty()) return true;
    log.warn(code::kTangentsGenerated, mesh.origin,
             "a mesh lacks the texture coordinates from which to compute the tangents that its material needs; "
             "export it with them");
    return false;
}

void generate_tangents(ir::Mesh& mesh, std::uint8_t uv_set, Diagnostics& log) {
    if (mesh.triangles.size() > kNone / 3)
        fail(code::kLimitExceeded, mesh.origin, "a mesh with 2^32 corners or more cannot be given tangents; split it");
    add_split_vertices(mesh, build_frames(mesh, uv_of(mesh, uv_set)));
    log.info(code::kTangentsGenerated, mesh.origin,
             "MikkTSpace tangents were computed for vertices whose material needs them", mesh.tangents.size());
}

}  // namespace ludus
