#pragma once

#include "compare.h"

namespace ludus::bench {

struct Settings {
    bool quick = false;
    unsigned rounds = 3;
    unsigned samples = 0;  ///< A pixel; 0 leaves it to each case.
    std::vector<Path> scene_folders;
    Path work;  ///< Empty when a case starts.
    Path references;
};

struct Case {
    std::string name;
    std::function<Rows(const Settings&)> run;
};

/// Cases that share a table. A case's full name is "suite/case".
struct Suite {
    std::string name;
    std::string title;
    Columns columns;
    std::vector<Case> cases;
};

[[nodiscard]] std::vector<Suite> all_suites();

}  // namespace ludus::bench
