#pragma once

#include <string_view>

#include "ludus/core/result.h"

namespace ludus::runtime {

/// Refuses a caller's value that is out of range, or not a number.
void require_within(std::string_view what, double value, double least, double most);

}  // namespace ludus::runtime
