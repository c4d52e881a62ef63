#include <algorithm>

#include "geometry/deformed_mesh.h"
#include "ludus/scene/optics.h"
#include "stages/stages.h"

namespace ludus {
namespace {

// Small meshes share a task, whose lock and allocations would otherwise cost as much as they do.
constexpr std::uint64_t kWorkPerTask = std::uint64_t{512} << 10U;
// A mesh's fixed cost, in the bytes that take as long.
constexpr std::uint64_t kWorkPerMesh = 1024;

void join(MeshNeeds& needs, const MeshNeeds& other) {
    const bool bump = needs.bump || other.bump;
    if (!needs.tangents) needs = other;
    needs.bump = bump;
}

MeshNeeds own_needs(const Material& material, const std::vector<TextureNode>& textures) {
    for (const Index root : {material.normal_map.texture, material.coat.normal_map.texture,
                             is_anisotropic(material) ? material.gltf.anisotropy.texture : kNone}) {
        // An expression starts with a leaf, which for these maps is the image.
        if (root != kNone) return {true, textures[root + 1 - textures[root].length].uv_set};
    }
    return {.tangents = is_anisotropic(material), .bump = material.bump.texture != kNone};
}

std::uint64_t work_of(const ir::Mesh& mesh) {
    std::uint64_t bytes = kWorkPerMesh + bytes_of(mesh.triangles).size();
    for_each_attribute(mesh, [&](const auto& values) { bytes += bytes_of(values).size(); });
    return bytes;
}

void write_mesh(CookJob& job, std::size_t index) {
    const ir::Mesh mesh = std::move(job.scene.meshes[index]);
    if (mesh.triangles.empty()) return;
    MeshInfo info{.vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
                  .triangle_count = static_cast<std::uint32_t>(mesh.triangles.size())};
    if (job.writer != nullptr) info = job.writer->add_mesh(mesh.view());
    info.name = job.scene.add_text(mesh.name);
    info.bounds = job.meshes[index].bounds;
    info.shape = mesh.shape;
    job.meshes[index] = info;
}

Finish cook_meshes(CookJob& job, std::size_t first, std::span<const MeshNeeds> needs) {
    Diagnostics log;
    for (std::size_t i = 0; i < needs.size(); ++i) {
        ir::Mesh& mesh = job.scene.meshes[first + i];
        if (ir::Deformation* deformation = deformation_of(job.scene, first + i)) {
            prepare_deformed_mesh(mesh, *deformation, needs[i], log);
        } else {
            prepare_mesh(mesh, needs[i], log);
        }
        job.meshes[first + i].bounds = bounds_of(mesh.positions);
    }
    return [&job, first, count = needs.size(), log = std::move(log)] {
        job.log.append(log);
        for (std::size_t i = first; i < first + count; ++i) write_mesh(job, i);
    };
}

}  // namespace

void default_materials(CookJob& job) {
    ir::Scene& scene = job.scene;
    if (!std::ranges::contains(scene.parts, kNone, &Part::material)) return;
    const Index fallback = ir::append(scene.materials, Material{.name = scene.add_text("default")});
    for (Part& part : scene.parts) {
        if (part.material == kNone) part.material = fallback;
    }
}

std::vector<MeshNeeds> mesh_needs(const ir::Scene& scene) {
    std::vector<MeshNeeds> of_material;
    for (const Material& material : scene.materials) {
        MeshNeeds needs = own_needs(material, scene.textures);
        if (material.model == MaterialModel::Mix) {
            join(needs, of_material.at(material.mix.first));
            join(needs, of_material.at(material.mix.second));
        }
        of_material.push_back(needs);
    }
    std::vector<MeshNeeds> of_mesh(scene.meshes.size());
    for (const Part& part : scene.parts) join(of_mesh[part.mesh], of_material[part.material]);
    // A bump map takes its slope from the surface's own derivatives, unless the source prescribes a frame.
    for (std::size_t i = 0; i < of_mesh.size(); ++i) {
        of_mesh[i].tangents |= of_mesh[i].bump && scene.meshes[i].bitangent_sign != 0;
    }
    return of_mesh;
}

Bounds bounds_of(std::span<const Vec3> positions) {
    Bounds bounds;
    for (const Vec3& position : positions) bounds.grow(position);
    return bounds;
}

std::vector<OrderedTask> mesh_tasks(CookJob& job) {
    const std::vector<MeshNeeds> needs = mesh_needs(job.scene);
    job.meshes.resize(needs.size());
    std::vector<OrderedTask> tasks;
    for (std::size_t end = 0; end < needs.size();) {
        const std::size_t first = end;
        std::uint64_t work = 0;
        std::vector<MeshNeeds> run;
        for (; end < needs.size() && work < kWorkPerTask; ++end) {
            work += work_of(job.scene.meshes[end]);
            run.push_back(needs[end]);
        }
        tasks.push_back({work, 0, [&job, first, run = std::move(run)] { return cook_meshes(job, first, run); }});
    }
    return tasks;
}

}  // namespace ludus
