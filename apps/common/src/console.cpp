#include "ludus/app/console.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <vector>

#include <fmt/format.h>

#include "ludus/core/result.h"

namespace ludus::app {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else.
std::atomic<bool> was_interrupted = false;

void print_message(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

void print_groups(const Diagnostics& log, Severity severity, std::size_t lines_per_code) {
    std::vector<std::vector<const Diagnostic*>> groups;
    for (const Diagnostic& entry : log.entries()) {
        if (entry.severity != severity) continue;
        const auto group = std::ranges::find(groups, entry.code, [](const auto& lines) { return lines.front()->code; });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&entry);
    }
    for (const auto& group : groups) {
        const std::size_t shown = std::min(group.size(), lines_per_code);
        for (std::size_t i = 0; i < shown; ++i) {
            const bool has_more = i + 1 == shown && shown < group.size();
            print_message(fmt::format("  {}{}", to_string(*group[i]),
                                      has_more ? fmt::format(" and {} more", group.size() - shown) : ""));
        }
    }
}

}  // namespace

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail(code::kWriteFailed, {}, "standard output cannot be written: " + std::generic_category().message(errno));
    }
}

void print(const Diagnostic& diagnostic) { print_message(to_string(diagnostic)); }

void print(const Diagnostics& log) {
    print_groups(log, Severity::Error, 3);
    print_groups(log, Severity::Warning, 3);
    print_groups(log, Severity::Info, 1);
}

void catch_signals() {
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return was_interrupted; }

}  // namespace ludus::app
