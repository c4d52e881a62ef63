#pragma once

#include <cstdlib>
#include <string>

#include <sys/wait.h>

#include "scratch.h"

namespace ludus::test {

struct ShellRun {
    int status;  ///< Above 128 if a signal ended the command.
    std::string output;
    std::string messages;
};

/// Runs shell commands in a folder, and gives what the last of them returned and printed.
inline ShellRun run_shell(const Scratch& folder, const std::string& commands) {
    const std::string line = "cd '" + folder.path().string() + "'; " + commands + " >stdout 2>stderr";
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), folder.read("stdout"),
            folder.read("stderr")};
}

}  // namespace ludus::test
