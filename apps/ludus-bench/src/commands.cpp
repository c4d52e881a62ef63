#include "commands.h"

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/bench/apart.h"
#include "ludus/bench/catalog.h"
#include "ludus/bench/own_case.h"
#include "ludus/core/temporary_folder.h"

namespace ludus::app {
namespace {

using namespace bench;

struct Selection {
    std::vector<Case> cases;
    std::map<std::string, std::string> files;  ///< Of the user's own cases, by id.

    /// What names this case alone, so that its process reads no other's file.
    [[nodiscard]] const std::string& word_for(const Case& chosen) const {
        return files.contains(chosen.id) ? files.at(chosen.id) : chosen.id;
    }
};

Selection choose(std::vector<std::string> words) {
    Selection selection{catalog()};
    if (words.empty()) return selection;
    for (std::string& word : words) {
        if (!is_case_file(word)) continue;
        const Case& own = selection.cases.emplace_back(unwrap(read_own_case(word)));
        if (!selection.files.emplace(own.id, word).second)
            fail(code::kConflict, {word}, fmt::format("has the id {}, as an earlier file does", own.id));
        word = own.id;
    }
    selection.cases = unwrap(select_cases(selection.cases, words));
    return selection;
}

/// It draws no bar, since another program's work has no measure.
Progress until_interrupted() {
    return Progress([](std::string_view, double) { return !interrupted(); });
}

/// `words` are the arguments of a `run` into `folder`, and `only` is the word for the one case to run.
Ending start(const Case& chosen, const std::string& only, std::vector<std::string> words, const Path& folder) {
    words.insert(words.begin() + 1, "--only=" + only);
    Progress progress = until_interrupted();
    return unwrap(run_apart({running_program(), std::move(words)}, folder, chosen.id, progress));
}

void print_line(const std::string& name, std::string_view verdict, const Ending& ending) {
    const std::string& reason = ending.outcome.reason;
    print_result(fmt::format("{:11} {:44} {:6.1f} s{}{}\n{}", verdict, name, ending.outcome.seconds,
                             reason.empty() ? "" : "  ", printable(reason), ending.remarks));
}

bool is_bad(Status status) { return status == Status::Failed || status == Status::Incomplete; }

int run_one(const Arguments& arguments) {
    // Evidence is incomplete until the case ends, so there is nothing to put right on the way out.
    std::signal(SIGINT, SIG_DFL);
    std::signal(SIGTERM, SIG_DFL);
    unwrap(run_case(choose({arguments.only}).cases.front(), arguments.options, arguments.folder));
    return kDone;
}

Ending run_quickly(const Case& chosen, const std::string& word, const Options& options, const std::string& fault) {
    const TemporaryFolder folder;
    unwrap(begin_run(std::span(&chosen, 1), {}, folder.path()));
    std::vector<std::string> words{"run", chosen.id, "--quick", "--out", folder.path()};
    if (!fault.empty()) words.push_back("--plant=" + fault);
    for (const Path& assets : options.asset_folders) words.push_back("--assets=" + assets.string());
    return start(chosen, word, std::move(words), folder.path());
}

bool is_caught(const Fault& fault, Ending ending) {
    std::string blind = fault.caught_by.empty() ? "it names no check. " : "";
    for (const Check& check : fault.caught_by) {
        if (!std::ranges::contains(ending.outcome.failed_checks, check.name))
            blind += fmt::format("\"{}\" did not fail. ", check.name);
    }
    ending.outcome.reason = blind.empty() ? "" : blind + ending.outcome.reason;
    print_line("  " + fault.name, blind.empty() ? "caught" : "NOT CAUGHT", ending);
    return blind.empty();
}

}  // namespace

int list(const Arguments& arguments) {
    print_result((arguments.json ? list_as_json : list_as_text)(choose(arguments.words).cases, arguments.options));
    return kDone;
}

int run(const Arguments& arguments) {
    if (!arguments.only.empty()) return run_one(arguments);
    Selection selection = choose(arguments.words);
    std::vector<Case>& cases = selection.cases;
    // With a scene, a suite stands for those of its cases that take one.
    if (!arguments.options.scene.empty() && std::ranges::any_of(cases, &Case::takes_scene)) {
        for (const Case& chosen : cases)
            if (!chosen.takes_scene) print_line(chosen.id, "left out", {{.reason = "it takes no --scene"}});
        std::erase_if(cases, [](const Case& chosen) { return !chosen.takes_scene; });
    }
    unwrap(begin_run(cases, arguments.options, arguments.folder));
    const std::vector<std::string>& command = arguments.options.command;
    int status = kDone;
    const Result<> ended = guarded([&] {
        for (const Case& chosen : cases) {
            const Ending ending =
                start(chosen, selection.word_for(chosen), {command.begin() + 1, command.end()}, arguments.folder);
            print_line(chosen.id, to_string(ending.outcome.status), ending);
            if (arguments.verbose) print_result(ending.outcome.figures);
            if (is_bad(ending.outcome.status)) status = kFailed;
        }
    });
    report(arguments);
    unwrap(ended);
    return status;
}

int prove(const Arguments& arguments) {
    int status = kDone;
    const Selection selection = choose(arguments.words);
    for (const Case& chosen : selection.cases) {
        const std::string& word = selection.word_for(chosen);
        const Ending ending = run_quickly(chosen, word, arguments.options, "");
        print_line(chosen.id, to_string(ending.outcome.status), ending);
        if (is_bad(ending.outcome.status)) status = kFailed;
        if (ending.outcome.status != Status::Passed || arguments.no_faults) continue;
        if (chosen.faults.empty()) {
            print_result("NOT PROVED  it has no fault to plant\n");
            status = kFailed;
        }
        for (const Fault& fault : chosen.faults) {
            if (!is_caught(fault, run_quickly(chosen, word, arguments.options, fault.name))) status = kFailed;
        }
    }
    return status;
}

int reference(const Arguments& arguments) {
    Progress progress = until_interrupted();
    for (const std::string& file : arguments.words) {
        unwrap(make_references(file, progress, [](const Path& picture, bool is_new) {
            print_result(fmt::format("{:9} {}\n", is_new ? "rendered" : "kept", printable(picture.string())));
        }));
    }
    return kDone;
}

int report(const Arguments& arguments) {
    unwrap(write_reports(arguments.folder));
    print_result((arguments.folder / "index.html").string() + '\n');
    return kDone;
}

int compare(const Arguments& arguments) {
    const Comparison found =
        unwrap(compare_runs(arguments.folder, arguments.new_folder, arguments.tolerance_percent / 100));
    for (const std::string& line : found.remarks) print_result(fmt::format("note    {}\n", printable(line)));
    for (const std::string& line : found.improvements) print_result(fmt::format("better  {}\n", printable(line)));
    for (const std::string& line : found.regressions) print_result(fmt::format("WORSE   {}\n", printable(line)));
    print_result(
        fmt::format("measurements compared: {}; regressions: {}\n", found.measurements, found.regressions.size()));
    return found.regressions.empty() ? kDone : kFailed;
}

int view(const Arguments& arguments) {
    const std::vector<Case> cases = choose(arguments.words).cases;
    if (cases.size() != 1) fail(code::kInvalidArgument, {}, "the editor shows one case at a time; give its whole id");
    const std::optional<Path> editor = find_program("ludus-editor");
    if (!editor) fail(code::kFileUnreadable, {"ludus-editor"}, "is not beside this program or on the PATH");
    const TemporaryFolder folder;
    Progress progress = until_interrupted();
    execute({*editor, {unwrap(write_scene(cases.front(), arguments.options, folder.path()))}}, &progress);
    return kDone;
}

}  // namespace ludus::app
