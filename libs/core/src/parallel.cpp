#include "ludus/core/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace ludus {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
    // A small job never wakes the workers, whose start would cost more than the job.
    if (count <= 1 || thread_count() == 1) {
        for (std::size_t index = 0; index < count; ++index) task(index);
        return;
    }
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t failed_index = count;
    std::exception_ptr failure;
    // Indices are handed out in order, so every task below a failed one has started and will finish.
    const auto drain = [&](std::size_t /*lane*/) {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                task(index);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
    };
    // Isolation keeps a thread that waits here from taking up an outer task, whose memory would add to this one's.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, std::min(count, thread_count()), drain, tbb::simple_partitioner()); });
    if (failure) std::rethrow_exception(failure);
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& task) {
    parallel_for((count + grain - 1) / grain,
                 [&](std::size_t range) { task(range * grain, std::min(count, (range + 1) * grain)); });
}

std::size_t thread_count() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()); }

}  // namespace ludus
