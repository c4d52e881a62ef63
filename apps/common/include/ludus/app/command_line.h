#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "ludus/app/console.h"

namespace ludus::app {

/// The body of every main(). Adds --version, parses the arguments and calls `run`, which returns the exit status.
/// Wrong usage, and a CLI::ParseError from `run`, print a message and give kWrongUsage; a Failure prints its
/// diagnostic and gives kFailed. Meanwhile Ctrl-C sets interrupted().
[[nodiscard]] int run_program(CLI::App& program, int argc, const char* const* argv, const std::function<int()>& run);

}  // namespace ludus::app
