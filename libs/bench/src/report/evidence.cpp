#include "report/evidence.h"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "ludus/bench/results.h"

namespace ludus::bench {
namespace {

std::vector<std::string_view> words_of(const JsonValue& list) {
    std::vector<std::string_view> words;
    for (const JsonValue& word : list.elements()) words.push_back(word.string());
    return words;
}

std::string list_figures(const Evidence& evidence) {
    std::string lines;
    const auto add = [&](const std::string& line) { lines += printable(line) + '\n'; };
    const auto add_row = [&](const JsonValue& row) { add(fmt::format("    | {} |", fmt::join(words_of(row), " | "))); };
    for (const JsonValue& check : evidence.at("checks").elements()) {
        add(fmt::format("  {} {}: {}; {}", check.at("failures").integer() == 0 ? " " : "!", check.at("name").string(),
                        format_worst(check), check.at("tolerance").string()));
    }
    for (const JsonValue& measured : evidence.at("measurements").elements()) {
        const std::string target = format_target(measured);
        add(fmt::format("    {}: {} {}{}{}", measured.at("name").string(), format_number(measured.at("median")),
                        measured.at("unit").string(), target.empty() ? "" : "; target ", target));
    }
    for (const JsonValue& table : evidence.at("tables").elements()) {
        add(fmt::format("    {}", table.at("title").string()));
        add_row(table.at("columns"));
        std::ranges::for_each(table.at("rows").elements(), add_row);
    }
    return lines;
}

}  // namespace

Evidence::Evidence(const Path& case_folder)
    : folder_(case_folder),
      document_(as_text(InputFile(case_folder / "evidence.json").read_all()), case_folder / "evidence.json") {
    if (text("schema") != "ludus-evidence/1") at("schema").refuse("is not one that this release reads");
}

Status Evidence::status() const {
    for (const Status status : {Status::Passed, Status::Failed, Status::Incomplete, Status::Unsupported}) {
        if (to_string(status) == text("status")) return status;
    }
    at("status").refuse("must be passed, failed, incomplete or unsupported");
}

std::string_view Evidence::printed() const { return root().find("printed") ? text("printed") : ""; }

std::vector<Evidence> read_run(const Path& folder) {
    if (!is_directory(folder)) fail(code::kFileUnreadable, {folder}, "is not a folder");
    std::vector<Path> cases;
    for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        if (!entry->is_directory() || !exists(entry->path() / "evidence.json")) continue;
        cases.push_back(entry->path());
        entry.disable_recursion_pending();
    }
    if (cases.empty()) fail(code::kInvalidArgument, {folder}, "holds no evidence; name the --out folder of a run");
    std::ranges::sort(cases);
    std::vector<Evidence> run(cases.begin(), cases.end());
    std::map<std::string_view, const Path*> folders;
    for (const Evidence& evidence : run) {
        const auto [first, is_new] = folders.emplace(evidence.text("id"), &evidence.folder());
        if (is_new) continue;
        fail(code::kInvalidArgument, {folder},
             fmt::format("holds one case twice, in {} and {}; name the --out folder of one run",
                         first->second->string(), evidence.folder().string()));
    }
    return run;
}

std::string format_number(const JsonValue& number) {
    if (number.type() != JsonType::Number) return "not a number";
    const double value = number.number();
    return std::abs(value) >= 1e4 && std::abs(value) < 1e10 ? fmt::format("{:.0f}", value)
                                                            : fmt::format("{:.4g}", value);
}

std::string format_worst(const JsonValue& check) {
    const std::optional<JsonValue> worst = check.find("worst");
    if (!worst) return check.find("only") ? fmt::format("made only {}", check.at("only").string()) : "not made";
    std::string text = worst->at("passed").boolean() ? "holds" : "does not hold";
    if (const auto observed = worst->find("observed")) text = format_number(*observed);
    if (const auto expected = worst->find("expected")) text += " against " + format_number(*expected);
    const std::string_view where = worst->at("where").string();
    return where.empty() ? text : fmt::format("{} ({})", text, where);
}

std::string format_target(const JsonValue& measurement) {
    const std::optional<JsonValue> target = measurement.find("target");
    return target ? fmt::format("{}: {}", format_number(*target), measurement.at("met").boolean() ? "met" : "missed")
                  : "";
}

Result<Outcome> read_outcome(const Path& folder, const std::string& id) {
    return guarded([&] {
        const Evidence evidence(folder / id);
        Outcome outcome{evidence.status(), std::string(evidence.text("reason")), evidence.at("seconds").number()};
        for (const JsonValue& check : evidence.at("checks").elements()) {
            if (check.at("failures").integer() > 0) outcome.failed_checks.emplace_back(check.at("name").string());
        }
        if (outcome.status != Status::Unsupported) outcome.figures = list_figures(evidence);
        return outcome;
    });
}

Result<> write_reports(const Path& folder) {
    return guarded([&] {
        const std::vector<Evidence> run = read_run(folder);
        write_file(folder / "junit.xml", bytes_of(to_junit(run)));
        OutputFile page(folder / "index.html");
        write_page(run, page);
        page.commit();
    });
}

}  // namespace ludus::bench
