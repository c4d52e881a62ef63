#pragma once

// What the rest of the cook calls of the budget profile.

#include "ludus/cook/cook.h"
#include "ludus/core/json_writer.h"
#include "stages/job.h"

namespace ludus::budget {

/// From a scene whose images are probed to a bundle's arrays and the records for its tables. Fills `report.budget`.
void run_stages(CookJob& job, const CookOptions& options, std::uint64_t licence_bytes, Report& report);

/// Throws LIMIT_EXCEEDED if the finished files pass the closure's limit, which the plan could only estimate.
void admit_closure(const Report& report, std::uint64_t licence_bytes);

/// Writes the members of the report's "budget".
void describe(JsonWriter& json, const BudgetReport& report);
/// One line for a person.
[[nodiscard]] std::string summarize(const BudgetReport& report);

}  // namespace ludus::budget
