// Times Ludus beside its peers and prints Markdown tables. docs/benchmarks.md gives the method.

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cases.h"
#include "ludus/app/command_line.h"
#include "ludus/core/parallel.h"

namespace ludus::bench {
namespace {

std::vector<Suite> select_suites(const std::vector<std::string>& filters) {
    std::vector<Suite> suites = all_suites();
    for (Suite& suite : suites) {
        std::erase_if(suite.cases, [&](const Case& candidate) {
            const auto matches = [&](const std::string& filter) {
                return (suite.name + '/' + candidate.name).contains(filter);
            };
            return !filters.empty() && std::ranges::none_of(filters, matches);
        });
    }
    std::erase_if(suites, [](const Suite& suite) { return suite.cases.empty(); });
    return suites;
}

Rows run_case(const Case& chosen, const Settings& settings) {
    const Result<Rows> rows = guarded([&] {
        remove_all(settings.work);
        create_directories(settings.work);
        Rows result = chosen.run(settings);
        remove_all(settings.work);
        return result;
    });
    return rows ? *rows : Rows{{"", {"failed"}, rows.error()}};
}

/// Prints the table as its cases end, and returns the failures.
std::vector<Diagnostic> run_suite(const Suite& suite, const Settings& settings) {
    fmt::print("\n### {}\n\n| case | program | {} |\n", suite.title, fmt::join(suite.columns, " | "));
    fmt::print("|---|---|{}|\n", fmt::join(Columns(suite.columns.size(), "--:"), "|"));
    std::vector<Diagnostic> failures;
    for (const Case& chosen : suite.cases) {
        std::fflush(stdout);
        if (app::interrupted()) fail(code::kCancelled, {}, "interrupted");
        std::string_view label = chosen.name;
        for (Row& row : run_case(chosen, settings)) {
            row.cells.resize(suite.columns.size());
            fmt::print("| {} | {} | {} |\n", std::exchange(label, ""), row.program, fmt::join(row.cells, " | "));
            if (row.failure) failures.push_back(*row.failure);
        }
    }
    std::fflush(stdout);
    return failures;
}

int run_suites(const std::vector<Suite>& suites, const Settings& settings) {
    fmt::print("{} threads; medians of {} runs{}. A ratio above 1 means that Ludus is ahead.\n", thread_count(),
               settings.rounds, settings.quick ? "; quick sizes, which prove the cases and measure nothing" : "");
    int status = app::kDone;
    for (const Suite& suite : suites) {
        for (const Diagnostic& failure : run_suite(suite, settings)) {
            app::print(failure);
            status = app::kFailed;
        }
    }
    return status;
}

int list_cases(const std::vector<Suite>& suites) {
    for (const Suite& suite : suites) {
        for (const Case& listed : suite.cases) fmt::print("{}/{}\n", suite.name, listed.name);
    }
    return app::kDone;
}

int run_benchmarks(int argc, char** argv) {
    Settings settings{.work = build_folder() / "bench/work", .references = build_folder() / "bench/references"};
    std::vector<std::string> filters;
    bool list = false;
    CLI::App program("Times Ludus beside those of its peers that are on the PATH.", "ludus-benchmarks");
    program.add_option("filter", filters, "Runs the cases whose names contain one of these, such as cook/ or kitchen");
    program.add_flag("--list", list, "Names the cases and runs none");
    program.add_flag("--quick", settings.quick, "Small sizes and one round, to see that the cases work");
    const CLI::Option* rounds = program.add_option("--rounds", settings.rounds, "Timed runs of each program")
                                    ->check(CLI::Range(1, 1000))
                                    ->capture_default_str();
    program.add_option("--spp", settings.samples, "Samples a pixel in the render cases")->check(CLI::Range(2, 1 << 16));
    program.add_option("--scenes", settings.scene_folders, "Folders of real scenes, with colons between them")
        ->envname("LUDUS_BENCH_SCENES_DIR")
        ->delimiter(':')
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
    return app::run_program(program, argc, argv, [&] {
        if (settings.quick && rounds->empty()) settings.rounds = 1;
        const std::vector<Suite> suites = select_suites(filters);
        if (suites.empty()) throw CLI::ValidationError("filter", "matches no case; --list names them");
        return list ? list_cases(suites) : run_suites(suites, settings);
    });
}

}  // namespace
}  // namespace ludus::bench

int main(int argc, char** argv) {
    return ludus::guarded([&] { return ludus::bench::run_benchmarks(argc, argv); }).value_or(ludus::app::kFailed);
}
