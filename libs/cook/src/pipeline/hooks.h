#pragma once

#include "ludus/cook/cook.h"
#include "stages/job.h"

namespace ludus {

/// How an update takes part in a cook.
struct CookHooks {
    const EarlierImages* earlier_images = nullptr;
    /// Called once the files have their names, while no other cook can replace them.
    std::function<void(const CookJob& job, Resolver& files, const Report& report)> committed;
};

[[nodiscard]] Report cook(const std::filesystem::path& entry, const std::filesystem::path& folder,
                          const CookOptions& options, const CookHooks& hooks, Progress& progress);

}  // namespace ludus
