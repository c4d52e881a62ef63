#include "ply/header.h"

#include <array>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "sources/range.h"
#include "text/numbers.h"
#include "text/text_source.h"
#include "text/words.h"

namespace ludus::ply {
namespace {

constexpr std::size_t kUsualHeaderBytes = 4096;

/// The old and the new name of each Type, in its order.
constexpr auto kTypeNames = std::to_array<std::array<std::string_view, 2>>({{"char", "int8"},
                                                                            {"uchar", "uint8"},
                                                                            {"short", "int16"},
                                                                            {"ushort", "uint16"},
                                                                            {"int", "int32"},
                                                                            {"uint", "uint32"},
                                                                            {"int64", "int64"},
                                                                            {"uint64", "uint64"},
                                                                            {"float", "float32"},
                                                                            {"double", "float64"}});

class HeaderParser {
public:
    explicit HeaderParser(const Source& source) : source_(&source) {}

    /// Nothing if the header does not end within `text`.
    std::optional<Header> parse(std::string_view text) && {
        const bool is_whole_file = text.size() == source_->size();
        while (header_.bytes < text.size()) {
            const std::string_view rest = text.substr(header_.bytes);
            const std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size());
            if (length + 2 > rest.size() && !is_whole_file) break;
            header_.bytes += length + line_end_bytes(rest.substr(length));
            ++header_.lines;
            if (!parse_line(rest.substr(0, length))) return std::move(header_);
        }
        return std::nullopt;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        fail(code::kMalformedInput, {source_->name(), header_.lines}, as_utf8(cause));
    }

    /// Where lines end in CR alone, an LF after the last one is the first byte of the data.
    std::size_t line_end_bytes(std::string_view end) {
        if (end.starts_with("\r\n") && !ends_lines_in_cr_) return 2;
        ends_lines_in_cr_ = end.starts_with('\r');
        return std::min<std::size_t>(end.size(), 1);
    }

    /// Returns false at the header's end.
    bool parse_line(std::string_view line) {
        const std::string keyword = lower_case(take_word(line));
        if (keyword.empty()) return true;
        if (!std::exchange(has_magic_, true) && keyword != "ply")
            refuse("is not a PLY file: it does not start with 'ply'");
        if (keyword == "format") parse_format(line);
        if (keyword == "element") parse_element(line);
        if (keyword == "property") {
            parse_property(line);
        } else if (keyword.contains("property")) {
            refuse(fmt::format("'{:.40}' is not the keyword 'property': remove what clings to it", keyword));
        }
        if (keyword == "comment" && lower_case(take_word(line)) == "texturefile") parse_texture(trimmed(line));
        // Any other line is a remark: exporters write obj_info, and comments without the keyword.
        if (keyword != "end_header") return true;
        if (!has_format_) refuse("the PLY header has no 'format' line");
        return false;
    }

    void parse_format(std::string_view line) {
        constexpr auto kNames = std::to_array<std::string_view>({"ascii", "binary_little_endian", "binary_big_endian"});
        const std::string name = lower_case(take_word(line));
        const auto* found = std::ranges::find(kNames, name);
        if (found == kNames.end()) refuse(fmt::format("'{:.40}' is not a PLY format", name));
        header_.format = static_cast<Format>(found - kNames.begin());
        has_format_ = true;
    }

    void parse_element(std::string_view line) {
        Element element{lower_case(take_word(line))};
        const std::string_view count = take_word(line);
        const char* last = count.begin();
        if (!read_number(last, count.end(), element.count) || last != count.end()) {
            refuse("an element needs a name and a count");
        }
        header_.elements.push_back(std::move(element));
    }

    [[nodiscard]] Type parse_type(const std::string& name) const {
        const auto* found =
            std::ranges::find_if(kTypeNames, [&](auto names) { return std::ranges::contains(names, name); });
        if (found == kTypeNames.end()) refuse(fmt::format("'{:.40}' is not a PLY type", name));
        return static_cast<Type>(found - kTypeNames.begin());
    }

    void parse_property(std::string_view line) {
        if (header_.elements.empty()) refuse("a property comes before any element");
        Property property;
        std::string type = lower_case(take_word(line));
        if (type == "list") {
            property.length_type = parse_type(lower_case(take_word(line)));
            type = lower_case(take_word(line));
        }
        property.type = parse_type(type);
        property.name = lower_case(take_word(line));
        if (property.name.empty()) refuse("a property needs a name");
        header_.elements.back().properties.push_back(std::move(property));
    }

    void parse_texture(std::string_view name) {
        if (name.size() > 2 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
        if (!name.empty()) header_.textures.push_back({std::string(name), header_.lines});
    }

    const Source* source_;
    Header header_;
    bool has_magic_ = false;
    bool has_format_ = false;
    bool ends_lines_in_cr_ = false;
};

void check_counts(const Source& source, const Header& header) {
    const bool is_ascii = header.format == Format::Ascii;
    // In text, a value takes a digit and a space, but for the very last.
    std::uint64_t left = source.size() - header.bytes + (is_ascii ? 1 : 0);
    for (const Element& element : header.elements) {
        std::uint64_t least = 0;
        for (const Property& property : element.properties) {
            least += is_ascii ? 2 : size_of(property.length_type.value_or(property.type));
        }
        if (element.count > left / least) refuse_truncated(source, element);
        left -= element.count * least;
    }
}

}  // namespace

Header read_header(const Source& source) {
    for (const std::size_t bytes : {kUsualHeaderBytes, kMaxHeaderBytes}) {
        std::optional<Header> header = HeaderParser(source).parse(first_bytes(source, bytes));
        if (!header) continue;
        std::erase_if(header->elements, [](const Element& e) { return e.count == 0 || e.properties.empty(); });
        check_counts(source, *header);
        return std::move(*header);
    }
    if (source.size() > kMaxHeaderBytes) {
        fail(code::kLimitExceeded, {source.name()}, "the PLY header has no 'end_header' within its first MiB");
    }
    fail(code::kMalformedInput, {source.name()}, "the PLY file is truncated: its header has no 'end_header'");
}

void refuse_truncated(const Source& source, const Element& element) {
    fail(code::kMalformedInput, {source.name()},
         fmt::format("the PLY file is truncated: it ends before the last of its {} '{}' records", element.count,
                     as_utf8(element.name)));
}

}  // namespace ludus::ply
