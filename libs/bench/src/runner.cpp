#include "ludus/bench/runner.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "ludus/bench/catalog.h"
#include "ludus/core/process.h"
#include "recorder.h"
#include "report/evidence.h"

namespace ludus::bench {
namespace {

void check_options(const Case& chosen, const Options& options) {
    if (!options.scene.empty() && !chosen.takes_scene)
        fail(code::kInvalidArgument, {chosen.id}, "takes no --scene; `list --json` says which cases do");
    if (!options.fault.empty() && !std::ranges::contains(chosen.faults, options.fault, &Fault::name))
        fail(code::kInvalidArgument, {chosen.id}, fmt::format("has no fault named \"{}\"", options.fault));
}

void note_unused_settings(Recorder& recorder) {
    std::vector<std::string_view> names;
    names.reserve(recorder.workload.size() + recorder.chosen->parameters.size());
    for (const auto& [name, size] : recorder.workload) names.push_back(name);
    for (const Parameter& parameter : recorder.chosen->parameters) names.push_back(parameter.name);
    const std::string known = names.empty() ? "nothing" : fmt::format("{:?}", fmt::join(names, ", "));
    for (const auto& [name, value] : recorder.options->settings) {
        if (!std::ranges::contains(names, name))
            Run(recorder).limitation(fmt::format("--set {} had no effect. What can be set: {}.", name, known));
    }
}

void perform(Recorder& recorder) {
    const Case& chosen = *recorder.chosen;
    const std::string missing = missing_prerequisite(chosen, *recorder.options);
    if (!missing.empty()) throw Unsupported(missing);
    Run run(recorder);
    if (!recorder.options->scene.empty()) run.input("the user's scene", recorder.options->scene);
    chosen.run(run);
    note_unused_settings(recorder);
}

/// The verdict on a case in which no check has failed.
std::pair<Status, std::string> verdict(const Recorder& recorder) {
    const auto is_skipped = [](const CheckRecord& record) { return record.count == 0 && record.check.only.empty(); };
    if (const auto skipped = std::ranges::find_if(recorder.checks, is_skipped); skipped != recorder.checks.end())
        return {Status::Incomplete, fmt::format("it never checked \"{}\"", skipped->check.name)};
    if (std::ranges::all_of(recorder.checks, [](const CheckRecord& record) { return record.count == 0; }))
        return {Status::Incomplete, "it made no check"};
    return {Status::Passed, ""};
}

std::pair<Status, std::string> attempt(Recorder& recorder) {
    try {
        perform(recorder);
        return verdict(recorder);
    } catch (const Unsupported& lack) {
        return {Status::Unsupported, "it needs " + lack.prerequisite};
    } catch (const std::exception&) {
        const Diagnostic failure = current_failure();
        return {failure.code == code::kCancelled ? Status::Incomplete : Status::Failed, to_string(failure)};
    }
}

}  // namespace

std::string_view to_string(Status status) {
    switch (status) {
        case Status::Passed: return "passed";
        case Status::Failed: return "failed";
        case Status::Incomplete: return "incomplete";
        case Status::Unsupported: return "unsupported";
    }
    return {};
}

Result<> begin_run(std::span<const Case> cases, const Options& options, const Path& folder) {
    return guarded([&] {
        for (const Case& chosen : cases) check_options(chosen, options);
        if (exists(folder) && !(is_directory(folder) && is_empty(folder)))
            fail(code::kConflict, {folder}, "already exists, and evidence is never overwritten; name a new folder");
        static const Identity program = identify(running_program());
        for (const Case& chosen : cases) {
            Recorder recorder(chosen, options, folder);
            recorder.program_sha256 = program.sha256;
            recorder.save();
        }
    });
}

Result<Status> run_case(const Case& chosen, const Options& options, const Path& folder) {
    return guarded([&] {
        Recorder recorder(chosen, options, folder);
        // As begin_run() found it: hashing the program again takes longer than a small case.
        recorder.program_sha256 = Evidence(recorder.folder).at("build").at("program_sha256").string();
        recorder.reason = "it did not reach its end";
        recorder.save();
        const auto [status, reason] = attempt(recorder);
        // The first failure stands, whatever followed from it.
        if (recorder.status != Status::Failed) {
            recorder.status = status;
            recorder.reason = reason;
        } else if (status == Status::Failed) {
            recorder.reason += "; then " + reason;
        }
        if (recorder.status == Status::Passed) remove_all(recorder.folder / "work");
        recorder.save();
        return recorder.status;
    });
}

Result<Path> write_scene(const Case& chosen, const Options& options, const Path& folder) {
    return guarded([&] {
        if (!chosen.scene) fail(code::kInvalidArgument, {chosen.id}, "has no scene to show");
        Recorder recorder(chosen, options, folder);
        Run run(recorder);
        try {
            if (const std::string missing = missing_prerequisite(chosen, options); !missing.empty())
                run.unsupported(missing);
            return chosen.scene(run);
        } catch (const Unsupported& lack) {
            fail(code::kAssetMissing, {chosen.id}, "needs " + lack.prerequisite);
        }
    });
}

}  // namespace ludus::bench
