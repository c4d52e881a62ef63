#include "assembly/library.h"

#include <numeric>

#include "assembly/shapes.h"
#include "rules.h"

namespace ludus::world {
namespace {

/// Appends `rows`, each after `adjust`.
template <class Row, class Adjust>
void append(std::vector<Row>& table, std::span<const Row> rows, const Adjust& adjust) {
    for (const Row& row : rows) adjust(table.emplace_back(row));
}

MeshInfo shape_info(ItemKind kind) {
    const MeshView mesh = shape_mesh(kind);
    MeshInfo info{.vertex_count = row_count(mesh.positions.size()), .triangle_count = row_count(mesh.triangles.size())};
    for (const Vec3& position : mesh.positions) info.bounds.grow(position);
    return info;
}

}  // namespace

Index row_count(std::size_t size) {
    if (size >= kNone) fail(code::kLimitExceeded, {}, "the World has more than 2^32 rows in one table");
    return static_cast<Index>(size);
}

const Asset* asset_of(const World& world, const Assets& assets, std::string_view source) {
    const auto named = world.sources.find(source);
    const auto asset = named == world.sources.end() ? assets.end() : assets.find(named->second.asset);
    return asset == assets.end() || !asset->second ? nullptr : &*asset->second;
}

Library::Library(const World& world, const Assets& assets) {
    for (const auto& [name, source] : world.sources) {
        if (const Asset* asset = asset_of(world, assets, name)) add_source(name, *asset);
    }
    add_own(world);
    apply_material_edits(world);
    object_sizes.reserve(objects.size());
    for (const Object& object : objects) {
        object_sizes.push_back(size_of(std::span(parts).subspan(object.first_part, object.part_count), meshes));
    }
}

BundleRows Library::add_bundle(const Asset& asset) {
    const auto [known, is_new] = bundle_with_digest_.try_emplace(asset.bundle().digest(), bundles.size());
    if (!is_new) return bundles[known->second];

    const BundleRows first{asset,
                           row_count(strings.size()),
                           row_count(meshes.size()),
                           row_count(textures.size()),
                           row_count(images.size()),
                           row_count(levels.size()),
                           row_count(media.size())};
    const SceneTables& tables = asset.tables();
    strings += tables.strings;
    append(meshes, tables.meshes, [&](MeshInfo& mesh) { mesh.name = first.moved(mesh.name); });
    append(textures, tables.textures, [&](TextureNode& node) { node.image = moved(node.image, first.images); });
    append(images, tables.images, [&](ImageInfo& image) {
        image.source = first.moved(image.source);
        image.first_level += first.levels;
    });
    levels.insert(levels.end(), tables.image_levels.begin(), tables.image_levels.end());
    append(media, tables.media, [&](Medium& medium) { medium.name = first.moved(medium.name); });
    return bundles.emplace_back(first);
}

void Library::add_source(const std::string& name, const Asset& asset) {
    const SourceRows& first = sources.emplace_back(add_bundle(asset), name, first_own_material, row_count(parts.size()),
                                                   row_count(objects.size()));
    const SceneTables& tables = asset.tables();
    first_own_material = row_count(first_own_material + tables.materials.size());
    parts.resize(parts.size() + tables.parts.size());
    append(objects, tables.objects, [&](Object& object) {
        object.name = first.moved(object.name);
        object.first_part += first.parts;
    });
}

void Library::add_own(const World& world) {
    first_own_mesh = row_count(meshes.size());
    first_own_object = row_count(objects.size());
    for (const auto& [id, edit] : world.materials) {
        if (!id.source.empty()) break;
        own.push_back({id.key, {row_count(strings.size()), row_count(id.key.size())}});
        strings += id.key;
        for (std::size_t shape = 0; shape < kShapes.size(); ++shape) {
            objects.push_back({own.back().name, row_count(parts.size()), 1});
            parts.emplace_back();
        }
    }
    if (!own.empty()) std::ranges::transform(kShapes, std::back_inserter(meshes), shape_info);
}

void Library::apply_material_edits(const World& world) {
    materials.resize(first_own_material + own.size());
    for (Index row = 0; row < materials.size(); ++row) materials[row] = authored_material(row);
    std::vector<Index> shown(materials.size());
    std::ranges::iota(shown, Index{0});
    for (const auto& [id, edit] : world.materials) {
        const Index row = find(id);
        if (row == kNone) continue;
        materials[row] = with_edit(materials[row], edit);
        if (edit.emission_off) materials[row].emission = {};
        if (const Index target = edit.mapped_to ? find(*edit.mapped_to) : kNone; target != kNone) shown[row] = target;
    }
    fill_parts(shown);

    // A mix may only refer to earlier rows, so a mapped material also takes its target's values for the mixes' sake.
    std::vector<std::pair<Index, Material>> copies;
    for (Index row = 0; row < shown.size(); ++row) {
        const Material& target = materials[shown[row]];
        if (shown[row] == row || target.model == MaterialModel::Mix) continue;
        copies.emplace_back(row, target).second.name = materials[row].name;
    }
    for (const auto& [row, material] : copies) materials[row] = material;
}

void Library::fill_parts(std::span<const Index> shown) {
    auto next = parts.begin();
    for (const SourceRows& first : sources) {
        for (const Part& part : first.asset.tables().parts) {
            *next++ = {part.mesh + first.meshes, shown[part.material + first.materials],
                       moved(part.inside, first.media), moved(part.outside, first.media)};
        }
    }
    for (const Index material : shown.subspan(first_own_material)) {
        for (Index shape = 0; shape < kShapes.size(); ++shape) *next++ = {first_own_mesh + shape, material};
    }
}

const SourceRows* Library::source(std::string_view name) const {
    const auto found = std::ranges::lower_bound(sources, name, std::less<>{}, &SourceRows::name);
    return found != sources.end() && found->name == name ? &*found : nullptr;
}

Index Library::find(const MaterialId& id) const {
    if (!id.source.empty()) {
        const SourceRows* first = source(id.source);
        return first == nullptr ? kNone : moved(first->asset.find_material(id.key), first->materials);
    }
    const auto found = std::ranges::lower_bound(own, id.key, {}, &OwnMaterial::key);
    if (found == own.end() || found->key != id.key) return kNone;
    return first_own_material + static_cast<Index>(found - own.begin());
}

MaterialId Library::material_id(Index material) const {
    if (material >= first_own_material) return {{}, own[material - first_own_material].key};
    const SourceRows& first = holder_of(sources, material, &SourceRows::materials);
    return {first.name, first.asset.material_key(material - first.materials)};
}

Material Library::authored_material(Index material) const {
    if (material >= first_own_material) return {.name = own[material - first_own_material].name};
    const SourceRows& first = holder_of(sources, material, &SourceRows::materials);
    Material result = first.asset.tables().materials[material - first.materials];
    for (StringRef* text : {&result.name, &result.source_model, &result.extras}) *text = first.moved(*text);
    for (Index* other : {&result.mix.first, &result.mix.second}) *other = moved(*other, first.materials);
    for_each_texture(result, [&](Index& texture) { texture = moved(texture, first.textures); });
    return result;
}

Index Library::shape_object(ItemKind kind, const std::string& material) const {
    const Index row = find({{}, material});
    if (row == kNone) return kNone;
    return first_own_object + 2 * (row - first_own_material) + (kind == kShapes[0] ? 0 : 1);
}

}  // namespace ludus::world
