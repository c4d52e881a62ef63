#pragma once

// A page for a person beside the report: a rendered picture, the counts, the use of a budget and each loss.

#include <filesystem>
#include <string_view>

#include "ludus/cook/cook.h"

namespace ludus {

inline constexpr std::string_view kPreviewFile = "import-report.html";

struct PreviewOptions {
    std::uint32_t size = 640;  ///< Of a picture's longer side, in pixels.
    std::uint32_t samples = 32;
    bool denoise = false;
    /// The program that renders. If empty, `ludus-render` beside the running program, or else on the PATH.
    std::filesystem::path renderer;
};

/// Writes kPreviewFile into the folder that cook() has filled, given that call's arguments and its report. Under a
/// budget it also cooks the entry in full, into a temporary folder, to show and measure what the budget cost.
[[nodiscard]] Result<> write_preview(const std::filesystem::path& entry, const std::filesystem::path& folder,
                                     const CookOptions& options, const Report& report,
                                     const PreviewOptions& preview_options, Progress& progress);

}  // namespace ludus
