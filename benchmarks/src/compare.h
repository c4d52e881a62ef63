#pragma once

// The two ways to compare programs. Each gives rows of a Markdown table, with ratios to the first program: ours.

#include <span>
#include <string>
#include <vector>

#include "programs.h"

namespace ludus::bench {

struct Row {
    std::string program;
    /// The cells after the program's name, or else one cell that says why there are none.
    std::vector<std::string> cells;
    std::optional<Diagnostic> failure;
};

using Rows = std::vector<Row>;
using Columns = std::vector<std::string_view>;

inline const Columns kUsageColumns = {"wall s", "CPU s", "peak MiB", "output MiB", "time / ours", "memory / ours"};

/// Whole processes.
[[nodiscard]] Rows compare_usage(std::span<const Contender> contenders, unsigned rounds);

struct Sampling {
    Film film;
    unsigned samples = 0;
    unsigned reference_samples = 0;
    unsigned rounds = 0;
    Path references;  ///< The folder that keeps converged images between runs.
};

inline const Columns kErrorColumns = {"render s", "M samples/s", "relative MSE", "time a sample / ours",
                                      "time to equal error / ours"};

/// Rendering alone, by its speed and by its error against the same renderer's converged image.
[[nodiscard]] Rows compare_error(std::span<const Renderer> renderers, const Sampling& sampling);

}  // namespace ludus::bench
