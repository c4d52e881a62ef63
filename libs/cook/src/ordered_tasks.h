#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace ludus {

/// The part of a task that must happen in order, such as writing its result. It owns that result.
using Finish = std::move_only_function<void()>;

struct OrderedTask {
    std::uint64_t work = 0;    ///< About how many bytes it reads and writes.
    std::uint64_t memory = 0;  ///< The most that it allocates, from its start until its Finish has run.
    std::function<Finish()> run;
};

/// Runs tasks in parallel, and their Finishes one at a time in the tasks' order. The tasks under way hold at most
/// `memory_limit`, unless there is only one. Of several exceptions, the first in that order comes out.
void run_in_order(std::span<const OrderedTask> tasks, std::uint64_t memory_limit);

}  // namespace ludus
