// A PLY file as a scene of its own: one object, matt, in its colours or textures.

#include <algorithm>

#include "ply/model.h"
#include "reader.h"
#include "shapes/submesh.h"

namespace ludus {
namespace {

/// The triangles of a mesh, dealt out to `count` meshes. One whose group is not below `count` goes to the last.
std::vector<ir::Mesh> split_by_group(const ir::Mesh& mesh, std::span<const Index> groups, std::size_t count) {
    std::vector<std::vector<Index>> members(count);
    for (Index i = 0; i < groups.size(); ++i) members[std::min<std::size_t>(groups[i], count - 1)].push_back(i);
    std::vector<ir::Mesh> meshes(count);
    for (std::size_t i = 0; i < count; ++i) meshes[i] = extract_triangles(mesh, members[i]);
    return meshes;
}

/// The expression that shows a texture file on `mesh`, or kNone.
Index add_texture(const ImportJob& job, const ply::TextureFile& file, ir::Mesh& mesh) {
    const Location where{mesh.origin.file, file.line};
    if (mesh.uv0.empty()) {
        job.log.warn(code::kTextureDropped, where, "the PLY file names a texture but has no texture coordinates");
        return kNone;
    }
    const Index image = job.image(file.reference, *job.files.entry(), where);
    if (!mesh.colors.empty()) {
        if (!job.scene.images[image].file) return kNone;
        // A scan's colours and its texture are two records of one surface. Multiplied, they would darken it.
        job.log.info(code::kAttributeIgnored, where, "the texture is used in place of the PLY file's colours");
        mesh.colors = Array<Vec4>();
    }
    return job.scene.add_texture(
        {.op = TextureOp::Image, .encoding = Encoding::Srgb, .image = image, .value = Vec3(0.5F)});
}

Part add_part(const ImportJob& job, ir::Mesh mesh, const ply::TextureFile* file) {
    const Index texture = file == nullptr ? kNone : add_texture(job, *file, mesh);
    Material material;
    material.name =
        job.scene.add_text(texture == kNone ? "default" : job.scene.images[job.scene.textures[texture].image].name);
    if (texture != kNone || !mesh.colors.empty()) material.base_color = {Vec3(1), texture};
    if (std::ranges::any_of(mesh.colors, [](const Vec4& color) { return color.a < 1; })) {
        material.alpha_mode = AlphaMode::Blend;
    }
    return {ir::append(job.scene.meshes, std::move(mesh)), ir::append(job.scene.materials, material)};
}

}  // namespace

void read_ply(const ImportJob& job) {
    ply::Model model = ply::read_model(job.files.entry(), ply::Use::Scene, job.log, job.progress);
    const std::string name = model.mesh.name;
    std::vector<ir::Mesh> meshes;
    if (!model.textures.empty() && std::ranges::any_of(model.triangle_textures, [](Index i) { return i != 0; })) {
        // The last mesh takes the faces without a texture, which MeshLab numbers −1.
        meshes = split_by_group(model.mesh, model.triangle_textures, model.textures.size() + 1);
    } else {
        meshes.push_back(std::move(model.mesh));
    }
    std::vector<Part> parts;
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i].triangles.empty()) continue;
        parts.push_back(add_part(job, std::move(meshes[i]), i < model.textures.size() ? &model.textures[i] : nullptr));
    }
    if (parts.empty()) return;
    Affine to_world(1);
    to_world[3] = model.origin;
    job.scene.placements.push_back({to_world, job.scene.add_object(name, parts)});
}

}  // namespace ludus
