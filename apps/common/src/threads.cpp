#include "ludus/app/threads.h"

#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace ludus::app {
namespace {

// By default glibc grows a thread's heap by one allocation at a time. For thousands of small meshes that is as many
// system calls, each of which stalls the other threads' page faults. Pages cost nothing until they are written.
void grow_heaps_in_large_steps() {
    constexpr int kStep = 16 << 20;
    // Setting either value stops the other from adapting. From this size on, an Array maps its own memory too.
    constexpr int kLeastMapped = 4 << 20;
    mallopt(M_TOP_PAD, kStep);
    mallopt(M_MMAP_THRESHOLD, kLeastMapped);
}

}  // namespace

int run_with_threads(std::optional<std::size_t> threads, const std::function<int()>& work) {
    grow_heaps_in_large_steps();
    if (!threads) return work();
    // An arena alone gets no more threads than there are cores.
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, *threads);
    return tbb::task_arena(static_cast<int>(*threads)).execute(work);
}

}  // namespace ludus::app
