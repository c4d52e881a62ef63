#include "obj/lines.h"

#include <algorithm>

#include "text/text_source.h"
#include "text/words.h"

namespace ludus::obj {

std::uint32_t take_statement(std::string_view& text, std::string& statement) {
    statement.clear();
    for (std::uint32_t lines = 1;; ++lines) {
        const auto* end = std::ranges::find_if(text, is_line_end);
        const std::string_view line = trimmed({text.begin(), end});
        text = {end, text.end()};
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
        statement += line;
        // A comment may end in a Windows folder's name.
        if (!line.ends_with('\\') || line.contains('#')) return lines;
        statement.back() = ' ';
    }
}

std::string_view before_comment(std::string_view arguments) {
    std::size_t hash = arguments.find('#');
    // Microsoft's 1.#INF and the like are numbers.
    while (hash != std::string_view::npos && arguments.substr(0, hash).ends_with("1."))
        hash = arguments.find('#', hash + 1);
    return trimmed(arguments.substr(0, hash));
}

std::string without_commas(std::string_view numbers) {
    bool decimal = !numbers.contains('.');
    for (std::string_view rest = numbers; !rest.empty();) {
        const std::string_view word = take_word(rest);
        if (word.ends_with(',') || std::ranges::count(word, ',') > 1) decimal = false;
    }
    std::string rewritten(numbers);
    std::ranges::replace(rewritten, ',', decimal ? '.' : ' ');
    return rewritten;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kMostBytes = 60;
    std::string shown = as_utf8(text.substr(0, kMostBytes));
    std::ranges::replace_if(shown, is_whitespace, ' ');
    return text.size() > kMostBytes ? shown + "..." : shown;
}

}  // namespace ludus::obj
