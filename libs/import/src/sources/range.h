#pragma once

#include "ludus/import/source.h"

namespace ludus {

/// Throws MALFORMED_INPUT if the range does not lie within `source`.
void check_range(const Source& source, std::uint64_t offset, std::uint64_t size);

/// The first `count` bytes, or all of a shorter source.
[[nodiscard]] std::string first_bytes(const Source& source, std::size_t count);

}  // namespace ludus
