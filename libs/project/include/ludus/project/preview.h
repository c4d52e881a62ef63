#pragma once

// Importing is preview, then commit. Both may take long, touch no Session, and are meant for a worker thread;
// `progress` cancels them. To discard a preview, destroy it.

#include <optional>

#include "ludus/cook/cook.h"
#include "ludus/project/project.h"

namespace ludus::project {

struct ImportRequest {
    std::filesystem::path entry;
    CookOptions options;   ///< Its environment is the chosen one; empty uses the source's lighting.
    std::string replaces;  ///< The name of the source that is reimported; empty adds a new one.
    std::string name;      ///< Of a new source; empty names it after the entry.
};

struct Preview {
    ImportRequest request;  ///< To choose another environment, change a copy and preview that.
    Report report;
    CookedAsset asset;  ///< Its bundle is the scene to look at, and its id stands for all that was previewed.
};

/// Cooks into memory, and writes nothing.
[[nodiscard]] Result<Preview> preview(ImportRequest request, Progress& progress);

/// What Session::accept() takes.
struct Import {
    ImportRequest request;
    CookedAsset asset;
};

/// Refuses with SOURCE_CHANGED if an input differs from what was previewed. Then it publishes the asset, or without a
/// project leaves it in memory until the World is saved.
[[nodiscard]] Result<Import> commit(const Preview& preview, const std::optional<Project>& project, Progress& progress);

/// The import of a scene that is cooked already: a bundle, or a cook's folder. It cannot be reimported.
[[nodiscard]] Result<Import> read_bundle(const std::filesystem::path& path, const std::string& name = {});

}  // namespace ludus::project
