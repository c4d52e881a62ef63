#include "ludus/core/json_writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace ludus {
namespace {

// The length of the well-formed UTF-8 sequence that `text` starts with, or 0 (Unicode, table 3-7).
std::size_t sequence_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const unsigned second = byte(1);
    if ((lead == 0xE0 && second < 0xA0) || (lead == 0xED && second > 0x9F)) return 0;
    if ((lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F)) return 0;
    const std::size_t length = 2 + std::size_t{lead >= 0xE0} + std::size_t{lead >= 0xF0};
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xC0U) != 0x80) return 0;
    }
    return length;
}

void append_quoted(std::string& out, std::string_view text) {
    out += '"';
    // Nearly all text is plain ASCII throughout, and is copied in one go.
    const auto is_plain = [](unsigned char c) { return c >= ' ' && c < 0x80 && c != '"' && c != '\\'; };
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    while (!text.empty()) {
        const std::size_t length = sequence_length(text);
        const auto first = static_cast<unsigned char>(text.front());
        if (length == 0) {
            out += "\uFFFD";
        } else if (first < ' ') {
            out += fmt::format("\\u{:04x}", first);
        } else {
            if (first == '"' || first == '\\') out += '\\';
            out += text.substr(0, length);
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    out += '"';
}

}  // namespace

JsonWriter& JsonWriter::key(std::string_view name) {
    value(name);
    text_ += ": ";
    after_key_ = true;
    return *this;
}

void JsonWriter::value(std::string_view text) {
    start_item();
    append_quoted(text_, text);
}

void JsonWriter::value(float number) { raw(std::isfinite(number) ? fmt::to_string(number) : "null"); }

void JsonWriter::value(double number) { raw(std::isfinite(number) ? fmt::to_string(number) : "null"); }

void JsonWriter::raw(std::string_view json) {
    start_item();
    text_ += json;
}

void JsonWriter::open(char bracket, Layout layout) {
    start_item();
    text_ += bracket;
    const Layout outer = levels_.empty() ? layout_ : levels_.back().layout;
    levels_.push_back({outer == Layout::OneLine ? outer : layout});
}

void JsonWriter::close(char bracket) {
    const Level level = levels_.back();
    levels_.pop_back();
    if (level.layout == Layout::Indented && !level.empty) text_.append("\n").append(2 * levels_.size(), ' ');
    text_ += bracket;
    if (levels_.empty() && level.layout == Layout::Indented) text_ += '\n';
}

void JsonWriter::start_item() {
    if (std::exchange(after_key_, false) || levels_.empty()) return;
    Level& level = levels_.back();
    if (!level.empty) text_ += ',';
    if (level.layout == Layout::Indented) {
        text_.append("\n").append(2 * levels_.size(), ' ');
    } else if (!level.empty) {
        text_ += ' ';
    }
    level.empty = false;
}

}  // namespace ludus
