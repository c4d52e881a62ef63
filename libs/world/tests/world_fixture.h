#pragma once

#include <array>

#include "assembly/shapes.h"
#include "ludus/scene/bundle_writer.h"
#include "ludus/world/edits.h"

namespace ludus::world {

inline Affine moved_by(const DVec3& offset) { return to_affine({.translation = offset}); }

/// A table with two legs of one name, a rug without a node, a textured, an emitting and an unresolved material,
/// a disabled sun, a bulb on the table, and a camera. `shade` sets its one pixel, and so tells bundles apart.
inline Bundle furniture(std::uint8_t shade) {
    std::string strings;
    const auto text = [&](std::string_view name) {
        strings += name;
        return StringRef{static_cast<std::uint32_t>(strings.size() - name.size()),
                         static_cast<std::uint32_t>(name.size())};
    };
    const OutputFile file = OutputFile::in_memory("furniture");
    BundleWriter writer(file);
    std::array meshes{writer.add_mesh(shape_mesh(ItemKind::Box))};
    meshes[0].bounds = {Vec3(-0.5F), Vec3(0.5F)};
    const std::array levels{ImageLevel{writer.add_array(bytes_of(std::array{shade})), 1, 1, 1}};
    const std::array images{ImageInfo{text("oak.png"), {SampleType::U8, 1}, 0, 1}};
    const std::array textures{TextureNode{.op = TextureOp::Image, .image = 0}};
    const std::array materials{Material{.name = text("oak"), .base_color = {Vec3(1), 0}},
                               Material{.name = text("glow"), .emission = {Vec3(4)}},
                               Material{.name = text("fur"), .model = MaterialModel::Unresolved}};
    const std::array parts{Part{0, 0}, Part{0, 1}, Part{0, 2}};
    const std::array objects{Object{{}, 0, 1}, Object{{}, 1, 1}, Object{text("models/#rug"), 2, 1}};
    const std::array nodes{Node{moved_by({0, 2, 0}), text("Table")}, Node{moved_by({-1, -1, 0}), text("leg"), {}, 0},
                           Node{moved_by({1, -1, 0}), text("leg"), {}, 0}};
    const std::array placements{Placement{moved_by({-1, 1, 0}), 0, 1}, Placement{moved_by({1, 1, 0}), 1, 2},
                                Placement{Affine(1), 2}};
    const std::array lights{Light{.kind = LightKind::Distant, .direction = {1, 0, 0}},
                            Light{.position = {0, 3, 0}, .name = text("bulb"), .node = 0, .intensity = Vec3(9)}};
    const std::array cameras{Camera{.eye = {0, 0, 9}}};
    writer.finish({{.placed_triangles = 36, .film_width = 64},
                   strings,
                   meshes,
                   parts,
                   objects,
                   placements,
                   nodes,
                   materials,
                   textures,
                   images,
                   levels,
                   {},
                   lights,
                   cameras});
    return unwrap(Bundle::open(file.read_back()));
}

inline ItemId add_furniture(Document& document, std::string_view name, std::uint8_t shade) {
    const Bundle bundle = furniture(shade);
    document.add_asset(to_string(bundle.digest()), Asset(bundle));
    return unwrap(add_source(document, name, {to_string(bundle.digest()), "/game/sources/table.gltf"}));
}

}  // namespace ludus::world
