#pragma once

#include "ludus/app/command_line.h"
#include "ludus/cook/cook.h"

namespace ludus::app {

/// Adds --profile, and an option for each limit of the budget.
void add_budget_options(CLI::App& command, CookOptions& options);
/// After parsing, refuses a limit that was given without the profile that it belongs to.
void check_budget_options(const CLI::App& command, const CookOptions& options);

}  // namespace ludus::app
