#include "targets.h"

#include "promises.h"
#include "reseal.h"

namespace ludus::fuzz {
namespace {

using Extensions = std::vector<std::string_view>;

auto fixtures_of(Extensions extensions) {
    return [extensions = std::move(extensions)] { return find_fixtures(extensions); };
}

Target scene_target(SceneFormat format, Extensions extensions) {
    return {to_string(format), fixtures_of(std::move(extensions)),
            [format](const Fixture& fixture) { check_cook(fixture, format); }};
}

// In a larger bundle, nearly every change would fall on a vertex.
std::vector<Fixture> small_bundles() {
    constexpr std::size_t kMostBytes = 12U << 10U;
    std::vector<Fixture> bundles;
    for (const Fixture& scene : find_fixtures(Extensions{".pbrt", ".gltf", ".obj", ".luscene.json"})) {
        std::string bundle = check_cook(scene, {}).bundle;
        if (!bundle.empty() && bundle.size() <= kMostBytes)
            bundles.push_back({{scene.front().name, std::move(bundle)}});
    }
    return bundles;
}

}  // namespace

std::vector<Target> targets() {
    return {
        scene_target(SceneFormat::Pbrt, {".pbrt"}),
        scene_target(SceneFormat::Gltf, {".gltf", ".glb"}),
        scene_target(SceneFormat::Obj, {".obj"}),
        scene_target(SceneFormat::Ply, {".ply", ".ply.gz"}),
        scene_target(SceneFormat::Luscene, {".luscene.json"}),
        {"image", fixtures_of({".png", ".jpg", ".webp", ".tga", ".pfm", ".hdr", ".exr"}),
         [](const Fixture& fixture) { check_image(resealed_png(fixture.front().content)); }},
        {"bundle", small_bundles,
         [](const Fixture& fixture) { check_bundle(resealed_bundle(fixture.front().content)); }},
    };
}

}  // namespace ludus::fuzz
