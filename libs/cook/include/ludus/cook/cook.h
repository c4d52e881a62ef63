#pragma once

// From a source scene to a bundle. The same input gives the same bytes, from any folder and on any number of threads.

#include <filesystem>
#include <optional>
#include <string_view>

#include "ludus/cook/report.h"
#include "ludus/import/import.h"
#include "ludus/scene/bundle.h"

namespace ludus {

/// The files of an output folder.
inline constexpr std::string_view kBundleFile = "scene.luscn";
inline constexpr std::string_view kReportFile = "import-report.json";
inline constexpr std::string_view kLicenceFile = "LICENSE.txt";

enum class Profile : std::uint8_t {
    Full,    ///< Keeps everything as it is.
    Budget,  ///< Fits the scene into CookOptions::budget.
};

struct CookOptions {
    std::optional<SceneFormat> format;  ///< Detected from the entry if not given.
    std::filesystem::path root;         ///< As for Resolver::open().
    /// A latitude-longitude sky for a scene that has none. It lies in the import root, and is named from there or
    /// from the working folder.
    std::filesystem::path environment;
    Profile profile = Profile::Full;
    Budget budget;
    bool strict = false;  ///< Fails on any warning or error.
    ImportOptions import;
};

/// Cooks `entry` into the three files of `folder`, which is made if need be. A failure is told by the report, and
/// leaves the disk as it was.
[[nodiscard]] Report cook(const std::filesystem::path& entry, const std::filesystem::path& folder,
                          const CookOptions& options, Progress& progress);

/// Reads and prepares the geometry and reads the images' headers, but decodes no pixel and writes nothing.
[[nodiscard]] Report dry_run(const std::filesystem::path& entry, const CookOptions& options, Progress& progress);

struct CookedScene {
    Bundle bundle;
    Report report;
    std::string licence;  ///< The text of LICENSE.txt.
};

[[nodiscard]] Result<CookedScene> cook_to_memory(const std::filesystem::path& entry, const CookOptions& options,
                                                 Progress& progress);

/// Cooks a scene that was built in code. Its indices must be in range, as an importer's are. Under a budget,
/// `options.format` says whose conventions its emission and transparency follow; the default is pbrt's.
[[nodiscard]] Result<CookedScene> cook_to_memory(ir::Scene scene, const CookOptions& options = {});

}  // namespace ludus
