#include <chrono>
#include <iostream>
#include <memory>

#include <fmt/format.h>
#include <indicators/progress_bar.hpp>
#include <unistd.h>

#include "ludus/app/console.h"

namespace ludus::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kRedrawInterval{100};
constexpr std::size_t kBarWidth = 32;

class Bar {
public:
    Bar() = default;
    Bar(const Bar&) = delete;
    Bar& operator=(const Bar&) = delete;
    ~Bar() {
        if (is_drawn_) std::cerr << "\r\x1B[K";
    }

    void show(std::string_view stage, double fraction) {
        const Clock::time_point now = Clock::now();
        if (now - last_draw_ < kRedrawInterval) return;
        last_draw_ = now;
        is_drawn_ = true;
        bar_.set_option(indicators::option::PrefixText(fmt::format("{:<22}", stage)));
        // At 100 the bar would end its line, and the next stage start another.
        bar_.set_progress(std::min<std::size_t>(99, static_cast<std::size_t>(100 * fraction)));
    }

private:
    indicators::ProgressBar bar_{indicators::option::BarWidth(kBarWidth), indicators::option::ShowPercentage(true),
                                 indicators::option::Stream(std::cerr)};
    Clock::time_point last_draw_ = Clock::now();
    bool is_drawn_ = false;
};

}  // namespace

Progress::Observer terminal_progress() {
    return [bar = isatty(STDERR_FILENO) == 1 ? std::make_shared<Bar>() : nullptr](std::string_view stage,
                                                                                  double fraction) {
        if (bar) bar->show(stage, fraction);
        return !interrupted();
    };
}

}  // namespace ludus::app
