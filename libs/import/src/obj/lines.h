#pragma once

// What OBJ and MTL files have in common: lines that end in LF, CR LF or CR, and go on after a backslash.

#include <cstdint>
#include <string>
#include <string_view>

namespace ludus::obj {

[[nodiscard]] constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// Takes one statement off `text`, trimmed and with its continuations joined. Returns how many lines it had.
std::uint32_t take_statement(std::string_view& text, std::string& statement);

/// For arguments that are numbers. In a name, '#' is a character like any other ("Material #25").
[[nodiscard]] std::string_view before_comment(std::string_view arguments);

/// Rewrites a list of numbers that has commas, either as decimal marks ("1,5 2") or between the numbers ("1.5, 2").
[[nodiscard]] std::string without_commas(std::string_view numbers);

inline constexpr std::string_view kCommasNote = "commas in numbers were read as decimal marks or as separators";

/// Text from the file as a message can show it: short, and in UTF-8.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace ludus::obj
