// Runs that end early, and the catalog, through the program.

#include <set>

#include <catch2/catch_test_macros.hpp>

#include "ludus/core/json_reader.h"
#include "shell.h"

namespace ludus {
namespace {

constexpr const char* kBench = "'" LUDUS_BENCH "' ";

/// A case whose engine signals a process above it, and then waits to be ended.
void write_case(const test::Scratch& folder, const std::string& id, const std::string& signal) {
    folder.write("wall.pbrt", R"(WorldBegin Shape "disk")");
    folder.write("wall.pfm", "Pf\n1 1\n-1\n????");
    folder.write(id + ".sh", signal + "; exec sleep 60");
    folder.write(id + ".lucase.json", R"({"format": "ludus.case", "version": 1, "id": ")" + id + R"(",
        "scene": "wall.pbrt", "size": [1, 1], "command": ["sh", ")" +
                                          id + R"(.sh", "{output}"],
        "tolerances": {"nrmse": 0.1}, "cameras": [{"name": "front", "reference": "wall.pfm"}]})");
}

std::string status_of(const test::Scratch& folder, const std::string& id) {
    const JsonDocument evidence(folder.read("out/" + id + "/evidence.json"), id);
    return std::string(evidence.root().at("status").string());
}

TEST_CASE("a case whose process dies is incomplete, and the next one runs") {
    const test::Scratch folder;
    write_case(folder, "dies", "kill -KILL $PPID");
    write_case(folder, "fails", "exit 3");
    CHECK(run_shell(folder, kBench + std::string("run dies.lucase.json fails.lucase.json --out out")).status == 1);
    CHECK(status_of(folder, "own/dies") == "incomplete");
    CHECK(status_of(folder, "own/fails") == "failed");
    CHECK(folder.read("out/index.html").contains("its process ended with signal 9"));
    CHECK(folder.read("out/junit.xml").contains(R"(tests="2" failures="1" errors="1")"));
}

TEST_CASE("an interrupted run is incomplete, and has its report") {
    const test::Scratch folder;
    write_case(folder, "stops", R"(kill -TERM $(cut -d ' ' -f 4 /proc/$PPID/stat))");
    write_case(folder, "fails", "exit 3");
    CHECK(run_shell(folder, kBench + std::string("run stops.lucase.json fails.lucase.json --out out")).status == 1);
    CHECK(status_of(folder, "own/stops") == "incomplete");
    CHECK(status_of(folder, "own/fails") == "incomplete");
    CHECK(folder.read("out/junit.xml").contains("it was interrupted"));
    CHECK(folder.read("out/index.html").contains("2 incomplete"));
}

TEST_CASE("each id is listed once, and what cannot run says why") {
    const JsonDocument list(run_shell(test::Scratch(), kBench + std::string("list --json")).output, "list");
    std::set<std::string_view> ids;
    for (const JsonValue& entry : list.root().elements()) {
        CHECK(ids.insert(entry.at("id").string()).second);
        CHECK(entry.at("id").string().starts_with(std::string(entry.at("suite").string()) + '/'));
        CHECK(entry.at("available").boolean() == (entry.at("prerequisite").type() == JsonType::Null));
    }
    CHECK_FALSE(ids.empty());
}

}  // namespace
}  // namespace ludus
