// Plain v, vt, vn and f lines are read in one pass, with no search for the line's end and no check of the text's end:
// every line has its end, and padding follows the last. Any other line is first tidied, then read by the same code.

#include "obj/block.h"

#include <algorithm>
#include <array>

#include "obj/lines.h"
#include "text/numbers.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

static_assert(kBlockPadding >= digits::kReach);

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

const char* after_blanks(const char* cursor) {
    while (is_blank(*cursor)) ++cursor;
    return cursor;
}

// Whether the number at `text` is `number` again. False for one that is longer than a word.
bool repeats(std::string_view number, const char* text) {
    if (number.size() > digits::kPerWord) return false;
    const std::uint64_t difference = digits::word_at(number.begin()) ^ digits::word_at(text);
    return difference << 8 * (digits::kPerWord - number.size()) == 0 && !digits::is_digit(text[number.size()]);
}

// A digit, a point and six more: what printf's %f makes of every normal, and of most texture coordinates. With the
// length settled by a branch, the next number's loads need not wait for this one's digits.
template <class Float>
[[gnu::always_inline]] inline bool read_six_decimals(const char*& cursor, Float& value) {
    constexpr std::int32_t kMillion = 1'000'000;
    static constexpr std::array<Float, 2> kDivisors{kMillion, -kMillion};
    const std::size_t sign = *cursor == '-' ? 1 : 0;
    const char* text = cursor + sign;
    if (text[1] != '.' || !digits::is_digit(text[0])) return false;
    const digits::Run fraction = digits::leading(text + 2);
    if (fraction.length != 6 || !is_whitespace(text[8])) return false;
    // Both operands are exact, even as floats, so the division rounds once.
    value =
        static_cast<Float>((text[0] - '0') * kMillion + static_cast<std::int32_t>(fraction.value)) / kDivisors[sign];
    cursor = text + 8;
    return true;
}

// Each read_ function takes the text after its keyword. It returns the line's end, or null if it has added nothing.
class RecordReader {
public:
    RecordReader(Block& block, const char* limit) : block_(block), limit_(limit) {}

    const char* read(const char* line) {
        if (line[0] == 'f' && is_blank(line[1])) return read_face(line + 2);
        if (line[0] != 'v') return nullptr;
        if (is_blank(line[1])) return read_position(line + 2);
        if (line[1] == 't' && is_blank(line[2])) return read_uv(line + 3);
        if (line[1] == 'n' && is_blank(line[2])) return read_normal(line + 3);
        return nullptr;
    }

private:
    // Reads a number and the blanks around it.
    template <class Number>
    [[gnu::always_inline]] bool read_field(const char*& cursor, Number& value) const {
        cursor = after_blanks(cursor);
        if (!read_six_decimals(cursor, value) && (!read_number(cursor, limit_, value) || !is_whitespace(*cursor)))
            return false;
        cursor = after_blanks(cursor);
        return true;
    }

    const char* read_position(const char* cursor) {
        DVec3 position;
        if (!read_field(cursor, position.x) || !read_field(cursor, position.y) || !read_field(cursor, position.z)) {
            return nullptr;
        }
        if (!is_line_end(*cursor)) cursor = read_color(cursor);
        if (cursor != nullptr) block_.positions.push_back(position);
        return cursor;
    }

    // One more number is a weight, which only rational curves use. Three or four are a colour.
    const char* read_color(const char* cursor) {
        Vec4 color(1);
        int count = 0;
        for (; !is_line_end(*cursor); ++count) {
            if (count == Vec4::length() || !read_field(cursor, color[count])) return nullptr;
        }
        if (count == 2) return nullptr;
        if (count == 1) return cursor;
        block_.colors.resize(block_.positions.size(), Vec4(1));
        block_.colors.push_back(color);
        return cursor;
    }

    const char* read_uv(const char* cursor) {
        Vec3 uvw(0);
        if (!read_field(cursor, uvw.x)) return nullptr;
        if (!is_line_end(*cursor) && !read_field(cursor, uvw.y)) return nullptr;
        if (!is_line_end(*cursor) && (!read_field(cursor, uvw.z) || !is_line_end(*cursor))) return nullptr;
        block_.uvs.emplace_back(uvw.x, 1 - uvw.y);
        return cursor;
    }

    const char* read_normal(const char* cursor) {
        Vec3 normal;
        if (!read_field(cursor, normal.x) || !read_field(cursor, normal.y) || !read_field(cursor, normal.z))
            return nullptr;
        if (float weight = 0; !is_line_end(*cursor) && (!read_field(cursor, weight) || !is_line_end(*cursor)))
            return nullptr;
        block_.normals.push_back(normal);
        return cursor;
    }

    template <class Elements>
    [[gnu::always_inline]] bool read_index(const char*& cursor, const Elements& earlier, std::uint32_t& index) const {
        std::int64_t written = 0;
        if (!read_number(cursor, limit_, written)) return false;
        constexpr std::int64_t kMost = kMaxElements;
        if (written > 0 && written <= kMost) [[likely]] {
            index = static_cast<std::uint32_t>(written);
            return true;
        }
        if (written < 0 && written >= -kMost) {
            index = static_cast<std::uint32_t>(kRelativeIndex + std::ssize(earlier) + written + 1);
        } else {
            index = kBadIndex;
        }
        return true;
    }

    // v, v/vt, v//vn or v/vt/vn, and also "v/" and "v//".
    [[gnu::always_inline]] bool read_corner(const char*& cursor, Corner& corner) const {
        const char* start = cursor;
        if (!read_index(cursor, block_.positions, corner.position)) return false;
        const std::string_view first(start, cursor);
        // Many exporters write 7/7/7. To see that the digits repeat is quicker than to read them.
        const auto read_next = [&] [[gnu::always_inline]] (const auto& earlier, std::uint32_t& index) {
            if (corner.position <= kMaxElements && repeats(first, cursor)) {
                index = corner.position;
                cursor += first.size();
            } else {
                read_index(cursor, earlier, index);
            }
        };
        if (*cursor == '/') {
            ++cursor;
            if (*cursor != '/') read_next(block_.uvs, corner.uv);
        }
        if (*cursor == '/') {
            ++cursor;
            read_next(block_.normals, corner.normal);
        }
        return is_whitespace(*cursor);
    }

    const char* read_face(const char* cursor) {
        const std::size_t first = block_.corners.size();
        for (cursor = after_blanks(cursor); !is_line_end(*cursor); cursor = after_blanks(cursor)) {
            Corner corner{};
            if (!read_corner(cursor, corner)) break;
            block_.corners.emplace_back(corner.position, corner.uv, corner.normal);
        }
        const auto count = static_cast<std::uint32_t>(block_.corners.size() - first);
        if (!is_line_end(*cursor) || count < 3) {
            block_.corners.resize(first);
            return nullptr;
        }
        block_.faces.emplace_back(count, block_.line_count);
        return cursor;
    }

    Block& block_;
    const char* limit_;
};

class StatementReader {
public:
    explicit StatementReader(Block& block) : block_(block) {}

    void take(std::string_view& text) {
        const std::uint32_t lines = take_statement(text, statement_);
        std::string_view arguments = statement_;
        const std::string_view keyword = take_word(arguments);
        if (keyword == "v" || keyword == "vt" || keyword == "vn") {
            read_vertex(keyword, before_comment(arguments));
        } else if (keyword == "f" || keyword == "fo") {
            read_face(before_comment(arguments));
        } else if (!keyword.empty() && (!keyword.starts_with('#') || keyword == "#MRGB")) {
            note(Statement::Kind::Keyword, keyword, trimmed(arguments));
        }
        block_.line_count += lines;
    }

private:
    bool read_tidied(std::string_view keyword, std::string_view arguments) {
        tidied_.assign(keyword).append(" ").append(arguments);
        std::ranges::replace_if(tidied_, is_whitespace, ' ');
        tidied_.append(kBlockPadding, '\n');
        return RecordReader(block_, tidied_.data() + tidied_.size()).read(tidied_.data()) != nullptr;
    }

    void read_vertex(std::string_view keyword, std::string_view arguments) {
        if (read_tidied(keyword, arguments)) return;
        if (arguments.contains(',') && read_tidied(keyword, without_commas(arguments))) {
            note(Statement::Kind::Commas, {}, {});
            return;
        }
        // It still takes up an index.
        read_tidied(keyword, "0 0 0");
        note(Statement::Kind::Malformed, keyword, arguments);
    }

    void read_face(std::string_view arguments) {
        if (read_tidied("f", arguments)) return;
        std::string_view rest = arguments;
        take_word(rest);
        take_word(rest);
        note(rest.empty() ? Statement::Kind::ShortFace : Statement::Kind::Malformed, "f", arguments);
    }

    // A file may have millions of statements that only need counting.
    void note(Statement::Kind kind, std::string_view keyword, std::string_view arguments) {
        const bool only_counted = kind != Statement::Kind::Keyword || keyword == "l" || keyword == "p";
        Statement* last = block_.statements.empty() ? nullptr : &block_.statements.back();
        if (only_counted && last != nullptr && last->kind == kind && last->keyword == keyword) {
            ++last->count;
        } else {
            block_.statements.push_back(
                {kind, std::string(keyword), std::string(arguments), block_.faces.size(), block_.line_count});
        }
    }

    Block& block_;
    std::string statement_;
    std::string tidied_;
};

void clear(Block& block) {
    block.positions.clear();
    block.colors.clear();
    block.uvs.clear();
    block.normals.clear();
    block.corners.clear();
    block.faces.clear();
    block.statements.clear();
    block.line_count = 0;
}

void find_extremes(Block& block) {
    Corner highest{};
    for (const Corner& corner : block.corners) {
        highest = {std::max(highest.position, corner.position), std::max(highest.uv, corner.uv),
                   std::max(highest.normal, corner.normal)};
    }
    block.highest = highest;
    DVec3 farthest(0);
    for (const DVec3& position : block.positions) farthest = max(farthest, abs(position));
    block.farthest = std::max({farthest.x, farthest.y, farthest.z});
}

}  // namespace

void parse_block(std::string_view text, Block& block) {
    clear(block);
    RecordReader records(block, text.end() + kBlockPadding);
    StatementReader statements(block);
    for (const char* cursor = text.begin(); cursor < text.end();) {
        if (const char* end = records.read(cursor)) [[likely]] {
            cursor = end + 1;
            if (*end == '\r' && *cursor == '\n') ++cursor;
            ++block.line_count;
            continue;
        }
        std::string_view rest(cursor, text.end());
        statements.take(rest);
        cursor = rest.begin();
    }
    find_extremes(block);
}

}  // namespace ludus::obj
