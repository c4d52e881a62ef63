#include "obj/ignored.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "obj/lines.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

struct Ignored {
    std::string_view keywords;
    Code code;
    std::string_view message;
};

constexpr auto kIgnored = std::to_array<Ignored>({
    {"l", code::kPrimitiveSkipped, "lines (l) are not imported"},
    {"p", code::kPrimitiveSkipped, "points (p) are not imported"},
    {"vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech stech mg bsp bzp cdc cdp res",
     code::kPrimitiveSkipped, "free-form curves and surfaces are not imported; export them as polygons"},
    {"bevel c_interp d_interp lod maplib usemap shadow_obj trace_obj", code::kStatementIgnored,
     "display attributes (bevel, lod, usemap and the like) are ignored"},
    {"call csh", code::kStatementIgnored, "call and csh statements are never run"},
    {"#MRGB", code::kAttributeIgnored, "ZBrush's polypaint (#MRGB) is not imported; export it as a texture or as PLY"},
});

void report_malformed(const Statement& statement, const Location& where, Diagnostics& log) {
    if (statement.keyword == "vt" || statement.keyword == "vn") {
        log.warn(code::kAttributeIgnored, where,
                 fmt::format("a {} statement's numbers cannot be read, and are taken as zero", statement.keyword),
                 statement.count);
        return;
    }
    const std::string_view wanted = statement.keyword == "v" ? "three numbers, and then at most a weight or a colour"
                                                             : "corners written as v, v/vt, v//vn or v/vt/vn";
    fail(code::kMalformedInput, where,
         fmt::format("{} needs {}, but has '{}'", statement.keyword, wanted, excerpt(statement.arguments)));
}

void report_keyword(const Statement& statement, const Location& where, Diagnostics& log) {
    const auto* known =
        std::ranges::find_if(kIgnored, [&](const Ignored& row) { return has_word(row.keywords, statement.keyword); });
    if (known == kIgnored.end()) {
        report_unknown(statement.keyword, where, log);
    } else {
        log.warn(known->code, where, std::string(known->message), statement.count);
    }
}

}  // namespace

void report_unknown(std::string_view keyword, const Location& where, Diagnostics& log) {
    constexpr std::size_t kLongLog = 200;
    log.warn(code::kStatementIgnored, where,
             log.entries().size() < kLongLog ? fmt::format("the unknown statement '{}' is ignored", excerpt(keyword))
                                             : "further unknown statements are ignored");
}

void report_statement(const Statement& statement, const Location& where, Diagnostics& log) {
    switch (statement.kind) {
        case Statement::Kind::Malformed: report_malformed(statement, where, log); break;
        case Statement::Kind::Commas:
            log.info(code::kGeometryRepaired, where, std::string(kCommasNote), statement.count);
            break;
        case Statement::Kind::ShortFace:
            log.warn(code::kPrimitiveSkipped, where, "a face with fewer than three corners is left out",
                     statement.count);
            break;
        case Statement::Kind::Keyword: report_keyword(statement, where, log); break;
    }
}

}  // namespace ludus::obj
