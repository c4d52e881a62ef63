#include "ludus/import/import.h"

#include <algorithm>

#include "reader.h"

namespace ludus {
namespace {

struct Reader {
    SceneFormat format;
    std::string_view name;
    void (*read)(const ImportJob&);
};

const std::initializer_list<Reader> kReaders = {
    {SceneFormat::Pbrt, "pbrt", read_pbrt},
    {SceneFormat::Gltf, "gltf", read_gltf},
    {SceneFormat::Obj, "obj", read_obj},
    {SceneFormat::Ply, "ply", read_ply},
    {SceneFormat::Luscene, "luscene", read_luscene},
};

const Reader& reader_of(SceneFormat format) { return *std::ranges::find(kReaders, format, &Reader::format); }

}  // namespace

std::string_view to_string(SceneFormat format) { return reader_of(format).name; }

Result<ir::Scene> import_scene(Resolver& files, SceneFormat format, const ImportOptions& options, Diagnostics& log,
                               Progress& progress) {
    return guarded([&] {
        ir::Scene scene;
        reader_of(format).read({files, options, log, progress, scene});
        return scene;
    });
}

}  // namespace ludus
