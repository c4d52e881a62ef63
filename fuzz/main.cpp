// ludus-fuzz --target=NAME [--seed-into=FOLDER] LIBFUZZER_ARGUMENT..., from the checkout's root.
// libFuzzer passes over the arguments that start with two dashes.

#include <algorithm>
#include <cstdint>
#include <stdexcept>

#include <tbb/global_control.h>

#include "ludus/core/file.h"
#include "ludus/core/hash.h"
#include "targets.h"

namespace ludus::fuzz {
namespace {

Target& chosen() {
    static Target target;
    return target;
}

std::string_view option(std::span<char*> arguments, std::string_view prefix) {
    const auto found = std::ranges::find_if(arguments, [&](std::string_view word) { return word.starts_with(prefix); });
    return found == arguments.end() ? "" : std::string_view(*found).substr(prefix.size());
}

void choose(std::span<char*> arguments) {
    const std::vector<Target> all = targets();
    const auto found = std::ranges::find(all, option(arguments, "--target="), &Target::name);
    if (found == all.end()) throw std::invalid_argument("--target must name one of fuzz/src/targets.cpp");
    chosen() = *found;

    const std::filesystem::path corpus = option(arguments, "--seed-into=");
    if (corpus.empty()) return;
    for (const Fixture& fixture : found->fixtures()) {
        const std::string seed = pack(fixture);
        write_file(corpus / to_string(content_digest(bytes_of(seed))), bytes_of(seed));
    }
}

}  // namespace
}  // namespace ludus::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer declares these.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    // On one thread, an input always covers the same code.
    static const tbb::global_control serial(tbb::global_control::max_allowed_parallelism, 1);
    ludus::fuzz::choose({*argv, static_cast<std::size_t>(*argc)});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace ludus;
    fuzz::chosen().check(fuzz::unpack(as_text(bytes_of(std::span(data, size))), "scene"));
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
