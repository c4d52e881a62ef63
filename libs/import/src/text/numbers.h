#pragma once

// The one number reader of the text formats. It knows no locale and allocates nothing.
//
// Most numbers in scene files are short decimals. Those are read eight digits at a time within a 64-bit word (Lemire,
// "Number Parsing at a Gigabyte per Second", 2021), with no branch on their sign or length, which a processor could
// not predict. The rest, and those near the end of the text, take a call.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace ludus {
namespace digits {

static_assert(std::endian::native == std::endian::little);

inline constexpr unsigned kPerWord = 8;

[[nodiscard]] constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

[[nodiscard]] inline std::uint64_t word_at(const char* text) {
    std::uint64_t word = 0;
    std::memcpy(&word, text, sizeof word);
    return word;
}

struct Run {
    std::uint64_t value;
    unsigned length;
};

/// The digits with which the eight bytes at `text` begin.
[[nodiscard]] inline Run leading(const char* text) {
    std::uint64_t word = word_at(text) ^ 0x3030303030303030U;
    const std::uint64_t above_nine = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
    const auto length = static_cast<unsigned>(std::countr_zero(above_nine)) / 8;
    // Shifts the other bytes out, in two steps because all 64 bits may have to go.
    const unsigned half_shift = 32 - 4 * length;
    word = word << half_shift << half_shift;
    // Joins neighbours into pairs, the pairs into fours, and the fours into eight.
    word = (word * (10 * 0x100 + 1) >> 8U) & 0x00FF00FF00FF00FFU;
    word = (word * (100 * 0x10000 + 1) >> 16U) & 0x0000FFFF0000FFFFU;
    return {word * (10000 * 0x100000000U + 1) >> 32U, length};
}

/// 10^n, or 10^-n, for as many digits as two words hold.
template <class Number, bool Inverse = false>
inline constexpr auto kPowersOfTen = [] {
    std::array<Number, 2 * kPerWord + 1> powers{};
    Number power = 1;
    for (Number& entry : powers) {
        entry = Inverse ? 1 / power : power;
        power *= 10;
    }
    return powers;
}();

/// mantissa / 10^scale, if that can be rounded correctly at little cost.
[[nodiscard]] inline bool scale_down(std::int64_t mantissa, unsigned scale, double& value) {
    // Both operands are exact, so the division rounds once (Clinger, 1990).
    value = static_cast<double>(mantissa) / kPowersOfTen<double>[scale];
    return mantissa <= std::int64_t{1} << 53U;
}

[[nodiscard]] inline bool scale_down(std::int64_t mantissa, unsigned scale, float& value) {
    // The double is off by at most three of its last places, which matters only that near to a tie between floats.
    constexpr std::uint64_t kTie = 1U << 28U;
    constexpr std::uint64_t kMargin = 4;
    const double close = static_cast<double>(mantissa) * kPowersOfTen<double, true>[scale];
    value = static_cast<float>(close);
    return (std::bit_cast<std::uint64_t>(close) + kMargin - kTie) % (2 * kTie) > 2 * kMargin;
}

/// The most bytes that the quick readers look at: a sign, a word, a point, two words and the byte after them.
inline constexpr std::ptrdiff_t kReach = 3 * kPerWord + 3;

/// Each returns the end of the number, or null to leave it to read_slowly().
template <class Float>
[[nodiscard, gnu::always_inline]] inline const char* read_short_decimal(const char* text, Float& value) {
    constexpr unsigned kMostDigits = 18;
    const bool negative = *text == '-';
    text += negative ? 1 : 0;
    auto [mantissa, whole_digits] = leading(text);
    text += whole_digits;
    unsigned scale = 0;
    if (*text == '.') {
        do {
            const Run fraction = leading(text + 1 + scale);
            mantissa = mantissa * kPowersOfTen<std::uint64_t>[fraction.length] + fraction.value;
            scale += fraction.length;
        } while (scale == kPerWord && is_digit(text[1 + scale]));
        text += 1 + scale;
    }
    const bool goes_on = *text > ' ' && *text != ']' && *text != ',';
    if (goes_on || whole_digits + scale - 1 >= kMostDigits) return nullptr;

    Float magnitude = 0;
    if (!scale_down(static_cast<std::int64_t>(mantissa), scale, magnitude)) return nullptr;
    using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
    value = std::bit_cast<Float>(std::bit_cast<Bits>(magnitude) | Bits{negative} << (8 * sizeof(Float) - 1));
    return text;
}

[[nodiscard, gnu::always_inline]] inline const char* read_short_integer(const char* text, std::int64_t& value) {
    const bool negative = *text == '-';
    if (negative) [[unlikely]]
        ++text;
    const auto [magnitude, length] = leading(text);
    if (length == 0 || is_digit(text[length])) return nullptr;
    value = negative ? -static_cast<std::int64_t>(magnitude) : static_cast<std::int64_t>(magnitude);
    return text + length;
}

/// Each returns the end of the number, or null if there is none.
[[nodiscard]] const char* read_slowly(const char* text, const char* end, float& value);
[[nodiscard]] const char* read_slowly(const char* text, const char* end, double& value);
[[nodiscard]] const char* read_slowly(const char* text, const char* end, std::int64_t& value);

}  // namespace digits

/// Reads the number at `cursor` and moves past it, or returns false and leaves `cursor` alone.
/// A float is correctly rounded; one that is too small becomes 0, and one that is too large, infinite. Every spelling
/// that C libraries print is read: +1, .5, 5., 1e+005, 0x1.8p1, inf, -nan(ind), 1.#QNAN and the like.
/// An integer must fit both its type and 63 bits.
template <class Number>
[[nodiscard, gnu::always_inline]] inline bool read_number(const char*& cursor, const char* end, Number& value) {
    constexpr bool kIsInteger = std::is_integral_v<Number>;
    std::conditional_t<kIsInteger, std::int64_t, Number> wide = 0;
    const char* last = nullptr;
    if (end - cursor >= digits::kReach) [[likely]] {
        if constexpr (kIsInteger) {
            last = digits::read_short_integer(cursor, wide);
        } else {
            last = digits::read_short_decimal(cursor, wide);
        }
    }
    if (last == nullptr) [[unlikely]] {
        // A variable of its own, so that `wide` can stay in a register.
        decltype(wide) slow = 0;
        last = digits::read_slowly(cursor, end, slow);
        if (last == nullptr) return false;
        wide = slow;
    }
    if constexpr (kIsInteger) {
        if (!std::in_range<Number>(wide)) return false;
    }
    value = static_cast<Number>(wide);
    cursor = last;
    return true;
}

}  // namespace ludus
