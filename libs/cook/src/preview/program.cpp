#include "preview/program.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ludus/core/file.h"
#include "ludus/core/result.h"

namespace ludus::preview {
namespace {

constexpr std::chrono::milliseconds kPollInterval{10};

/// A running program, which does not outlive this.
class Child {
public:
    Child(std::vector<std::string> words, const std::filesystem::path& log) {
        std::vector<char*> argv(words.size() + 1);
        std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                         S_IRUSR | S_IWUSR);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error == 0) return;
        fail(code::kFileUnreadable, {words[0]},
             fmt::format("cannot be started for the preview: {}; put it beside this program or on the PATH",
                         std::generic_category().message(error)));
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        if (has_ended_) return;
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }

    /// Returns whether it exited with status 0.
    bool wait(Progress& progress) {
        int status = 0;
        while (!has_ended_) {
            std::this_thread::sleep_for(kPollInterval);
            has_ended_ = waitpid(id_, &status, WNOHANG) != 0;
            // Ctrl-C reaches the child too, whose early end must not pass for a finished picture.
            progress.advance(0);
        }
        return status == 0;
    }

private:
    pid_t id_ = 0;
    bool has_ended_ = false;
};

std::string last_line(const std::filesystem::path& log) {
    std::string text(as_text(InputFile(log).read_all()));
    text.erase(text.find_last_not_of('\n') + 1);
    return text.substr(text.rfind('\n') + 1);
}

}  // namespace

void run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                 const std::filesystem::path& log, Progress& progress) {
    arguments.insert(arguments.begin(), program.string());
    if (Child(std::move(arguments), log).wait(progress)) return;
    fail(code::kWriteFailed, {program.string()}, "could not render the preview: " + last_line(log));
}

}  // namespace ludus::preview
