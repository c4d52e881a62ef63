#pragma once

// A project is a folder of Worlds and of the cooked assets that they use. The catalog is the folder `assets` itself:
// an asset is named by its content, appears whole and never changes, so no index can fall out of step.

#include <filesystem>
#include <vector>

#include "ludus/core/progress.h"
#include "ludus/world/asset.h"

namespace ludus::project {

/// Where an asset came from.
struct Provenance {
    std::string report;  ///< The text of import-report.json, which has the inputs' digests.
    std::string licence;
};

struct CookedAsset {
    world::AssetId id;
    Bundle bundle;
    Provenance provenance;
};

/// With ".luworld.json" if it lacks that, and through any link, so that saving replaces the file and not the link.
[[nodiscard]] std::filesystem::path world_file(std::filesystem::path path);

/// It holds only the folder's path, and any thread may use it.
class Project {
public:
    /// Makes `folder` a project, unless it is one.
    [[nodiscard]] static Result<Project> create(const std::filesystem::path& folder);
    /// The project that is or holds `path`.
    [[nodiscard]] static Result<Project> open(const std::filesystem::path& path);

    /// Absolute.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    /// The World that the project's folder stands for, which need not exist: main.luworld.json, or else the only one.
    [[nodiscard]] std::filesystem::path main_world() const;
    [[nodiscard]] std::vector<std::filesystem::path> worlds() const;
    [[nodiscard]] std::vector<world::AssetId> assets() const;

    [[nodiscard]] Result<Provenance> provenance(const world::AssetId& id) const;
    /// Checks every byte of an asset against its name.
    [[nodiscard]] Result<> verify(const world::AssetId& id) const;
    /// The same for one whose bundle open_asset() has checked already.
    [[nodiscard]] Result<> verify(const world::AssetId& id, const Bundle& bundle) const;
    /// Adds assets durably. It replaces a damaged copy, and leaves a sound one alone.
    [[nodiscard]] Result<> publish(std::span<const CookedAsset> assets, Progress& progress) const;

private:
    explicit Project(std::filesystem::path folder) : folder_(std::move(folder)) {}

    std::filesystem::path folder_;
};

}  // namespace ludus::project
