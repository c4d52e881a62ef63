#include "text/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string_view>

#include <fast_float/fast_float.h>

namespace ludus::digits {
namespace {

const char* after_plus(const char* text, const char* end) {
    return end - text >= 2 && text[0] == '+' && text[1] != '-' ? text + 1 : text;
}

// Before 2015, Microsoft's printf wrote 1.#INF, 1.#IND, 1.#QNAN and 1.#SNAN as if they were digits: padded with
// zeros, given an exponent, or "rounded" to the precision. `rest` starts at the '#', and `value` is the signed 1.
template <class Float>
const char* read_microsoft_special(std::string_view rest, Float& value) {
    for (const std::string_view name : {"#INF", "#IND", "#QNAN", "#SNAN", "#QNB", "#QO", "#IO", "#J"}) {
        if (!rest.starts_with(name)) continue;
        const char* last = std::find_if_not(rest.begin() + name.size(), rest.end(), is_digit);
        const std::string_view exponent = std::string_view(last, rest.end()).substr(0, 2);
        if (exponent == "e+" || exponent == "E+") last = std::find_if_not(last + 2, rest.end(), is_digit);
        // Otherwise, it is a comment that happens to begin so.
        if (last != rest.end() && *last >= 'A' && *last != ']') break;
        value *= name == "#INF" ? std::numeric_limits<Float>::infinity() : std::numeric_limits<Float>::quiet_NaN();
        return last;
    }
    return rest.begin();
}

// `rest` starts at the 'x', and `value` is the signed 0.
template <class Float>
const char* read_hexadecimal(std::string_view rest, Float& value) {
    Float magnitude = 0;
    const auto [last, error] = std::from_chars(rest.begin() + 1, rest.end(), magnitude, std::chars_format::hex);
    if (error != std::errc()) return rest.begin();
    value = std::copysign(magnitude, value);
    return last;
}

template <class Float>
const char* read_float(const char* text, const char* end, Float& value) {
    const auto [last, error] = fast_float::from_chars(after_plus(text, end), end, value);
    if (error == std::errc::invalid_argument) return nullptr;
    if (last == end) return last;
    if (*last == '#' && last[-1] == '.' && std::abs(value) == 1) return read_microsoft_special({last, end}, value);
    if ((*last == 'x' || *last == 'X') && value == 0) return read_hexadecimal({last, end}, value);
    return last;
}

}  // namespace

const char* read_slowly(const char* text, const char* end, float& value) { return read_float(text, end, value); }

const char* read_slowly(const char* text, const char* end, double& value) { return read_float(text, end, value); }

const char* read_slowly(const char* text, const char* end, std::int64_t& value) {
    const auto [last, error] = std::from_chars(after_plus(text, end), end, value);
    return error == std::errc() ? last : nullptr;
}

}  // namespace ludus::digits
