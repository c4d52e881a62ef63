#include "obj/smoothing.h"

#include <cmath>
#include <unordered_map>

#include "ludus/core/direction.h"
#include "ludus/core/parallel.h"

namespace ludus::obj {
namespace {

// A table by position holds the sum for the first smoothing group to reach it; few positions have another.
class Sums {
public:
    Vec3& at(const Corner& corner) {
        if (corner.position >= firsts_.size()) firsts_.extend_to(std::size_t{corner.position} + 1);
        First& first = firsts_[corner.position];
        if (first.group == 0) first.group = corner.normal;
        if (first.group == corner.normal) return first.sum;
        return others_.try_emplace(std::uint64_t{corner.position} << 32U | corner.normal, 0.0F).first->second;
    }

private:
    struct First {
        std::uint32_t group;
        Vec3 sum;
    };

    GrowingArray<First> firsts_;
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
    Sums sums;
    for (const auto& [mesh, vertices] : meshes) {
        for (std::size_t i = 0; i < vertices.size(); ++i) sums.at(vertices[i].corner) += mesh->normals[i];
    }
    for (const auto& [mesh, vertices] : meshes) {
        for (std::size_t i = 0; i < vertices.size(); ++i)
            mesh->normals[i] = unit_or_zero(DVec3(sums.at(vertices[i].corner)));
    }
}

}  // namespace ludus::obj
