#include "problems.h"

#include <fmt/format.h>

#include "assembly/library.h"
#include "file/format.h"
#include "rules.h"

namespace ludus::world {
namespace {

/// Tells whether what an edit names is gone. What may be in an entry that could not be read is not.
class Targets {
public:
    Targets(const World& world, const Assets& assets) : world_(world), assets_(assets) {}

    /// `find` is the Asset's lookup for what `key` names.
    [[nodiscard]] bool lack(ItemId id, const std::string& key, Index (Asset::*find)(std::string_view) const) const {
        const auto item = world_.items.find(id);
        if (item == world_.items.end()) return has_all_items_;
        if (item->second.kind != ItemKind::Scene) return !is_light(item->second.kind) || !key.empty();
        const Asset* asset = asset_of(world_, assets_, item->second.uses);
        return asset != nullptr && (asset->*find)(key) == kNone;
    }

    [[nodiscard]] bool lack(const MaterialId& id) const {
        if (id.source.empty()) return has_all_materials_ && !world_.materials.contains(id);
        if (!world_.sources.contains(id.source)) return has_all_sources_;
        const Asset* asset = asset_of(world_, assets_, id.source);
        return asset != nullptr && asset->find_material(id.key) == kNone;
    }

private:
    [[nodiscard]] bool has_all(std::string_view list) const {
        return !std::ranges::contains(world_.unread, list, &UnreadEntry::section);
    }

    const World& world_;
    const Assets& assets_;
    bool has_all_items_ = has_all(kItems);
    bool has_all_materials_ = has_all(kMaterials);
    bool has_all_sources_ = has_all(kSources);
};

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
    const Targets targets(world, assets);
    std::vector<UnmatchedEdit> edits;
    for (const auto& [id, edit] : world.nodes) {
        if (!targets.lack(id.item, id.path, &Asset::find_node)) continue;
        edits.push_back({fmt::format("node '{}' of item {}", id.path, id.item), Put<NodeId, NodeEdit>{id}});
    }
    for (const auto& [id, edit] : world.lights) {
        if (!targets.lack(id.item, id.key, &Asset::find_light)) continue;
        edits.push_back({fmt::format("light '{}' of item {}", id.key, id.item), Put<LightId, LightEdit>{id}});
    }
    for (const auto& [id, edit] : world.materials) {
        if (targets.lack(id)) {
            edits.push_back({fmt::format("material '{}'", to_string(id)), Put<MaterialId, MaterialEdit>{id}});
        } else if (edit.mapped_to && targets.lack(*edit.mapped_to)) {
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
