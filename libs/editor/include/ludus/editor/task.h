#pragma once

#include <functional>
#include <future>
#include <mutex>
#include <string>

#include "ludus/core/progress.h"
#include "ludus/core/result.h"

namespace ludus::editor {

/// Something to do on the editor's thread. It may throw a Failure.
using Action = std::function<void()>;

/// Long work on a thread of its own. Destroying it cancels the work, and waits for it.
class Task {
public:
    /// `work` returns what is to be done with its result.
    Task(std::string title, std::function<Action(Progress&)> work);
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() { cancel(); }

    struct Status {
        std::string stage;
        double fraction = 0;
        bool cancelled = false;
    };

    [[nodiscard]] const std::string& title() const { return title_; }
    [[nodiscard]] Status status() const;
    void cancel();
    [[nodiscard]] bool done() const;
    /// Once, when it is done.
    [[nodiscard]] Result<Action> take() { return outcome_.get(); }

private:
    std::string title_;
    mutable std::mutex mutex_;
    Status status_;
    std::future<Result<Action>> outcome_;
};

}  // namespace ludus::editor
