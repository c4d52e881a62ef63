// The form of evidence.json, which docs/bench.md describes.

#include "recorder.h"

#include <fmt/chrono.h>

#include "ludus/core/file.h"
#include "ludus/core/json_writer.h"
#include "machine.h"

namespace ludus::bench {
namespace {

using Kind = Tolerance::Kind;
constexpr auto kOneLine = JsonWriter::Layout::OneLine;

bool has_expected_value(const Check& check) {
    return check.tolerance.kind == Kind::Absolute || check.tolerance.kind == Kind::Relative;
}

std::string with_unit(double value, std::string_view unit) {
    return fmt::format("{:.6g}{}{}", value, unit.empty() ? "" : " ", unit);
}

template <class Values>
void write_list(JsonWriter& json, const Values& values, JsonWriter::Layout layout = JsonWriter::Layout::Indented) {
    json.array([&] { std::ranges::for_each(values, [&](const auto& value) { json.value(value); }); }, layout);
}

template <class Items, class Write>
void write_objects(JsonWriter& json, std::string_view name, const Items& items, const Write& write) {
    json.key(name).array([&] {
        for (const auto& item : items) json.object([&] { write(json, item); });
    });
}

void write_identity(JsonWriter& json, const Identity& identity) {
    json.member("sha256", identity.sha256);
    json.member("bytes", identity.bytes);
}

void write_machine(JsonWriter& json, const Recorder& recorder) {
    const Machine& machine = this_machine();
    json.key("build").object([&] {
        json.member("version", machine.version);
        json.member("revision", machine.revision);
        json.member("compiler", machine.compiler);
        json.member("configuration", machine.configuration);
        json.member("sanitized", machine.is_sanitized);
        json.member("program_sha256", recorder.program_sha256);
    });
    json.key("hardware").object([&] {
        json.member("processor", machine.processor);
        if (!recorder.gpu.empty()) json.member("gpu", recorder.gpu);
        json.member("threads", machine.threads);
        json.member("memory_gib", machine.memory_gib);
        json.member("system", machine.system);
        json.member("load", machine.load);
    });
}

/// Why the run's measurements cannot be a baseline, if so.
std::string_view baseline_objection(const Recorder& recorder) {
    if (this_machine().is_sanitized) return "the build has sanitizers";
    if (!this_machine().is_optimized) return "the build is not optimised";
    if (!recorder.options->fault.empty()) return "a fault was planted";
    // Its times are so short that two runs of one program differ by half.
    if (recorder.options->quick) return "the sizes were the quick ones";
    return recorder.status == Status::Passed ? "" : "the case did not pass";
}

void write_check(JsonWriter& json, const CheckRecord& record) {
    const auto write_observation = [&](const Observation& observation) {
        const auto members = [&] {
            json.member("where", observation.where);
            if (record.check.tolerance.kind != Kind::Holds) json.member("observed", observation.observed);
            if (has_expected_value(record.check)) json.member("expected", observation.expected);
            json.member("passed", observation.passed);
        };
        json.object(members, kOneLine);
    };
    json.member("name", record.check.name);
    json.member("tolerance", describe_tolerance(record.check));
    json.member("unit", record.check.unit);
    if (!record.check.only.empty()) json.member("only", record.check.only);
    json.member("count", record.count);
    json.member("failures", record.failures);
    if (record.count == 0) return;
    json.key("worst");
    write_observation(record.worst);
    json.key("observations").array([&] { std::ranges::for_each(record.kept, write_observation); });
}

void write_measurement(JsonWriter& json, const Measurement& measurement, bool quick) {
    const auto& [metric, spread, samples] = measurement;
    json.member("name", metric.name);
    json.member("unit", metric.unit);
    if (metric.better != Better::Neither) json.member("better", metric.better == Better::Lower ? "lower" : "higher");
    if (metric.target && !quick) {
        json.member("target", *metric.target);
        json.member("met",
                    metric.better == Better::Lower ? spread.median <= *metric.target : spread.median >= *metric.target);
    }
    json.member("count", spread.count);
    json.member("least", spread.least);
    json.member("p25", spread.p25);
    json.member("median", spread.median);
    json.member("p75", spread.p75);
    json.member("p95", spread.p95);
    json.member("p99", spread.p99);
    json.member("most", spread.most);
    json.member("mean", spread.mean);
    json.member("deviation", spread.deviation);
    if (!samples.empty()) write_list(json.key("samples"), samples, kOneLine);
}

void write_table(JsonWriter& json, const Table& table) {
    json.member("title", table.title);
    write_list(json.key("columns"), table.columns, kOneLine);
    json.key("rows").array([&] {
        for (const auto& row : table.rows) write_list(json, row, kOneLine);
    });
}

void write_artifact(JsonWriter& json, const Artifact& artifact) {
    json.member("kind", artifact.kind);
    json.member("caption", artifact.caption);
    json.member("file", artifact.file);
    write_identity(json, artifact.identity);
}

void write_setup(JsonWriter& json, const Recorder& recorder) {
    const Case& chosen = *recorder.chosen;
    const Options& options = *recorder.options;
    json.member("contract", chosen.contract);
    write_list(json.key("command"), options.command, kOneLine);
    json.member("directory", std::filesystem::current_path().string());
    json.member("quick", options.quick);
    json.member("seed", std::to_string(options.seed.value_or(chosen.seed)));  // JSON's numbers hold 53 bits.
    json.member("planted_fault", options.fault);
    json.key("workload").object([&] {
        json.member("description", chosen.workload);
        json.member("warm_up", chosen.warm_up);
        json.key("sizes").object([&] {
            for (const auto& [name, size] : recorder.workload) json.member(name, size);
        });
    });
    json.member("sources", chosen.inputs);
    write_objects(json, "inputs", recorder.inputs, [](JsonWriter& out, const auto& input) {
        out.member("name", input.first);
        write_identity(out, input.second);
    });
    write_machine(json, recorder);
    write_list(json.key("backends"), recorder.backends);
}

}  // namespace

Recorder::Recorder(const Case& running, const Options& asked, const Path& run_folder)
    : chosen(&running), options(&asked), folder(absolute(run_folder / running.id)), limitations(running.limitations) {
    for (const Check& check : running.checks) checks.push_back({check});
    create_directories(folder);
}

void Recorder::save() const {
    JsonWriter json;
    json.object([&] {
        json.member("schema", "ludus-evidence/1");
        json.member("id", chosen->id);
        json.member("topic", to_string(chosen->topic));
        json.member("status", to_string(status));
        json.member("reason", reason);
        json.member("started", fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(started)));
        json.member("seconds", std::chrono::duration<double>(std::chrono::system_clock::now() - started).count());
        write_setup(json, *this);
        write_objects(json, "checks", checks, write_check);
        json.member("not_a_baseline_because", baseline_objection(*this));
        write_objects(json, "measurements", measurements, [&](JsonWriter& out, const Measurement& measurement) {
            write_measurement(out, measurement, options->quick);
        });
        write_objects(json, "tables", tables, write_table);
        write_objects(json, "artifacts", artifacts, write_artifact);
        write_list(json.key("limitations"), limitations);
    });
    write_file(folder / "evidence.json", bytes_of(json.text()));
}

std::string describe_tolerance(const Check& check) {
    const auto [kind, bound] = check.tolerance;
    switch (kind) {
        case Kind::Holds: return "must hold";
        case Kind::AtMost: return "at most " + with_unit(bound, check.unit);
        case Kind::AtLeast: return "at least " + with_unit(bound, check.unit);
        case Kind::Absolute: return bound == 0 ? "exactly" : "within " + with_unit(bound, check.unit);
        case Kind::Relative: return fmt::format("within {:.6g}%", 100 * bound);
    }
    return {};
}

std::string describe(const Check& check, const Observation& observation) {
    std::string text(check.name);
    if (!observation.where.empty()) text += fmt::format(" ({})", observation.where);
    if (check.tolerance.kind == Kind::Holds) return text + (observation.passed ? ": holds" : ": does not hold");
    text += fmt::format(": {}, against ", with_unit(observation.observed, check.unit));
    if (has_expected_value(check)) text += with_unit(observation.expected, check.unit) + ' ';
    return text + describe_tolerance(check);
}

}  // namespace ludus::bench
