#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

namespace ludus {

/// Tells the caller how a long operation is going, and lets the caller cancel it.
class Progress {
public:
    /// Takes the stage's name and the fraction of it that is done; returns false to cancel.
    /// It is called from any thread, but from one at a time.
    using Observer = std::function<bool(std::string_view stage, double fraction)>;

    Progress() = default;
    explicit Progress(Observer observer) : observer_(std::move(observer)) {}

    /// Starts a stage of `total` units of work. Like advance(), it throws a CANCELLED Failure once cancelled.
    void begin(std::string stage, std::uint64_t total);
    /// Thread-safe. Call it for every block of work, not for every element; advance(0) only polls.
    void advance(std::uint64_t units);

private:
    Observer observer_;
    std::mutex mutex_;
    std::string stage_;
    std::uint64_t total_ = 0;
    std::uint64_t done_ = 0;
    bool cancelled_ = false;
};

}  // namespace ludus
