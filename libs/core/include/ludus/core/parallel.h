#pragma once

// Parallel work runs in the TBB arena of the calling thread. To choose the threads, or to run serially, call a
// library inside `tbb::task_arena(n).execute(...)`.

#include <cstddef>
#include <functional>

namespace ludus {

/// Calls `task` for each index below `count`. If tasks throw, the exception of the lowest index comes out, so that
/// a fault is reported the same way for any number of threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t index)>& task);

/// Calls `task` for consecutive ranges of `grain` indices. The ranges do not depend on the number of threads.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t begin, std::size_t end)>& task);

/// How many threads the current arena has, the caller included.
[[nodiscard]] std::size_t thread_count();

}  // namespace ludus
