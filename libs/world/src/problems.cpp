#include "problems.h"

#include <fmt/format.h>

#include "assembly/library.h"
#include "rules.h"

namespace ludus::world {
namespace {

/// `find` is the Asset's lookup for what `key` names.
bool is_gone(const World& world, const Assets& assets, ItemId id, const std::string& key,
             Index (Asset::*find)(std::string_view) const) {
    const auto item = world.items.find(id);
    if (item == world.items.end()) return true;
    if (item->second.kind != ItemKind::Scene) return !is_light(item->second.kind) || !key.empty();
    const Asset* asset = asset_of(world, assets, item->second.uses);
    return asset != nullptr && (asset->*find)(key) == kNone;
}

bool is_gone(const World& world, const Assets& assets, const MaterialId& id) {
    if (id.source.empty()) return !world.materials.contains(id);
    const Asset* asset = asset_of(world, assets, id.source);
    return asset == nullptr ? !world.sources.contains(id.source) : asset->find_material(id.key) == kNone;
}

void report_missing_assets(const World& world, const Assets& assets, Diagnostics& log) {
    for (const auto& [name, source] : world.sources) {
        if (asset_of(world, assets, name) != nullptr) continue;
        const auto asset = assets.find(source.asset);
        Diagnostic fault = asset != assets.end()
                               ? asset->second.error()
                               : Diagnostic{.code = code::kAssetMissing, .message = "its asset is not open"};
        fault.message = fmt::format("'{}' is left out until it is reimported: {}", name, fault.message);
        log.add(std::move(fault));
    }
}

void report_dangling_items(const World& world, Diagnostics& log) {
    for (const auto& [id, item] : world.items) {
        const bool lacks_source = item.kind == ItemKind::Scene && !world.sources.contains(item.uses);
        if (!lacks_source && (!is_shape(item.kind) || world.materials.contains({{}, item.uses}))) continue;
        log.error(code::kWorldDamaged, {},
                  fmt::format("an item is left out: the World lacks its {} '{}'", lacks_source ? "source" : "material",
                              item.uses));
    }
}

}  // namespace

std::string to_string(const MaterialId& id) { return id.source.empty() ? id.key : id.source + '/' + id.key; }

std::vector<UnmatchedEdit> unmatched_edits(const World& world, const Assets& assets) {
    std::vector<UnmatchedEdit> edits;
    for (const auto& [id, edit] : world.nodes) {
        if (!is_gone(world, assets, id.item, id.path, &Asset::find_node)) continue;
        edits.push_back({fmt::format("node '{}' of item {}", id.path, id.item), Put<NodeId, NodeEdit>{id}});
    }
    for (const auto& [id, edit] : world.lights) {
        if (!is_gone(world, assets, id.item, id.key, &Asset::find_light)) continue;
        edits.push_back({fmt::format("light '{}' of item {}", id.key, id.item), Put<LightId, LightEdit>{id}});
    }
    for (const auto& [id, edit] : world.materials) {
        if (is_gone(world, assets, id)) {
            edits.push_back({fmt::format("material '{}'", to_string(id)), Put<MaterialId, MaterialEdit>{id}});
        } else if (edit.mapped_to && is_gone(world, assets, *edit.mapped_to)) {
            MaterialEdit unmapped = edit;
            unmapped.mapped_to.reset();
            edits.push_back(
                {fmt::format("material '{}', which '{}' is mapped to,", to_string(*edit.mapped_to), to_string(id)),
                 Put<MaterialId, MaterialEdit>{id, std::move(unmapped)}});
        }
    }
    return edits;
}

Diagnostics problems(const World& world, const Assets& assets) {
    Diagnostics log;
    report_missing_assets(world, assets, log);
    report_dangling_items(world, log);
    for (const UnmatchedEdit& edit : unmatched_edits(world, assets)) {
        log.warn(code::kAssetMissing, {}, edit.description + " is not there; its edit is kept, and has no effect");
    }
    return log;
}

}  // namespace ludus::world
