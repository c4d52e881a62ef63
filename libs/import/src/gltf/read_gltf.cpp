// The glTF 2.0 reader. The JSON is read serially into plain descriptions, and the geometry then in parallel, from
// the files straight into its arrays.

#include <algorithm>

#include <fmt/format.h>

#include "gltf/extensions.h"
#include "gltf/placing.h"
#include "gltf/read_rig.h"
#include "ludus/core/json_writer.h"

namespace ludus {
namespace gltf {
namespace {

/// The default scene, or else the first. Without any, all nodes are the content.
OptionalJson choose_scene(const Document& document) {
    if (document.scenes.size() == 0) return std::nullopt;
    const Index named = document.scenes.index(document.root, "scene");
    if (document.scenes.size() > 1) {
        document.warn(code::kStatementIgnored, "scenes other than the default one are left out; \"scene\" chooses it",
                      document.scenes.size() - 1);
    }
    return document.scenes[named == kNone ? 0 : named];
}

/// The extras of the objects that have no record with extras in a scene, by JSON path.
std::vector<std::pair<std::string, JsonValue>> homeless_extras(const Document& document) {
    std::vector<std::pair<std::string, JsonValue>> found;
    const auto collect = [&](JsonValue owner, const auto& label) {
        const OptionalJson extras = owner.type() == JsonType::Object ? member(owner, "extras") : std::nullopt;
        if (extras) found.emplace_back(label(), *extras);
    };
    collect(document.root, [] { return "document"; });
    collect(document.root.at("asset"), [] { return "asset"; });
    for (const Table* table : {&document.meshes, &document.cameras, &document.lights, &document.images,
                               &document.textures, &document.samplers, &document.skins}) {
        for (Index i = 0; i < table->size(); ++i) collect((*table)[i], [&] { return table->label(i); });
    }
    for (Index mesh = 0; mesh < document.meshes.size(); ++mesh) {
        const std::vector<JsonValue> primitives = list(document.meshes[mesh], "primitives");
        for (std::size_t i = 0; i < primitives.size(); ++i) {
            collect(primitives[i], [&] { return fmt::format("meshes[{}].primitives[{}]", mesh, i); });
        }
    }
    return found;
}

/// The scene's own extras, with the homeless ones in a further member, "gltf".
std::string scene_extras(const Document& document, const OptionalJson& chosen) {
    const OptionalJson own = member(chosen, "extras");
    auto homeless = homeless_extras(document);
    if (homeless.empty()) return own ? own->minified() : std::string();
    std::vector<JsonMember> members;
    if (own && own->type() == JsonType::Object && !own->find("gltf")) {
        members = own->members();
    } else if (own) {
        homeless.emplace_back("scene", *own);
    }
    JsonWriter json(JsonWriter::Layout::OneLine);
    json.object([&] {
        for (const auto& [name, value] : members) json.key(name).raw(value.minified());
        json.key("gltf").object([&] {
            for (const auto& [path, value] : homeless) json.key(path).raw(value.minified());
        });
    });
    return json.text();
}

void describe_scene(const Document& document, const OptionalJson& chosen) {
    ir::Scene& scene = document.job.scene;
    if (chosen) scene.info.name = document.name_of(*chosen);
    const OptionalJson copyright = member(document.root.at("asset"), "copyright");
    if (copyright && copyright->type() == JsonType::String)
        scene.info.description = scene.add_text(copyright->string());
    scene.info.extras = scene.add_text(scene_extras(document, chosen));
    const auto perspective = std::ranges::find(scene.cameras, Projection::Perspective, &Camera::projection);
    if (perspective != scene.cameras.end()) scene.info.camera = static_cast<Index>(perspective - scene.cameras.begin());
}

/// Does all that needs the document, and returns what is left to do.
std::pair<Hierarchy, std::vector<PlainPlacement>> read_document(const ImportJob& job) {
    Document document(job);
    check_extensions(document);
    Buffers buffers(document);
    const OptionalJson chosen = choose_scene(document);
    Hierarchy hierarchy = read_hierarchy(document, chosen);
    Meshes meshes(document, buffers, hierarchy, read_materials(document, buffers));
    std::vector<PlainPlacement> plain = place_nodes(document, buffers, hierarchy, meshes);
    describe_scene(document, chosen);
    read_rig(document, buffers, hierarchy, meshes);
    meshes.read_geometry();
    return {std::move(hierarchy), std::move(plain)};
}

}  // namespace
}  // namespace gltf

void read_gltf(const ImportJob& job) {
    const auto [hierarchy, plain] = gltf::read_document(job);
    add_placements(plain, hierarchy, job.scene.placements);
}

}  // namespace ludus
