#include "stages/job.h"

namespace ludus {
namespace {

// What the images being read and decoded may hold together, however many threads there are.
constexpr std::uint64_t kTaskMemory = std::uint64_t{768} << 20U;

}  // namespace

void run_tasks(CookJob& job, std::string stage, std::vector<OrderedTask> tasks) {
    std::uint64_t work = 0;
    for (OrderedTask& task : tasks) {
        work += task.work;
        task.run = [&job, units = task.work, run = std::move(task.run)] {
            job.progress.advance(0);
            Finish finish = run();
            job.progress.advance(units);
            return finish;
        };
    }
    job.progress.begin(std::move(stage), work);
    run_in_order(tasks, kTaskMemory);
}

}  // namespace ludus
