#include <set>
#include <string>

#include <catch2/catch_test_macros.hpp>

#include "ludus/core/file.h"

namespace ludus {
namespace {

// Each text of a file that lies between `open` and `close`.
std::multiset<std::string> between(const char* path, std::string_view open, char close) {
    const Bytes bytes = InputFile(path).read_all();
    const std::string_view text = as_text(bytes);
    std::multiset<std::string> found;
    for (std::size_t at = text.find(open); at != std::string_view::npos; at = text.find(open, at)) {
        at += open.size();
        found.emplace(text.substr(at, text.find(close, at) - at));
    }
    return found;
}

TEST_CASE("docs/diagnostics.md has one row for every code, and no other") {
    const auto codes = between("libs/core/include/ludus/core/codes.h", "{\"", '"');
    auto rows = between("docs/diagnostics.md", "\n| `", '`');
    for (const char* severity : {"info", "warning", "error"}) rows.erase(severity);
    REQUIRE(codes.contains("CANCELLED"));
    for (const auto& names : {codes, rows}) {
        for (const std::string& name : names) {
            CAPTURE(name);
            CHECK((codes.count(name) == 1 && rows.count(name) == 1));
        }
    }
}

}  // namespace
}  // namespace ludus
