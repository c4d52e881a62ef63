#include "obj/smoothing.h"

#include <cmath>
#include <unordered_map>

#include "ludus/core/direction.h"
#include "ludus/core/parallel.h"

namespace ludus::obj {
namespace {

// Each position has a short list of sums, one for each smoothing group that reaches it. Those past the list's end, as
// at the apex of a faceted cone, are hashed.
class Sums {
public:
    explicit Sums(std::size_t vertices) {
        entries_.reserve(1 + vertices);
        entries_.push_back({});
    }

    Vec3& at(const Corner& corner) {
        constexpr int kLongestList = 16;
        if (corner.position >= firsts_.size()) firsts_.extend_to(std::size_t{corner.position} + 1);
        Index* link = &firsts_[corner.position];
        for (int step = 0; step < kLongestList; ++step) {
            if (*link == 0) {
                *link = static_cast<Index>(entries_.size());
                entries_.push_back({corner.normal, 0, Vec3(0)});
            }
            Entry& entry = entries_[*link];
            if (entry.group == corner.normal) return entry.sum;
            link = &entry.next;
        }
        return others_.try_emplace(std::uint64_t{corner.position} << 32U | corner.normal, 0.0F).first->second;
    }

private:
    struct Entry {
        std::uint32_t group;
        Index next;
        Vec3 sum;
    };

    GrowingArray<Index> firsts_;
    Array<Entry> entries_;  ///< From 1, so that 0 ends a list.
    std::unordered_map<std::uint64_t, Vec3> others_;
};

void sum_face_normals(ir::Mesh& mesh) {
    mesh.normals.assign(mesh.positions.size(), Vec3(0));
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 pivot = mesh.positions[triangle.x];
        const Vec3 normal = cross(mesh.positions[triangle.y] - pivot, mesh.positions[triangle.z] - pivot);
        if (!std::isfinite(normal.x + normal.y + normal.z)) continue;
        for (int i = 0; i < 3; ++i) mesh.normals[triangle[i]] += normal;
    }
}

}  // namespace

void smooth_normals(std::span<const SmoothMesh> meshes) {
    parallel_for(meshes.size(), [&](std::size_t i) { sum_face_normals(*meshes[i].mesh); });
    std::size_t total = 0;
    for (const SmoothMesh& smooth : meshes) total += smooth.vertices.size();
    Sums sums(total);
    for (const auto& [mesh, vertices] : meshes) {
        for (std::size_t i = 0; i < vertices.size(); ++i) sums.at(vertices[i].corner) += mesh->normals[i];
    }
    for (const auto& [mesh, vertices] : meshes) {
        for (std::size_t i = 0; i < vertices.size(); ++i)
            mesh->normals[i] = unit_or_zero(DVec3(sums.at(vertices[i].corner)));
    }
}

}  // namespace ludus::obj
