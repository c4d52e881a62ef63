#include "pbrt/tokenizer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "ludus/core/result.h"
#include "text/numbers.h"

namespace ludus::pbrt {
namespace {

constexpr std::size_t kWindowBytes = 2 << 20;
// Enough to hide the cost of a task, which is about that of fifty numbers.
constexpr std::size_t kPieceBytes = 32 << 10;
constexpr std::size_t kMaxQuotedBytes = 40;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_blank(char c) { return c > 0 && c <= ' '; }
bool ends_word(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '"' || c == '[' || c == ']' || c == '#'; }
bool ends_line(const char* at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

bool read_value(const char*& cursor, const char* end, float& value) { return read_number(cursor, end, value); }

// Some exporters write whole numbers as "3.0".
bool read_value(const char*& cursor, const char* end, std::int32_t& value) {
    const char* const start = cursor;
    if (read_number(cursor, end, value) && (cursor == end || is_blank(*cursor))) return true;
    cursor = start;
    double real = 0;
    if (!read_number(cursor, end, real) || real != std::trunc(real) || std::abs(real) > INT32_MAX) return false;
    value = static_cast<std::int32_t>(real);
    return true;
}

struct Piece {
    const char* begin;
    const char* end;
    const char* stop;  ///< `end`, or the first word that is no number.
    std::size_t count;
    std::uint64_t lines;
};

template <class Number>
void read_piece(Piece& piece, Number* out) {
    const char* cursor = piece.begin;
    const char* const end = piece.end;
    Number* next = out;
    std::uint64_t lines = 0;
    while (cursor != end) {
        if (is_blank(*cursor)) {
            lines += ends_line(cursor++) ? 1 : 0;
            continue;
        }
        const char* after = cursor;
        if (!read_value(after, end, *next) || (after != end && !is_blank(*after))) break;
        cursor = after;
        ++next;
    }
    piece = {piece.begin, end, cursor, static_cast<std::size_t>(next - out), lines};
}

}  // namespace

Tokenizer::Tokenizer(SourcePtr text, Progress& progress, bool counts)
    : text_(std::move(text)),
      progress_(progress),
      counts_(counts),
      size_(text_->size()),
      window_(std::min<std::uint64_t>(size_, kWindowBytes) + 1),
      cursor_(window_.data()),
      end_(window_.data()) {
    slide();
}

void Tokenizer::slide() {
    const auto kept = static_cast<std::size_t>(end_ - cursor_);
    const std::size_t added = std::min<std::uint64_t>(size_ - offset_, window_.size() - 1 - kept);
    std::memmove(window_.data(), cursor_, kept);
    text_->read(offset_, std::as_writable_bytes(std::span(window_).subspan(kept, added)));
    offset_ += added;
    cursor_ = window_.data();
    end_ = cursor_ + kept + added;
    *end_ = '\0';
    progress_.advance(counts_ ? added : 0);
}

void Tokenizer::skip_comment() {
    cursor_ += std::strcspn(cursor_, "\r\n");
    while (cursor_ == end_ && offset_ != size_) {
        slide();
        cursor_ += std::strcspn(cursor_, "\r\n");
    }
}

char Tokenizer::skip() {
    for (;;) {
        if (!has_token()) slide();
        if (is_blank(*cursor_)) {
            line_ += ends_line(cursor_++) ? 1 : 0;
        } else if (*cursor_ == '#') {
            skip_comment();
        } else if (std::string_view(cursor_, end_).starts_with(kByteOrderMark)) {
            cursor_ += kByteOrderMark.size();  // Files that were joined keep theirs in the middle.
        } else {
            if (*cursor_ == '\0' && cursor_ != end_) refuse("a zero byte: the file is damaged, or is not text");
            return *cursor_;
        }
    }
}

bool Tokenizer::accept(char bracket) {
    if (peek() != bracket) return false;
    ++cursor_;
    return true;
}

bool Tokenizer::at_number() {
    const char c = peek();
    return (c >= '0' && c <= '9') || c == '-' || c == '+' || c == '.';
}

std::string_view Tokenizer::word() {
    if (ends_word(peek())) expected("a directive");
    const char* const start = cursor_;
    while (!ends_word(*cursor_)) ++cursor_;
    return {start, cursor_};
}

std::string_view Tokenizer::quoted() {
    if (peek() != '"') expected("a quoted string");
    char* const start = ++cursor_;
    char* out = start;
    for (; *cursor_ != '"'; ++cursor_) {
        if (*cursor_ == '\0' || *cursor_ == '\n' || *cursor_ == '\r') refuse("a string lacks its closing quote");
        if (cursor_ - start == kMaxToken - 2) refuse("a string is longer than 64 KiB");
        // Any other backslash stays, since it is far likelier to part folders than to stand for a control character.
        if (*cursor_ == '\\' && (cursor_[1] == '"' || cursor_[1] == '\\' || cursor_[1] == '\'')) ++cursor_;
        *out++ = *cursor_;
    }
    ++cursor_;
    return {start, out};
}

double Tokenizer::number() {
    peek();
    const char* after = cursor_;
    double value = 0;
    if (!read_number(after, end_, value) || !ends_word(*after) || !std::isfinite(value)) expected("a finite number");
    cursor_ += after - cursor_;
    return value;
}

// A number and its blank take two bytes or more, so each piece has a place of its own to write to without a pass
// that counts, and the gaps are closed afterwards.
template <class Number>
void Tokenizer::read_stretch(const char* stop, Array<Number>& out) {
    std::array<Piece, kWindowBytes / kPieceBytes + 1> pieces;  // NOLINT(*-member-init): set before each is read.
    std::size_t piece_count = 0;
    for (const char* begin = cursor_; begin != stop; begin = pieces[piece_count++].end) {
        const char* const end = begin + std::min(kPieceBytes, static_cast<std::size_t>(stop - begin));
        pieces[piece_count] = {.begin = begin, .end = std::find_if(end, stop, is_blank)};
    }
    std::size_t size = out.size();
    out.resize(size + static_cast<std::size_t>(stop - cursor_) / 2 + piece_count + 1);
    const auto place = [&, first = out.data() + size, start = cursor_](std::size_t i) {
        return first + (pieces[i].begin - start) / 2 + i;
    };
    if (piece_count == 1) {
        read_piece(pieces[0], place(0));
    } else {
        parallel_for(piece_count, [&](std::size_t i) { read_piece(pieces[i], place(i)); });
    }
    for (std::size_t i = 0; i < piece_count; ++i) {
        std::memmove(out.data() + size, place(i), pieces[i].count * sizeof(Number));
        size += pieces[i].count;
        line_ += pieces[i].lines;
        cursor_ += pieces[i].stop - cursor_;
        if (cursor_ != pieces[i].end) expected(std::is_integral_v<Number> ? "a whole number or ]" : "a number or ]");
    }
    out.resize(size);
}

template <class Number>
void Tokenizer::number_list(Array<Number>& out) {
    while (!accept(']')) {
        const char* stop = cursor_ + std::strcspn(cursor_, "]#\"");
        if (stop == end_ && offset_ != size_) {
            while (stop != cursor_ && !is_blank(*stop)) --stop;
        }
        if (stop == cursor_) expected("a number or ]");
        read_stretch(stop, out);
        // Microsoft's C library prints what is not finite as 1.#INF, 1.#IND or 1.#QNAN, which is no comment.
        if (stop[-1] == '.' && stop[0] == '#' && (stop[1] == 'I' || stop[1] == 'Q')) refuse("a number is not finite");
    }
}

template void Tokenizer::number_list(Array<float>&);
template void Tokenizer::number_list(Array<std::int32_t>&);

void Tokenizer::refuse(std::string message) const {
    fail(code::kMalformedInput, {text_->name(), line_}, std::move(message));
}

void Tokenizer::expected(std::string_view what) {
    if (peek() == '\0') refuse(fmt::format("expected {}, but the file ends: it may have been cut short", what));
    const std::string_view found(cursor_, std::min(std::strcspn(cursor_, " \t\r\n"), kMaxQuotedBytes));
    refuse(fmt::format("expected {}, found '{}'", what, found));
}

}  // namespace ludus::pbrt
