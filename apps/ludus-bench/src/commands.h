#pragma once

#include "ludus/bench/options.h"

namespace ludus::app {

struct Arguments {
    bench::Options options;
    std::vector<std::string> words;
    bench::Path folder;
    bench::Path new_folder;
    std::string only;  ///< In the process that a run starts for one case: its id, or its file.
    double tolerance_percent = 10;
    bool json = false;
    bool verbose = false;
    bool no_faults = false;
};

int list(const Arguments& arguments);
int run(const Arguments& arguments);
int prove(const Arguments& arguments);
int reference(const Arguments& arguments);
int report(const Arguments& arguments);
int compare(const Arguments& arguments);
int view(const Arguments& arguments);

}  // namespace ludus::app
