#include "ordered_tasks.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

#include <tbb/task_group.h>

#include "ludus/core/parallel.h"

namespace ludus {
namespace {

// Less than this takes about as long as starting a thread.
constexpr std::uint64_t kWorkPerThread = std::uint64_t{256} << 10U;
// One under way and one done keep a thread busy. More would only wait in memory for the disk.
constexpr std::size_t kTasksPerThread = 2;

Finish run_deferring_failure(const OrderedTask& task) {
    try {
        return task.run();
    } catch (...) {
        return [failure = std::current_exception()] { std::rethrow_exception(failure); };
    }
}

// No thread waits for its turn to finish: it leaves its result, and whoever brings the oldest one finishes all that
// are ready.
class Queue {
public:
    Queue(std::span<const OrderedTask> tasks, std::uint64_t memory_limit, std::size_t threads)
        : tasks_(tasks), memory_limit_(memory_limit), window_(kTasksPerThread * threads), ready_(tasks.size()) {}

    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            changed_.wait(lock, [&] { return is_spent() || next_fits(); });
            if (is_spent()) return;
            const std::size_t index = started_++;
            memory_ += tasks_[index].memory;
            lock.unlock();
            Finish finish = run_deferring_failure(tasks_[index]);
            lock.lock();
            ready_[index] = std::move(finish);
            if (index == finished_) finish_ready(lock);
        }
    }

    [[nodiscard]] std::exception_ptr failure() const { return failure_; }

private:
    [[nodiscard]] bool is_spent() const { return failure_ || started_ == tasks_.size(); }

    [[nodiscard]] bool next_fits() const {
        const std::uint64_t needed = tasks_[started_].memory;
        return needed == 0 || memory_ == 0 || (memory_ + needed <= memory_limit_ && started_ - finished_ < window_);
    }

    void finish_ready(std::unique_lock<std::mutex>& lock) {
        while (!failure_ && finished_ < ready_.size() && ready_[finished_]) {
            lock.unlock();
            std::exception_ptr failure;
            try {
                std::exchange(ready_[finished_], nullptr)();
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            failure_ = failure;
            memory_ -= tasks_[finished_++].memory;
            changed_.notify_all();
        }
    }

    std::span<const OrderedTask> tasks_;
    std::uint64_t memory_limit_;
    std::size_t window_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Finish> ready_;
    std::size_t started_ = 0;
    std::size_t finished_ = 0;
    std::uint64_t memory_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void run_in_order(std::span<const OrderedTask> tasks, std::uint64_t memory_limit) {
    std::uint64_t work = 0;
    for (const OrderedTask& task : tasks) work += task.work;
    // Even asking for the number of threads starts TBB, which a small job does without.
    const std::uint64_t useful = std::min<std::uint64_t>(tasks.size(), work / kWorkPerThread);
    const std::size_t threads = useful <= 1 ? 1 : std::min<std::uint64_t>(useful, thread_count());
    Queue queue(tasks, memory_limit, threads);
    if (threads == 1) {
        queue.work();
    } else {
        // Not isolated, unlike parallel_for: a thread that runs out of tasks helps with the loops inside the others.
        tbb::task_group group;
        for (std::size_t i = 1; i < threads; ++i) {
            group.run([&] { queue.work(); });
        }
        group.run_and_wait([&] { queue.work(); });
    }
    if (queue.failure()) std::rethrow_exception(queue.failure());
}

}  // namespace ludus
