#include <algorithm>
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "ludus/core/result.h"
#include "ply/body.h"
#include "text/numbers.h"
#include "text/text_source.h"
#include "text/words.h"

namespace ludus::ply {
namespace {

constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// Reads records from text, word by word.
class Words {
public:
    /// `text` is whole lines of `block`. The number reader is quicker if it may look past their end.
    Words(std::string_view text, std::string_view block, const Source& source, std::uint64_t line)
        : cursor_(text.begin()), end_(text.end()), block_end_(block.end()), source_(&source), line_(line) {}

    [[nodiscard]] bool at_end() {
        while (cursor_ != end_ && is_whitespace(*cursor_)) ++cursor_;
        return cursor_ == end_;
    }

    /// Lists are appended to those of `columns`.
    void read_record(const Element& element, std::span<const Column> columns, std::size_t record) {
        for (std::size_t p = 0; p < columns.size(); ++p) {
            const Property& property = element.properties[p];
            if (property.length_type) {
                read_list(property, columns[p].lists);
            } else if (columns[p].values != nullptr) {
                columns[p].store(record, real(property));
            } else {
                word(property);
            }
        }
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        fail(code::kMalformedInput, {source_->name(), line_}, as_utf8(cause));
    }

    [[noreturn]] void refuse_short(const Property& property) const {
        refuse(fmt::format("the PLY record is truncated: it ends before its '{}' does", property.name));
    }

    std::string_view word(const Property& property) {
        if (at_end()) refuse_short(property);
        const char* first = cursor_;
        cursor_ = std::find_if(cursor_, end_, is_whitespace);
        return {first, cursor_};
    }

    /// Takes the next word if all of it is a Number.
    template <class Number>
    bool try_number(Number& value) {
        if (at_end()) return false;
        const char* last = cursor_;
        if (!read_number(last, block_end_, value) || (last != end_ && !is_whitespace(*last))) return false;
        cursor_ = last;
        return true;
    }

    double real(const Property& property) {
        if (double value = 0; try_number(value)) return value;
        return real_with_comma(property);
    }

    /// "1,5", as printf writes under many locales. Commas separate nothing in PLY, so it is not ambiguous.
    double real_with_comma(const Property& property) {
        const std::string_view original = word(property);
        std::string text(original);
        std::ranges::replace(text, ',', '.');
        if (double value = 0; Words(text, text, *source_, line_).try_number(value)) return value;
        refuse(fmt::format("the PLY property '{}' needs a number, not '{:.40}'", property.name, original));
    }

    std::uint32_t whole(const Property& property) {
        if (std::uint32_t value = 0; try_number(value)) return value;
        return to_whole(real(property));
    }

    void read_list(const Property& property, Lists* lists) {
        const std::uint32_t length = whole(property);
        if (std::cmp_greater(length, end_ - cursor_)) refuse_short(property);
        if (lists == nullptr) {
            for (std::uint32_t i = 0; i < length; ++i) word(property);
            return;
        }
        lists->lengths.push_back(length);
        for (std::uint32_t& item : lists->extend(length)) {
            item = lists->holds_floats ? to_item(real(property), true) : whole(property);
        }
    }

    const char* cursor_;
    const char* end_;
    const char* block_end_;
    const Source* source_;
    std::uint64_t line_;
};

/// A run of whole lines. Blank ones hold no record.
struct Block {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint64_t first_line = 0;
    std::uint64_t lines = 0;
    std::uint64_t first_record = 0;  ///< Counted through all elements.
    std::uint64_t records = 0;
};

/// Takes the first line off `text`, which may end it with LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
    // Looking for one character is vectorised. The window keeps the search for LF short where there is none.
    constexpr std::size_t kWindow = 256;
    std::size_t length = 0;
    while (length < text.size() && !is_line_end(text[length])) {
        std::string_view window = text.substr(length, kWindow);
        window = window.substr(0, window.find('\n'));
        length += std::min(window.find('\r'), window.size());
    }
    const std::string_view line = text.substr(0, length);
    text.remove_prefix(std::min(text.size(), length + (text.substr(length).starts_with("\r\n") ? 2 : 1)));
    return line;
}

Bytes read_range(const Source& source, std::uint64_t offset, std::uint64_t size) {
    Bytes bytes(std::min(size, source.size() - offset));
    source.read(offset, bytes);
    return bytes;
}

/// Where the first line after `offset` starts.
std::uint64_t next_line(const Source& source, std::uint64_t offset) {
    constexpr std::size_t kProbeBytes = 1024;
    for (; offset < source.size(); offset += kProbeBytes) {
        // One byte more shows whether a CR has an LF after it.
        const Bytes probe = read_range(source, offset, kProbeBytes + 1);
        std::string_view rest = as_text(probe);
        if (take_line(rest).size() < kProbeBytes) return offset + probe.size() - rest.size();
    }
    return source.size();
}

std::vector<Block> find_blocks(const Body& body) {
    std::vector<Block> blocks;
    for (std::uint64_t offset = body.header.bytes; offset < body.source.size(); offset += blocks.back().bytes) {
        blocks.push_back({offset, next_line(body.source, offset + kBlockBytes) - offset});
    }
    parallel_for(blocks.size(), [&](std::size_t i) {
        Block block = blocks[i];
        const Bytes bytes = read_range(body.source, block.offset, block.bytes);
        for (std::string_view text = as_text(bytes); !text.empty(); ++block.lines) {
            block.records += trimmed(take_line(text)).empty() ? 0 : 1;
        }
        blocks[i] = block;
    });
    Block before{.first_line = body.header.lines + 1};
    for (Block& block : blocks) {
        block.first_line = before.first_line + before.lines;
        block.first_record = before.first_record + before.records;
        before = block;
    }
    return blocks;
}

/// The lists that one task has read for a column. Their place in it is known only when all tasks are done.
struct Piece {
    Lists* whole = nullptr;
    std::unique_ptr<Lists> part;
};

/// The same columns, but with lists that go to new pieces.
Columns divert_lists(Columns columns, std::vector<Piece>& pieces) {
    for (Column& column : columns) {
        if (column.lists == nullptr) continue;
        pieces.push_back({column.lists, std::make_unique<Lists>(column.lists->holds_floats)});
        column.lists = pieces.back().part.get();
    }
    return columns;
}

void join(std::vector<Piece>& pieces) {
    for (auto& [whole, part] : pieces) {
        std::ranges::copy(part->items(), whole->extend(part->item_count).begin());
        whole->lengths.insert(whole->lengths.end(), part->lengths.begin(), part->lengths.end());
    }
    pieces.clear();
}

/// Returns whether the block holds more than the header declares.
bool read_block(const Body& body, const Block& block, std::vector<Piece>& pieces) {
    const Bytes bytes = read_range(body.source, block.offset, block.bytes);
    std::string_view text = as_text(bytes);
    std::uint64_t line = block.first_line;
    std::uint64_t record = block.first_record;
    bool has_surplus = false;
    for (std::size_t e = 0; e < body.header.elements.size() && !text.empty(); ++e) {
        const Element& element = body.header.elements[e];
        const Columns columns = record < element.count ? divert_lists(body.columns[e], pieces) : Columns();
        while (record < element.count && !text.empty()) {
            Words words(take_line(text), as_text(bytes), body.source, line++);
            if (words.at_end()) continue;
            words.read_record(element, columns, record++);
            has_surplus |= !words.at_end();
        }
        record -= element.count;
    }
    body.progress.advance(block.bytes);
    return has_surplus || !trimmed(text).empty();
}

void read_record_a_line(const Body& body, std::span<const Block> blocks) {
    std::vector<std::vector<Piece>> pieces(blocks.size());
    std::atomic<bool> has_surplus = false;
    parallel_for(blocks.size(), [&](std::size_t i) {
        if (read_block(body, blocks[i], pieces[i])) has_surplus = true;
    });
    for (std::vector<Piece>& of_block : pieces) join(of_block);
    if (has_surplus) warn_of_surplus(body);
}

/// Treats line ends as spaces, as pbrt does. Returns false unless the words are exactly those that are declared.
bool read_ignoring_lines(const Body& body) {
    const Bytes bytes = read_range(body.source, body.header.bytes, body.source.size());
    Words words(as_text(bytes), as_text(bytes), body.source, 0);
    std::vector<Piece> pieces;
    const Result<> outcome = guarded([&] {
        for (std::size_t e = 0; e < body.header.elements.size(); ++e) {
            const Element& element = body.header.elements[e];
            const Columns columns = divert_lists(body.columns[e], pieces);
            for (std::size_t record = 0; record < element.count; ++record) words.read_record(element, columns, record);
        }
    });
    if (!outcome || !words.at_end()) return false;
    join(pieces);
    return true;
}

}  // namespace

void read_ascii(const Body& body) {
    const std::vector<Block> blocks = find_blocks(body);
    const std::uint64_t present = blocks.empty() ? 0 : blocks.back().first_record + blocks.back().records;
    std::uint64_t declared = 0;
    const Element* cut = nullptr;
    for (const Element& element : body.header.elements) {
        declared += element.count;
        if (cut == nullptr && declared > present) cut = &element;
    }
    if (present != declared && read_ignoring_lines(body)) return;
    if (cut != nullptr) refuse_truncated(body.source, *cut);
    read_record_a_line(body, blocks);
}

}  // namespace ludus::ply
