#include "ludus/editor/task.h"

namespace ludus::editor {

Task::Task(std::string title, std::function<Action(Progress&)> work)
    : title_(std::move(title)), outcome_(std::async(std::launch::async, [this, work = std::move(work)]() mutable {
          Progress progress([this](std::string_view stage, double fraction) {
              const std::scoped_lock lock(mutex_);
              status_.stage = stage;
              status_.fraction = fraction;
              return !status_.cancelled;
          });
          // What the work holds, such as a copy of the World, is freed on this thread too.
          return guarded([&] { return std::exchange(work, {})(progress); });
      })) {}

Task::Status Task::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void Task::cancel() {
    const std::scoped_lock lock(mutex_);
    status_.cancelled = true;
}

bool Task::done() const { return outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

}  // namespace ludus::editor
