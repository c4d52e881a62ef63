#include "require_within.h"

#include <fmt/format.h>

namespace ludus::runtime {

void require_within(std::string_view what, double value, double least, double most) {
    if (value >= least && value <= most) return;
    fail(code::kInvalidArgument, {}, fmt::format("{} must be from {:g} to {:g}, not {:g}", what, least, most, value));
}

}  // namespace ludus::runtime
