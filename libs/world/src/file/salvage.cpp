#include "file/salvage.h"

#include <algorithm>

#include "file/format.h"

namespace ludus::world {
namespace {

struct Line {
    std::string_view text;  ///< Without the blanks around it, or a last comma.
    std::size_t indent = 0;
};

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r,") + 1);
}

std::vector<Line> split_lines(std::string_view text) {
    std::vector<Line> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.push_back({trimmed(line), line.find_first_not_of(" \t")});
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

// The last line of the value that starts on line `first`. A formatter may have spread an object over many.
std::size_t last_line(const std::vector<Line>& lines, std::size_t first) {
    if (!lines[first].text.ends_with('{')) return first;
    std::size_t next = first + 1;
    while (next < lines.size() && lines[next].indent > lines[first].indent) ++next;
    return next < lines.size() && lines[next].text.starts_with('}') ? next : next - 1;
}

}  // namespace

std::vector<Fragment> find_fragments(std::string_view text) {
    const std::vector<Line> lines = split_lines(text);
    std::vector<Fragment> fragments;
    std::string_view list;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string_view section = list;
        std::string_view value = lines[i].text;
        if (const std::size_t colon = value.find("\":", 1); value.starts_with('"') && colon != std::string_view::npos) {
            section = value.substr(1, colon - 1);
            value = trimmed(value.substr(colon + 2));
            if (std::ranges::contains(kLists, section)) {
                list = section;
                continue;
            }
        } else if (list.empty() || !value.starts_with('{')) {
            continue;
        }
        const std::size_t first = std::exchange(i, last_line(lines, i));
        fragments.push_back(
            {section, i == first ? value : std::string_view(value.begin(), lines[i].text.end()), first + 1});
    }
    return fragments;
}

}  // namespace ludus::world
