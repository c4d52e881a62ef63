#include "ludus/cook/export_glb.h"

#include "output/glb/lights_and_cameras.h"
#include "output/glb/meshes.h"
#include "output/glb/rig.h"

namespace ludus {

Result<> export_glb(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log, Progress& progress) {
    return guarded([&] {
        OutputFile file(path);
        glb::Asset asset(bundle, {path.filename().string()}, log);
        glb::Textures textures(asset);
        const std::vector<Index> meshes = add_meshes(asset, textures, progress);
        textures.add_images(progress);

        glb::NodeTree nodes(asset);
        add_cameras(asset, nodes);
        add_lights(asset, nodes);
        for (const Placement& placement : asset.tables.placements) {
            if (meshes[placement.object] != kNone) nodes.place(meshes[placement.object], placement);
        }
        add_skins_and_clips(asset, nodes);
        nodes.finish();
        asset.write(file, progress);
        file.commit();
    });
}

}  // namespace ludus
