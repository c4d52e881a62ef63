#include "ludus/core/progress.h"

#include "ludus/core/result.h"

namespace ludus {

void Progress::begin(std::string stage, std::uint64_t total) {
    {
        const std::scoped_lock lock(mutex_);
        stage_ = std::move(stage);
        total_ = total;
        done_ = 0;
    }
    advance(0);
}

void Progress::advance(std::uint64_t units) {
    if (!observer_) return;
    const std::scoped_lock lock(mutex_);
    done_ += units;
    const double fraction = done_ < total_ ? static_cast<double>(done_) / static_cast<double>(total_) : 1;
    cancelled_ = cancelled_ || !observer_(stage_, fraction);
    if (cancelled_) fail(code::kCancelled, {}, "cancelled");
}

}  // namespace ludus
