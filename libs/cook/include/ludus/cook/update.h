#pragma once

// Cooking only what has changed. The three files are always those that cook() would write.

#include <string>
#include <vector>

#include "ludus/cook/cook.h"

namespace ludus {

/// Beside the three files: what they were made from. It holds stamps of this machine, and may be removed at any time.
inline constexpr std::string_view kRecordFile = ".ludus-record";

enum class Recook : std::uint8_t { IfChanged, Always };

/// The gist of the report of the cook that made a folder.
struct Outcome {
    CookStatus status = CookStatus::Failed;
    std::uint64_t losses = 0;  ///< How many diagnostics are warnings or errors.
};

struct Update {
    std::optional<Report> report;  ///< Empty if the folder was up to date.
    Outcome outcome;
    std::uint64_t images_copied = 0;  ///< From the earlier bundle, rather than decoded.
    /// Absolute paths: the files that were read and, for each that was missing, the folder where it should be.
    std::vector<std::string> dependencies;
};

/// As cook(), unless the program, the options, the sources and the outputs are all as the last update left them.
[[nodiscard]] Update update(const std::filesystem::path& entry, const std::filesystem::path& folder,
                            const CookOptions& options, Recook recook, Progress& progress);

/// Writes a rule for Ninja or Make that makes `bundle` depend on `dependencies`. Since those tools go by times, a
/// bundle that is older than one of them is given the present time.
[[nodiscard]] Result<> write_depfile(const std::filesystem::path& depfile, const std::filesystem::path& bundle,
                                     std::span<const std::string> dependencies);

}  // namespace ludus
