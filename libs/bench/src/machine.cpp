#include "machine.h"

#include <cstdlib>
#include <fstream>

#include <fmt/format.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "ludus/core/parallel.h"

namespace ludus::bench {

/// From the file that the build writes, so that a new commit recompiles nothing else.
const char* source_revision();

namespace {

std::string processor_name() {
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        if (line.starts_with("model name")) return line.substr(std::min(line.size(), line.find(':') + 2));
    }
    return "unknown";
}

Machine describe_machine() {
    utsname kernel{};
    uname(&kernel);
    struct sysinfo system{};
    sysinfo(&system);
    double load = 0;
    getloadavg(&load, 1);
    return {.version = LUDUS_VERSION,
            .revision = source_revision(),
            .compiler = LUDUS_COMPILER,
            .configuration = LUDUS_CONFIGURATION,
            .is_sanitized = LUDUS_IS_SANITIZED,
            .is_optimized = LUDUS_IS_OPTIMIZED,
            .processor = processor_name(),
            .threads = thread_count(),
            .memory_gib = static_cast<double>(system.totalram) * system.mem_unit / (1U << 30U),
            .system = fmt::format("{} {} {}", std::data(kernel.sysname), std::data(kernel.release),
                                  std::data(kernel.machine)),
            .load = load};
}

}  // namespace

const Machine& this_machine() {
    static const Machine machine = describe_machine();
    return machine;
}

}  // namespace ludus::bench
