#include "budget_options.h"

#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace ludus::app {
namespace {

/// What "", "K", "MB" or "gib" multiplies by, or 0. They all count in 1024s, as graphics memory does.
double unit_of(std::string suffix) {
    std::erase(suffix, ' ');
    for (char& letter : suffix) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (suffix.empty() || suffix == "B") return 1;
    double unit = 1;
    for (const std::string prefix : {"K", "M", "G", "T"}) {
        unit *= 1024;
        if (suffix == prefix || suffix == prefix + "B" || suffix == prefix + "IB") return unit;
    }
    return 0;
}

std::uint64_t parse_amount(const BudgetLimit& limit, const std::string& text) {
    constexpr double kMost = 0x1p63;
    double number = 0;
    const char* end = text.data() + text.size();
    const auto [rest, error] = std::from_chars(text.data(), end, number);
    const double unit = unit_of({rest, end});
    const bool is_whole = rest == end && number == std::floor(number);
    const bool is_size = limit.is_bytes && rest != end && unit > 0;
    const bool is_valid = error == std::errc() && number >= 0 && (is_whole || is_size);
    if (!is_valid) {
        throw CLI::ValidationError(std::string(limit.option), limit.is_bytes
                                                                  ? "must be a size, such as 65536, 512K, 64M or 1.5GiB"
                                                                  : "must be a whole number, 0 or more");
    }
    return static_cast<std::uint64_t>(std::min(number * unit, kMost));
}

}  // namespace

void add_budget_options(CLI::App& command, CookOptions& options) {
    command
        .add_option_function<std::string>(
            "--profile",
            [&](const std::string& name) { options.profile = name == "budget" ? Profile::Budget : Profile::Full; },
            "full keeps everything as it is (default); budget fits the limits below")
        ->check(CLI::IsMember({"full", "budget"}).description(""))
        ->type_name("NAME");
    for (const BudgetLimit& limit : kBudgetLimits) {
        command
            .add_option_function<std::string>(
                std::string(limit.option),
                [&](const std::string& text) { options.budget.*limit.amount = parse_amount(limit, text); },
                fmt::format("{} (default: {})", limit.label, limit.text(Budget{}.*limit.amount)))
            ->type_name(limit.is_bytes ? "SIZE" : "N")
            ->group("Limits of --profile budget");
    }
}

void check_budget_options(const CLI::App& command, const CookOptions& options) {
    for (const BudgetLimit& limit : kBudgetLimits) {
        const std::string option(limit.option);
        if (command.count(option) > 0 && options.profile != Profile::Budget) {
            throw CLI::ValidationError(option, "needs --profile budget");
        }
    }
}

}  // namespace ludus::app
