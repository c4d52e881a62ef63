#include "measure.h"

#include <algorithm>
#include <chrono>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ludus/core/file.h"

namespace ludus::bench {
namespace {

constexpr int kCannotExecute = 127;

double seconds(const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

// A child of posix_spawn() would inherit this process's peak memory as its own. One of fork() starts from what is
// resident now, which is a few MiB.
pid_t start(const Command& command, const Descriptor& log) {
    std::vector<std::string> words{command.program};
    words.insert(words.end(), command.arguments.begin(), command.arguments.end());
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    const pid_t child = fork();
    if (child != 0) return child;
    dup2(log.get(), STDOUT_FILENO);
    dup2(log.get(), STDERR_FILENO);
    execv(argv[0], argv.data());
    _exit(kCannotExecute);
}

std::string last_words(Descriptor log) {
    constexpr std::size_t kShown = 600;
    const Bytes printed = InputFile(std::move(log), "the program's output").read_all();
    return std::string(as_text(printed).substr(printed.size() - std::min(printed.size(), kShown)));
}

// Of a file, or of the files in a folder.
double mib_of(const Path& path) {
    std::uintmax_t bytes = is_regular_file(path) ? file_size(path) : 0;
    std::error_code not_a_folder;
    for (const auto& file : std::filesystem::directory_iterator(path, not_a_folder)) bytes += file.file_size();
    return static_cast<double>(bytes) / (1U << 20U);
}

Usage median_usage(std::span<const Usage> runs) {
    const auto median_of = [&](double Usage::* figure) {
        std::vector<double> values(runs.size());
        std::ranges::transform(runs, values.begin(), figure);
        return median(std::move(values));
    };
    return {median_of(&Usage::wall_seconds), median_of(&Usage::cpu_seconds), median_of(&Usage::peak_mib),
            median_of(&Usage::output_mib)};
}

}  // namespace

Usage run(const Command& command) {
    remove_all(command.output);
    Descriptor log(memfd_create("log", MFD_CLOEXEC));
    const auto began = std::chrono::steady_clock::now();
    const pid_t child = start(command, log);
    int status = 0;
    rusage used{};
    if (child < 0 || wait4(child, &status, 0, &used) < 0)
        fail(code::kInternalError, {command.program}, "did not start");
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
    if (status != 0) {
        const std::string end = WIFEXITED(status) ? fmt::format("status {}", WEXITSTATUS(status))
                                                  : fmt::format("signal {}", WTERMSIG(status));
        fail(code::kInternalError, {command.program},
             fmt::format("ended with {}\n{}", end, last_words(std::move(log))));
    }
    return {wall.count(), seconds(used.ru_utime) + seconds(used.ru_stime), static_cast<double>(used.ru_maxrss) / 1024,
            mib_of(command.output)};
}

std::vector<Result<Usage>> race(std::span<const Trial> trials, unsigned rounds) {
    std::vector<Result<Usage>> results(trials.size());
    std::vector<std::vector<Usage>> runs(trials.size());
    for (unsigned round = 0; round <= rounds; ++round) {
        for (std::size_t turn = 0; turn < trials.size(); ++turn) {
            const std::size_t i = (round + turn) % trials.size();
            if (!results[i]) continue;
            results[i] = guarded([&] { return trials[i](round); });
            if (results[i] && round > 0) runs[i].push_back(*results[i]);
        }
    }
    for (std::size_t i = 0; i < trials.size(); ++i) {
        if (results[i]) results[i] = median_usage(runs[i]);
    }
    return results;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace ludus::bench
