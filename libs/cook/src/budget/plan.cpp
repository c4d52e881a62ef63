#include "budget/plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/result.h"

namespace ludus::budget {

const BudgetLimit& limit_of(std::uint64_t Budget::* amount) {
    return *std::ranges::find(kBudgetLimits, amount, &BudgetLimit::amount);
}

void Plan::admit(std::uint64_t Budget::* limit, std::uint64_t amount, std::string_view what) const {
    report.used.*limit = std::max(report.used.*limit, amount);
    if (amount <= limits().*limit) return;
    const BudgetLimit& broken = limit_of(limit);
    fail(code::kLimitExceeded, job.entry,
         fmt::format("{}: {} needed, and the budget allows {}; raise {} to {} or more, or use --profile full", what,
                     broken.text(amount), broken.text(limits().*limit), broken.option, amount));
}

std::string Plan::title(const Material& material) const {
    if (material.name.size == 0) return "a material without a name";
    return fmt::format("the material '{}'", job.scene.text(material.name));
}

void Plan::warn(Code code, const Material& material, std::string_view message) const {
    job.log.warn(code, job.entry, fmt::format("{} {}", title(material), message));
}

}  // namespace ludus::budget
