#pragma once

#include <fmt/format.h>

#include "shell.h"

namespace ludus::test {

/// Runs one of the built programs, after shell commands that set its limits.
inline ShellRun run_program(const Scratch& folder, std::string_view command, std::string_view limits = "") {
    return run_shell(folder, fmt::format("{} '{}'/{}", limits, LUDUS_BIN, command));
}

inline const std::string kObjTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
inline const std::string kPbrtTriangle = "Shape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 0 1 0]\n";
inline const std::string kPfmPixel = "PF\n1 1\n-1\nAAA?AAA>AAA=";

}  // namespace ludus::test
