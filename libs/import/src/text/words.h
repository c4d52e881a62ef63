#pragma once

// Words of text, in no locale.

#include <algorithm>
#include <string>
#include <string_view>

namespace ludus {

/// A space or any control character, which covers tabs, line ends, padding zeros and DOS's end-of-file mark.
[[nodiscard]] constexpr bool is_whitespace(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_whitespace(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_whitespace(text.back())) text.remove_suffix(1);
    return text;
}

/// Takes the first word off `text`. Empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
    const auto* first = std::ranges::find_if_not(text, is_whitespace);
    const auto* last = std::find_if(first, text.end(), is_whitespace);
    text = {last, text.end()};
    return {first, last};
}

/// Whether `wanted` is one of the words of `words`.
[[nodiscard]] constexpr bool has_word(std::string_view words, std::string_view wanted) {
    while (!words.empty()) {
        if (take_word(words) == wanted) return true;
    }
    return false;
}

[[nodiscard]] inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

}  // namespace ludus
