#include "ludus/app/threads.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace ludus::app {

int run_with_threads(std::optional<std::size_t> threads, const std::function<int()>& work) {
    if (!threads) return work();
    // An arena alone gets no more threads than there are cores.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, *threads);
    return tbb::task_arena(static_cast<int>(*threads)).execute(work);
}

}  // namespace ludus::app
