#pragma once

// Timing whole processes.

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "ludus/core/result.h"

namespace ludus::bench {

using Path = std::filesystem::path;

struct Command {
    Path program;
    std::vector<std::string> arguments;
    Path output;  ///< Removed before each run, so that a program cannot find its work done.
};

struct Usage {
    double wall_seconds = 0;
    double cpu_seconds = 0;
    double peak_mib = 0;
    double output_mib = 0;
};

/// Throws, with the end of what the program printed, unless it exits with status 0.
Usage run(const Command& command);

/// Does one run of a contender. Round 0 warms the caches and does not count.
using Trial = std::function<Usage(unsigned round)>;

/// The medians of each trial over `rounds` rounds, each of which starts with another trial, so that a drift of the
/// machine favours none. A trial that fails leaves the race.
[[nodiscard]] std::vector<Result<Usage>> race(std::span<const Trial> trials, unsigned rounds);

[[nodiscard]] double median(std::vector<double> values);

}  // namespace ludus::bench
