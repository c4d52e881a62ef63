#include "ludus/scene/bundle_writer.h"
#include "ludus/world/assembly.h"

namespace ludus::world {
namespace {

std::uint64_t write(const Assembly& scene, const OutputFile& file, Progress& progress) {
    SceneTables tables = scene.tables();
    progress.begin("assembling", tables.meshes.size() + tables.image_levels.size());
    BundleWriter writer(file);

    std::vector<MeshInfo> meshes;
    meshes.reserve(tables.meshes.size());
    for (Index row = 0; row < tables.meshes.size(); ++row) {
        MeshInfo& mesh = meshes.emplace_back(writer.add_mesh(scene.mesh(row)));
        mesh.name = tables.meshes[row].name;
        mesh.bounds = tables.meshes[row].bounds;
        mesh.shape = tables.meshes[row].shape;
        progress.advance(1);
    }
    std::vector<ImageLevel> levels(tables.image_levels.begin(), tables.image_levels.end());
    for (Index row = 0; row < levels.size(); ++row) {
        levels[row].pixels = writer.add_array(scene.pixels(row));
        progress.advance(1);
    }
    tables.meshes = meshes;
    tables.image_levels = levels;
    return writer.finish(tables);
}

}  // namespace

Result<std::uint64_t> write_bundle(const Assembly& scene, const std::filesystem::path& path, Progress& progress) {
    return guarded([&] {
        OutputFile file(path);
        const std::uint64_t size = write(scene, file, progress);
        file.commit();
        return size;
    });
}

Result<Bundle> to_bundle(const Assembly& scene, Progress& progress) {
    return guarded([&] {
        const OutputFile file = OutputFile::in_memory("the assembled World");
        write(scene, file, progress);
        return unwrap(Bundle::open(file.read_back(), BundleCheck::Tables));
    });
}

}  // namespace ludus::world
