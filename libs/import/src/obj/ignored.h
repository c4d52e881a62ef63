#pragma once

#include "ludus/core/diagnostic.h"
#include "obj/block.h"

namespace ludus::obj {

/// Reports a statement that the reader has no use for, or a fault that the parser found. Throws if that fault leaves
/// the geometry in doubt.
void report_statement(const Statement& statement, const Location& where, Diagnostics& log);

/// Warns of an unknown statement, by name while the log is short: a damaged file has no end of names.
void report_unknown(std::string_view keyword, const Location& where, Diagnostics& log);

}  // namespace ludus::obj
