#include "stages/tables.h"

#include <algorithm>

namespace ludus {
namespace {

struct MeshSize {
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
};

MeshSize size_of(const ir::Mesh& mesh) { return {mesh.triangles.size(), mesh.positions.size()}; }
MeshSize size_of(const MeshInfo& mesh) { return {mesh.triangle_count, mesh.vertex_count}; }

template <class AnyScene>
SceneCounts count_tables(const AnyScene& scene) {
    SceneCounts counts{.meshes = scene.meshes.size(),
                       .placements = scene.placements.size(),
                       .nodes = scene.nodes.size(),
                       .materials = scene.materials.size(),
                       .images = scene.images.size(),
                       .lights = scene.lights.size(),
                       .cameras = scene.cameras.size(),
                       .media = scene.media.size()};
    std::vector<std::uint64_t> copies(scene.objects.size());
    for (const Placement& placement : scene.placements) ++copies[placement.object];
    for (std::size_t i = 0; i < copies.size(); ++i) {
        for (const Part& part :
             std::span(scene.parts).subspan(scene.objects[i].first_part, scene.objects[i].part_count)) {
            const MeshSize size = size_of(scene.meshes[part.mesh]);
            counts.triangles += copies[i] * size.triangles;
            counts.vertices += copies[i] * size.vertices;
        }
    }
    return counts;
}

}  // namespace

CookedTables::CookedTables(CookJob& job) {
    ir::Scene& scene = job.scene;
    for (std::size_t i = 0; i < job.images.size(); ++i) {
        const CookedImage& image = job.images[i];
        images_.push_back({scene.add_text(scene.images[i].name), image.shape.format, static_cast<Index>(levels_.size()),
                           image.is_readable() ? 1U : 0U});
        if (image.is_readable()) {
            levels_.push_back({image.pixels, image.shape.bytes(), image.shape.width, image.shape.height});
        }
    }
    view_ = {.info = scene.info,
             .strings = scene.strings,
             .meshes = job.meshes,
             .parts = scene.parts,
             .objects = scene.objects,
             .placements = scene.placements,
             .nodes = scene.nodes,
             .materials = scene.materials,
             .textures = scene.textures,
             .images = images_,
             .image_levels = levels_,
             .media = scene.media,
             .lights = scene.lights,
             .cameras = scene.cameras};
}

SceneCounts count(const ir::Scene& scene) { return count_tables(scene); }

SceneCounts count(const SceneTables& tables) {
    SceneCounts counts = count_tables(tables);
    counts.images -= static_cast<std::uint64_t>(std::ranges::count(tables.images, 0U, &ImageInfo::level_count));
    return counts;
}

}  // namespace ludus
