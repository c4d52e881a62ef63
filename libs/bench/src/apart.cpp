#include "ludus/bench/apart.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/file.h"
#include "ludus/core/json_writer.h"
#include "report/evidence.h"

namespace ludus::bench {
namespace {

// Room for a sanitizer's report, which is the last that a process prints.
constexpr std::size_t kMostPrintedBytes = std::size_t{1} << 16U;

void record_bad_end(const Path& case_folder, const std::string& cause, std::string_view printed) {
    const Evidence evidence(case_folder);
    const bool had_failed = evidence.status() == Status::Failed;
    const std::map<std::string_view, std::string> changes{
        {"status", std::string(to_string(had_failed ? Status::Failed : Status::Incomplete))},
        {"reason", had_failed ? fmt::format("{}; then {}", evidence.text("reason"), cause) : cause},
        {"not_a_baseline_because", "the case did not pass"}};
    JsonWriter json;
    json.object([&] {
        for (const auto& [name, value] : evidence.root().members()) {
            if (changes.contains(name)) {
                json.member(name, changes.at(name));
            } else {
                json.key(name).raw(value.minified());
            }
        }
        json.member("printed", printed.substr(printed.size() - std::min(printed.size(), kMostPrintedBytes)));
    });
    write_file(case_folder / "evidence.json", bytes_of(json.text()));
}

std::string remarks_on(const Evidence& evidence) {
    std::string lines(evidence.printed());
    if (!lines.empty() && !lines.ends_with('\n')) lines += '\n';
    for (const JsonValue& limitation : evidence.at("limitations").elements()) {
        if (limitation.string().starts_with("--set ")) lines += fmt::format("    {}\n", printable(limitation.string()));
    }
    return lines;
}

}  // namespace

Result<Ending> run_apart(const Command& command, const Path& folder, const std::string& id, Progress& progress) {
    return guarded([&] {
        const Result<Exit> exit = guarded([&] { return try_execute(command, &progress); });
        if (!exit) {
            const bool is_cancelled = exit.error().code == code::kCancelled;
            record_bad_end(folder / id, is_cancelled ? "it was interrupted" : to_string(exit.error()), "");
            throw Failure(exit.error());
        }
        if (!exit->problem.empty()) record_bad_end(folder / id, "its process " + exit->problem, exit->printed);
        return Ending{unwrap(read_outcome(folder, id)), remarks_on(Evidence(folder / id))};
    });
}

}  // namespace ludus::bench
