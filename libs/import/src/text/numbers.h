#pragma once

// The one number reader of the text formats. It knows no locale and allocates nothing.

#include <cstdint>

#include <fast_float/fast_float.h>

namespace ludus {

/// Reads the number at `cursor` and moves past it, or returns false and leaves `cursor` alone.
/// A float that is too small becomes 0, and one that is too large, infinite.
template <class Number>
[[nodiscard]] inline bool read_number(const char*& cursor, const char* end, Number& value) {
    const char* first = cursor != end && *cursor == '+' ? cursor + 1 : cursor;
    const auto [last, error] = fast_float::from_chars(first, end, value);
    if (error == std::errc::invalid_argument || (std::is_integral_v<Number> && error != std::errc())) return false;
    cursor = last;
    return true;
}

}  // namespace ludus
