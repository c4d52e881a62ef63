#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

#include "ludus/scene/bundle.h"
#include "ludus/world/world.h"

namespace ludus::world {

/// A cooked scene, and the keys by which a World names its nodes, materials and lights. Copies share everything,
/// and any thread may use them. The keys are worked out when they are first asked for.
class Asset {
public:
    explicit Asset(Bundle bundle);

    [[nodiscard]] const Bundle& bundle() const;
    /// The bundle's, with a node added for each placement that has none, so that it too can be selected and moved.
    [[nodiscard]] const SceneTables& tables() const;

    [[nodiscard]] std::string node_path(Index node) const;
    [[nodiscard]] const std::string& material_key(Index material) const;
    [[nodiscard]] const std::string& light_key(Index light) const;

    /// Each gives kNone if there is no such thing.
    [[nodiscard]] Index find_node(std::string_view path) const;
    [[nodiscard]] Index find_material(std::string_view key) const;
    [[nodiscard]] Index find_light(std::string_view key) const;

    /// What a NodeEdit turns and scales about, in the asset's space.
    [[nodiscard]] DVec3 pivot(Index node) const;
    /// Takes the node's space to the asset's.
    [[nodiscard]] const Affine& to_asset(Index node) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Each asset, or why it could not be opened.
using Assets = std::map<AssetId, Result<Asset>, std::less<>>;

/// Marks a project's folder.
inline constexpr std::string_view kProjectFile = "ludus-project.json";

/// The nearest folder at or above `path` that is a project, as an absolute path.
[[nodiscard]] std::optional<std::filesystem::path> find_project(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path asset_folder(const std::filesystem::path& project, const AssetId& id);
[[nodiscard]] bool is_asset_id(std::string_view text);

/// Opens and checks an asset's bundle. Fails with ASSET_MISSING or BUNDLE_DAMAGED.
[[nodiscard]] Result<Asset> open_asset(const std::filesystem::path& project, const AssetId& id);
[[nodiscard]] Assets open_assets(const std::filesystem::path& project, const World& world);

}  // namespace ludus::world
