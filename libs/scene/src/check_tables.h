#pragma once

#include <string>

#include "ludus/scene/tables.h"

namespace ludus {

/// Throws BUNDLE_DAMAGED.
[[noreturn]] void fail_damaged(const std::string& file, std::string_view cause);

/// Throws BUNDLE_DAMAGED unless every index, string, enumerator and expression can be followed, and every array is
/// aligned and ends by `data_end`.
void check_tables(const SceneTables& tables, std::uint64_t data_end, const std::string& file);

}  // namespace ludus
