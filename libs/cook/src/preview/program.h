#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "ludus/core/progress.h"

namespace ludus::preview {

/// Runs a program, without a shell, and waits for it. A bare name is looked for on the PATH. What it prints goes to
/// `log`, and into the Failure if it fails. Cancelling ends it.
void run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                 const std::filesystem::path& log, Progress& progress);

}  // namespace ludus::preview
