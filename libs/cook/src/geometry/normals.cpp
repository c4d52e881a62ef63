#include <vector>

#include "geometry/stages.h"
#include "geometry/vertices.h"
#include "ludus/core/direction.h"

namespace ludus {
namespace {

void generate_face_normals(ir::Mesh& mesh) {
    ir::split_corners(mesh);
    mesh.normals.resize(mesh.positions.size());
    parallel_ranges(mesh.triangles.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
        for (const Triangle& t : std::span(mesh.triangles).subspan(begin, end - begin)) {
            // Adding 0 turns −0 into 0, so that the corners of one plane can merge again.
            mesh.normals[t.x] = mesh.normals[t.y] = mesh.normals[t.z] =
                Vec3(unit_or_zero(area_normal(mesh.positions, t))) + 0.0F;
        }
    });
}

Array<Vec3> sum_face_normals(const ir::Mesh& mesh) {
    Array<Vec3> sums(mesh.positions.size());
    parallel_ranges(sums.size(), kMeshGrain, [&](std::size_t begin, std::size_t end) {
        std::ranges::fill(std::span(sums).subspan(begin, end - begin), Vec3(0));
    });
    for_each_corner(components(mesh.view().triangles), sums.size(),
                    [&, face = ~std::size_t{0}, normal = Vec3(0)](std::size_t corner, Index vertex) mutable {
                        if (corner / 3 != face) {
                            face = corner / 3;
                            prefetch_ahead(mesh.triangles, face, mesh.positions.data());
                            prefetch_ahead(mesh.triangles, face, sums.data());
                            normal = area_normal(mesh.positions, mesh.triangles[face]);
                        }
                        sums[vertex] += normal;
                    });
    return sums;
}

// For each vertex, the first that it shares its normal with. Empty if none shares.
Array<Index> find_seams(const ir::Mesh& mesh) {
    if (mesh.uv0.empty() && mesh.uv1.empty() && mesh.colors.empty()) return {};
    Array<Index> firsts = find_duplicates({.attributes = {.positions = mesh.positions}, .ignores_sign_of_zero = true});
    if (firsts.empty()) return firsts;
    // Vertices that differ in nothing were kept apart to make a crease.
    const Array<Index> twins = find_duplicates({.attributes = mesh.view(), .ignores_sign_of_zero = true});
    std::vector<bool> is_creased(twins.size());
    for (Index vertex = 0; vertex < twins.size(); ++vertex) {
        if (twins[vertex] != vertex) is_creased[firsts[vertex]] = true;
    }
    for (Index vertex = 0; vertex < twins.size(); ++vertex) {
        if (is_creased[firsts[vertex]]) firsts[vertex] = vertex;
    }
    return firsts;
}

void share_sums(const Array<Index>& firsts, std::span<Vec3> sums) {
    for (std::size_t vertex = 0; vertex < firsts.size(); ++vertex) {
        if (firsts[vertex] != vertex) sums[firsts[vertex]] += sums[vertex];
    }
    for (std::size_t vertex = 0; vertex < firsts.size(); ++vertex) sums[vertex] = sums[firsts[vertex]];
}

// Where faces cancel, as back to back, or their sum is beyond a float's range, the first face gives the normal.
void take_first_faces(const ir::Mesh& mesh, std::span<Vec3> normals) {
    for_each_corner(components(mesh.view().triangles), normals.size(), [&](std::size_t corner, Index vertex) {
        if (normals[vertex] == Vec3(0))
            normals[vertex] = unit_or_zero(area_normal(mesh.positions, mesh.triangles[corner / 3]));
    });
}

void generate_smooth_normals(ir::Mesh& mesh) {
    Array<Vec3> normals = sum_face_normals(mesh);
    if (mesh.shading == ir::Shading::Smooth) share_sums(find_seams(mesh), normals);
    const std::size_t cancelled = sum_over(normals, [&](std::span<Vec3> part) {
        std::size_t count = 0;
        for (Vec3& normal : part) {
            const Vec3 authored =
                mesh.normals.empty() ? Vec3(0) : mesh.normals[static_cast<std::size_t>(&normal - normals.data())];
            normal = authored == Vec3(0) ? Vec3(unit_or_zero(normal)) : authored;
            count += normal == Vec3(0) ? 1U : 0U;
        }
        return count;
    });
    if (cancelled > 0) take_first_faces(mesh, normals);
    mesh.normals = std::move(normals);
}

}  // namespace

void generate_normals(ir::Mesh& mesh, std::size_t missing, bool has_tangents, Diagnostics& log) {
    if (missing < mesh.normals.size()) {
        if (missing == 0) return;
        generate_smooth_normals(mesh);
        log.info(code::kNormalsGenerated, mesh.origin,
                 "normals that are missing, zero or not finite were computed from their faces", missing);
        return;
    }
    mesh.normals = Array<Vec3>();
    if (mesh.shading == ir::Shading::Smooth) {
        generate_smooth_normals(mesh);
        log.info(code::kNormalsGenerated, mesh.origin, "smooth normals were computed for vertices that have none",
                 mesh.normals.size());
    } else if (has_tangents) {
        generate_face_normals(mesh);
        log.info(code::kNormalsGenerated, mesh.origin, "corners were given their faces' normals, which tangents need",
                 mesh.normals.size());
    } else if (missing > 0) {
        log.info(code::kGeometryRepaired, mesh.origin,
                 "normals that are all zero or not finite were dropped; the mesh is shaded flat", missing);
    }
}

}  // namespace ludus
