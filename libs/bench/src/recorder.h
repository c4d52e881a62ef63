#pragma once

#include <chrono>

#include "ludus/bench/runner.h"
#include "sha256.h"

namespace ludus::bench {

struct Observation {
    std::string where;
    double observed = 0;
    double expected = 0;
    bool passed = false;
};

struct CheckRecord {
    Check check;
    std::uint64_t count = 0;
    std::uint64_t failures = 0;
    Observation worst;
    std::vector<Observation> kept;  ///< The first few, and the first few failures.
};

struct Measurement {
    Metric metric;
    Distribution distribution;
    std::vector<double> samples;  ///< Empty where there are many.
};

struct Artifact {
    std::string kind;  ///< "picture" and "plot" are shown in the report; "raw" and "file" are only named.
    std::string caption;
    std::string file;
    Identity identity;
};

/// Thrown by a case that cannot run.
struct Unsupported : std::exception {
    explicit Unsupported(std::string_view missing) : prerequisite(missing) {}
    std::string prerequisite;
};

/// A case's evidence so far.
struct Recorder {
    Recorder(const Case& running, const Options& asked, const Path& run_folder);

    /// Writes evidence.json, whole or not at all.
    void save() const;

    const Case* chosen;
    const Options* options;
    Path folder;
    std::string program_sha256;
    std::chrono::system_clock::time_point started = std::chrono::system_clock::now();

    Status status = Status::Incomplete;
    std::string reason = "it did not start";
    std::map<std::string, double> workload;
    std::map<std::string, Identity> inputs;
    std::string gpu;  ///< The one that it ran on, if any.
    std::vector<std::string> backends;
    std::vector<std::string> limitations;
    std::vector<CheckRecord> checks;
    std::vector<Measurement> measurements;
    std::vector<Table> tables;
    std::vector<Artifact> artifacts;
};

/// Such as "at most 0.02 m".
[[nodiscard]] std::string describe_tolerance(const Check& check);
/// Such as "drift of the top box (GPU): 0.3 m, against at most 0.02 m".
[[nodiscard]] std::string describe(const Check& check, const Observation& observation);

}  // namespace ludus::bench
