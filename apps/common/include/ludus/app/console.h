#pragma once

// Results go to standard output; messages and progress go to standard error.

#include <string_view>

#include "ludus/core/diagnostic.h"
#include "ludus/core/progress.h"

namespace ludus::app {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;  ///< Bad input, or a failed check.
inline constexpr int kWrongUsage = 2;

/// Writes to standard output. Throws WRITE_FAILED if it cannot.
void print_result(std::string_view text);

void print(const Diagnostic& diagnostic);
/// Prints a few lines for each code: errors, then warnings, then the rest.
void print(const Diagnostics& log);

/// Makes the first Ctrl-C or SIGTERM set interrupted(), and a write past the file size limit an error.
/// A second Ctrl-C ends the process.
void catch_signals();
[[nodiscard]] bool interrupted();

/// An observer that cancels once interrupted(). On a terminal it draws a bar, from when the work has taken long
/// enough to want one until the observer is destroyed.
[[nodiscard]] Progress::Observer terminal_progress();

}  // namespace ludus::app
