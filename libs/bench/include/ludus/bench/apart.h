#pragma once

// A case in a process of its own, so that its crash, its memory and its threads touch no other.

#include "ludus/bench/results.h"
#include "ludus/core/process.h"

namespace ludus::bench {

struct Ending {
    Outcome outcome;
    std::string remarks;  ///< Lines for the user: settings that had no effect, and what a process that failed printed.
};

/// `command` calls run_case(). Unless it ends well, the evidence does not stay passed, whatever it had written: a
/// sanitizer reports a leak only as the process ends.
[[nodiscard]] Result<Ending> run_apart(const Command& command, const Path& folder, const std::string& id,
                                       Progress& progress);

}  // namespace ludus::bench
