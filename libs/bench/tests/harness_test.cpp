#include <cmath>
#include <random>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "ludus/bench/apart.h"
#include "ludus/bench/catalog.h"
#include "ludus/bench/equal_time.h"
#include "ludus/bench/read_picture.h"
#include "ludus/core/html.h"
#include "ludus/core/json_reader.h"
#include "machine.h"
#include "scratch.h"

namespace ludus::bench {
namespace {

using Catch::Approx;
using test::Scratch;

constexpr Check kHeight{"height", within_percent(1), "m"};
constexpr Check kStands{"it stands"};
constexpr std::string_view kAbcSha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

Case tower(std::function<void(Run&)> body) {
    return {.id = "demo/tower", .checks = {kHeight}, .faults = {{"short", {kHeight}}}, .run = std::move(body)};
}

Status run_into(const Path& folder, const Case& chosen, const Options& options = {}) {
    unwrap(begin_run(std::span(&chosen, 1), options, folder));
    return unwrap(run_case(chosen, options, folder));
}

JsonDocument evidence_in(const Scratch& folder) { return {folder.read("demo/tower/evidence.json"), "evidence"}; }

TEST_CASE("evidence holds what was expected, seen, used and measured") {
    const Scratch folder;
    const Case chosen = tower([](Run& run) {
        run.input("plan", bytes_of(std::string_view("abc")));
        CHECK(run.size("floors", 2, 20) == 7);
        run.compare(kHeight, 10.01, 10, "north");
        run.compare(kHeight, 9.95, 10, "south");
        run.measure({"step", "ms", Better::Lower, 2.5}, std::array{4.0, 1.0, 3.0, 2.0, 100.0});
    });
    REQUIRE(run_into(folder.path(), chosen, {.settings = {{"floors", "7"}}, .command = {"a", "b c"}}) ==
            Status::Passed);
    const JsonDocument document = evidence_in(folder);
    const JsonValue root = document.root();
    CHECK(root.at("status").string() == "passed");
    CHECK(root.at("command").minified() == R"(["a","b c"])");
    CHECK(root.at("inputs").elements()[0].at("sha256").string() == kAbcSha256);
    CHECK(root.at("workload").at("sizes").at("floors").number() == 7);
    const JsonValue worst = root.at("checks").elements()[0].at("worst");
    CHECK(worst.at("where").string() == "south");
    CHECK(worst.at("expected").number() == 10);
    const JsonValue step = root.at("measurements").elements()[0];
    CHECK(step.at("median").number() == 3);
    CHECK(step.at("mean").number() == 22);
    CHECK_FALSE(step.at("met").boolean());
    CHECK(root.at("not_a_baseline_because").string().contains("sanitizers") == this_machine().is_sanitized);
}

TEST_CASE("only a case that made all its checks and met them passes") {
    const auto status_of = [](const Case& chosen) { return run_into(Scratch().path(), chosen); };
    CHECK(status_of(tower([](Run& run) { run.compare(kHeight, 9, 10); })) == Status::Failed);
    CHECK(status_of(tower([](Run& run) { run.compare(kHeight, std::nan(""), 10); })) == Status::Failed);
    CHECK(status_of(tower([](Run& run) { run.require(kStands, true); })) == Status::Failed);
    CHECK(status_of(tower([](Run&) { fail(code::kMalformedInput, {}, "broken"); })) == Status::Failed);
    CHECK(status_of(tower([](Run&) {})) == Status::Incomplete);
    CHECK(status_of(tower([](Run&) { fail(code::kCancelled, {}, "interrupted"); })) == Status::Incomplete);
    const Case counted = tower([](Run& run) { run.compare(kHeight, run.size("floors", 2, 2), 2); });
    CHECK(run_into(Scratch().path(), counted, {.settings = {{"floors", "2.5"}}}) == Status::Failed);
    Case needy = tower([](Run&) { FAIL("it must not run"); });
    needy.needs = {needs_program("no-such-program")};
    CHECK(status_of(needy) == Status::Unsupported);
    CHECK(list_as_text(std::span(&needy, 1), {}).contains("needs no-such-program on the PATH"));
}

TEST_CASE("a case is incomplete until it ends, and its first failure is kept") {
    const Scratch folder;
    const Case chosen = tower([&](Run& run) {
        CHECK(unwrap(read_outcome(folder.path(), "demo/tower")).status == Status::Incomplete);
        write_file(run.work() / "state.txt", {});
        run.compare(kHeight, 9, 10, "first");
        CHECK(unwrap(read_outcome(folder.path(), "demo/tower")).status == Status::Failed);
        run.compare(kHeight, 1, 10, "second");
        run.compare(kHeight, 10, 10, "third");
    });
    CHECK(run_into(folder.path(), chosen) == Status::Failed);
    CHECK(unwrap(read_outcome(folder.path(), chosen.id)).reason == "height (first): 9 m, against 10 m within 1%");
    CHECK(exists(folder / "demo/tower/work/state.txt"));

    const std::string before = folder.read("demo/tower/evidence.json");
    CHECK(begin_run(std::span(&chosen, 1), {}, folder.path()).error().code == code::kConflict);
    CHECK(folder.read("demo/tower/evidence.json") == before);
}

TEST_CASE("a case whose process fails at its very end has not passed, in any record") {
    const Scratch folder;
    const Case chosen = tower([](Run& run) { run.compare(kHeight, run.planted("short") ? 9 : 10, 10); });
    Progress progress;
    const auto end_with = [&](const char* name, const char* script, const Options& options = {}) {
        run_into(folder / name, chosen, options);
        return unwrap(run_apart({"sh", {"-c", script}}, folder / name, chosen.id, progress));
    };
    CHECK(end_with("sound", "echo a warning").outcome.status == Status::Passed);
    const Ending leaked = end_with("leaky", R"(printf '8 bytes <leaked> \377'; exit 23)");
    CHECK(leaked.outcome.reason == "its process ended with status 23");
    CHECK(leaked.remarks == "8 bytes <leaked> \uFFFD\n");

    const JsonDocument stored(folder.read("leaky/demo/tower/evidence.json"), "evidence");
    CHECK(stored.root().at("status").string() == "incomplete");
    CHECK(stored.root().at("not_a_baseline_because").string() == "the case did not pass");
    CHECK(stored.root().at("build").at("program_sha256").string().size() == kAbcSha256.size());
    unwrap(write_reports(folder / "leaky"));
    CHECK(folder.read("leaky/junit.xml").contains("status 23\">8 bytes &#60;leaked&#62; \uFFFD\n</error>"));
    CHECK(unwrap(compare_runs(folder / "sound", folder / "leaky", 0.1)).regressions.size() == 1);

    const Outcome failed = end_with("failed", "exit 23", {.fault = "short"}).outcome;
    CHECK(failed.status == Status::Failed);
    CHECK(failed.reason == "height: 9 m, against 10 m within 1%; then its process ended with status 23");
}

TEST_CASE("no check passes on the figures of samples that are missing or not finite") {
    constexpr Tolerance kSmall = at_most(1);
    for (const std::vector<double>& samples : {std::vector<double>{}, {HUGE_VAL}, {0.5, std::nan(""), 0.5}}) {
        CHECK_FALSE(kSmall.accepts(distribution_of(samples).median));
        CHECK_FALSE(kSmall.accepts(distribution_of(samples).most));
        const Case chosen =
            tower([&](Run& run) { run.compare(kHeight, run.measure({"height"}, samples).median, 0.5); });
        CHECK(run_into(Scratch().path(), chosen) == Status::Failed);
    }
}

TEST_CASE("a large picture is kept whole, and is smaller in the page") {
    const Scratch folder;
    const std::vector<std::uint8_t> grey(std::size_t{2048} * 514, 128);
    run_into(folder.path(),
             tower([&](Run& run) { run.picture("wall", {{2048, 514, {SampleType::U8, 1}}, bytes_of(grey)}); }));
    CHECK(read_picture(folder / "demo/tower/01-wall.png").shape.width == 1024);
    CHECK(read_picture(folder / "demo/tower/01-wall.whole.png").shape.width == 2048);
}

TEST_CASE("an asset is used only in its pinned version") {
    const Scratch assets;
    const Asset plan{"the plan", {"missing.txt", "plan.txt"}, {std::string(kAbcSha256)}};
    Case chosen = tower([&](Run& run) { run.compare(kHeight, static_cast<double>(file_size(*run.asset(plan))), 3); });
    chosen.needs = {needs_asset(plan)};
    const Options options{.asset_folders = {assets.path()}};
    CHECK(run_into(Scratch().path(), chosen, options) == Status::Unsupported);
    assets.write("plan.txt", "abd");
    CHECK(run_into(Scratch().path(), chosen, options) == Status::Unsupported);
    assets.write("plan.txt", "abc");
    CHECK(run_into(Scratch().path(), chosen, options) == Status::Passed);
}

TEST_CASE("cases are chosen by id, suite or pattern") {
    const std::array<Case, 3> cases{{{.id = "a/one"}, {.id = "a/two"}, {.id = "b/two"}}};
    const auto ids = [&](const std::vector<std::string>& words) {
        std::string all;
        for (const Case& chosen : unwrap(select_cases(cases, words))) all += chosen.id + ' ';
        return all;
    };
    CHECK(ids({"b/two", "a"}) == "b/two a/one a/two ");
    CHECK(ids({"b/"}) == "b/two ");
    CHECK(ids({"*/two", "a/two"}) == "a/two b/two ");
    CHECK_FALSE(select_cases(cases, std::array{std::string("two")}));
}

TEST_CASE("names stay text in the page, the plots and the XML") {
    const Scratch folder;
    const std::string name = R"(<script>"x"</script>)";
    run_into(folder.path(), tower([&](Run& run) {
                 run.compare(kHeight, 9, 10, name);
                 run.table({name, {name}, {{name}}});
                 run.plot({name, {name}, {name, true}, {{name, {{0, 1}, {1, 0}, {2, 100}}}, {name}}});
             }),
             {.command = {"ludus-bench", "*", "it's $(here)", ""}});
    unwrap(write_reports(folder.path()));
    CHECK(folder.read("index.html").contains(Html(R"(ludus-bench '*' 'it'\''s $(here)' '')").markup()));
    for (const char* file : {"index.html", "junit.xml", "demo/tower/01-script-x-script.svg"}) {
        CHECK_FALSE(folder.read(file).contains("<script"));
        CHECK(folder.read(file).contains("&#60;script&#62;"));
    }
    CHECK(folder.read("junit.xml").contains(R"(tests="1" failures="1")"));
    CHECK(folder.read("index.html").contains("src=\"data:image/svg+xml;base64,"));
}

TEST_CASE("a comparison tells a regression from noise") {
    const Scratch folder;
    const auto record = [&](const char* name, const std::vector<double>& times, const Options& options = {}) {
        run_into(folder / name, tower([&](Run& run) {
                     run.compare(kHeight, times.empty() ? 0 : 10, 10);
                     run.measure({"step", "ms"}, times);
                 }),
                 options);
    };
    record("old", {10, 10.1, 9.9, 10, 10});
    record("slower", {13, 13.1, 12.9, 13, 13});
    record("noisy", {7, 10, 13, 16, 19});
    record("broken", {});
    record("planted", {1, 1, 1}, {.fault = "short"});
    record("quick", {1, 1, 1}, {.quick = true});
    const auto compared = [&](const char* before, const char* after) {
        return unwrap(compare_runs(folder / before, folder / after, 0.1));
    };
    const std::size_t timed = this_machine().is_optimized && !this_machine().is_sanitized ? 1 : 0;
    CHECK(compared("old", "slower").regressions.size() == timed);
    CHECK(compared("slower", "old").improvements.size() == timed);
    CHECK(compared("old", "noisy").regressions.empty());
    CHECK(compared("old", "broken").regressions.size() == 1);
    CHECK(compared("planted", "old").regressions.empty());
    CHECK(compared("planted", "old").measurements == 0);
    CHECK(compared("quick", "quick").measurements == 0);
    CHECK(compare_runs(folder.path(), folder / "old", 0.1).error().message.contains("holds one case twice"));

    const Case added{.id = "demo/wall", .run = [](Run&) {}};
    run_into(folder / "slower/later", added);
    CHECK(compared("old", "slower").remarks.back() == "demo/wall: is not in the old run, and is incomplete");
}

/// The mean of a uniform number, on a pretended GPU that takes `cost` seconds a round.
class Uniform final : public Accumulator {
public:
    Uniform(std::uint64_t seed, double cost) : random_(seed), cost_(cost) {}

    double advance(std::uint32_t rounds) override {
        for (std::uint32_t i = 0; i < rounds; ++i) sum_ += std::uniform_real_distribution<>()(random_);
        count_ += rounds;
        return cost_ * rounds;
    }
    Estimate estimate() override {
        const auto count = static_cast<double>(count_);
        return {{sum_ / count}, {std::sqrt(1 / (12 * count))}, count_, count_ / 4};
    }

private:
    std::mt19937_64 random_;
    double cost_;
    double sum_ = 0;
    std::uint64_t count_ = 0;
};

TEST_CASE("estimators get equal time, their own seeds and a rotating order") {
    std::string order;
    std::vector<std::uint64_t> seeds;
    const auto estimator = [&](const std::string& name, double cost) {
        return Estimator{name, [&, name, cost](std::uint64_t seed) {
                             order += name;
                             seeds.push_back(seed);
                             return std::make_unique<Uniform>(seed, cost);
                         }};
    };
    const Estimate reference{{0.5}, {0}};
    std::vector<Standing> standings;
    run_into(Scratch().path(), tower([&](Run& run) {
                 const std::array estimators{estimator("a", 1e-4), estimator("b", 1e-3)};
                 standings = compare_at_equal_time(run, {"mean", Clock::Gpu, 2}, estimators, reference);
             }));
    CHECK(order == "ababbaab");  // The first two warm up.
    std::sort(seeds.begin() + 2, seeds.end());
    CHECK(std::adjacent_find(seeds.begin() + 1, seeds.end()) == seeds.end());
    REQUIRE(standings.size() == 2);
    for (std::size_t trial = 0; trial < 3; ++trial) {
        const Trial& fast = standings[0].trials[trial];
        CHECK(fast.gpu_seconds == Approx(2).epsilon(0.005));
        CHECK(static_cast<double>(standings[1].trials[trial].estimate.samples) == Approx(2000).epsilon(0.005));
        CHECK(fast.rmse == Approx(std::abs(fast.estimate.values[0] - 0.5)));
        CHECK(worst_deviation(fast.estimate, reference, 0) < 4);
        CHECK(worst_deviation(fast.estimate, {{0.53}}, 0) > 10);
    }
    CHECK(standings[0].null_rate == Approx(0.25).epsilon(0.001));
}

}  // namespace
}  // namespace ludus::bench
