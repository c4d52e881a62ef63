#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ludus/cook/budget.h"
#include "ludus/import/resolver.h"

namespace ludus {

enum class CookStatus : std::uint8_t {
    Complete,
    Incomplete,  ///< Part of the geometry could not be read.
    Failed,
};

/// "complete", "incomplete" or "failed".
[[nodiscard]] std::string_view to_string(CookStatus status);

struct SceneCounts {
    std::uint64_t triangles = 0;  ///< As placed: a mesh counts once for each of its placements.
    std::uint64_t vertices = 0;   ///< As placed.
    std::uint64_t meshes = 0;
    std::uint64_t placements = 0;
    std::uint64_t nodes = 0;
    std::uint64_t materials = 0;
    std::uint64_t images = 0;  ///< Of a cooked scene, those that could be read.
    std::uint64_t lights = 0;  ///< Other than emitting surfaces.
    std::uint64_t cameras = 0;
    std::uint64_t media = 0;
};

/// What a cook read, what it made, and what it changed on the way.
struct Report {
    std::string importer;  ///< The format's name; empty if the cook failed before it knew.
    std::string entry;
    bool dry_run = false;
    SceneCounts source;
    SceneCounts cooked;
    std::uint64_t bundle_bytes = 0;
    std::vector<Input> inputs;
    std::optional<BudgetReport> budget;  ///< Under Profile::Budget; after a failure, as far as the plan got.
    Diagnostics diagnostics;
    std::optional<Diagnostic> failure;  ///< Why there is no bundle.
    /// The text of import-report.json: all of the above, and the cooked camera, environment and materials.
    std::string json;

    [[nodiscard]] CookStatus status() const;
};

/// Lines for a person: what was imported and whether whole, its counts, and its use of a budget.
[[nodiscard]] std::string summarize(const Report& report);

}  // namespace ludus
