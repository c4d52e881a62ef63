#pragma once

#include <string>

namespace ludus::bench {

/// The build and the hardware that a run's figures belong to.
struct Machine {
    std::string version;
    std::string revision;
    std::string compiler;
    std::string configuration;
    bool is_sanitized = false;
    bool is_optimized = false;

    std::string processor;
    std::size_t threads = 0;
    double memory_gib = 0;
    std::string system;
    double load = 0;  ///< The system's average over the minute before the run.
};

[[nodiscard]] const Machine& this_machine();

}  // namespace ludus::bench
