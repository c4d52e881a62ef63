#pragma once

#include <string_view>

#include "ludus/core/diagnostic.h"
#include "ludus/core/progress.h"
#include "ludus/import/source.h"

namespace ludus::pbrt {

/// Reads a pbrt file through a window that slides over it. A view that it returns lasts until the next call.
class Tokenizer {
public:
    /// `text` is plain UTF-8. Its bytes count towards `progress` if `counts` is set.
    Tokenizer(SourcePtr text, Progress& progress, bool counts);

    /// Skips blanks and comments, and returns the next token's first character: '\0' at the end of the file.
    char peek() {
        return static_cast<unsigned char>(*cursor_) > '#' && *cursor_ > 0 && has_token() ? *cursor_ : skip();
    }
    /// Takes the next token if it is this one character.
    bool accept(char bracket);
    [[nodiscard]] bool at_number();

    std::string_view word();
    /// A string, without its quotes.
    std::string_view quoted();
    /// A finite number.
    double number();
    /// Appends the numbers up to a closing bracket, and takes that too. `Number` is float or std::int32_t.
    template <class Number>
    void number_list(Array<Number>& out);

    [[nodiscard]] std::uint64_t line() const { return line_; }
    [[noreturn]] void refuse(std::string message) const;
    /// Refuses the file because the next token is not `what`.
    [[noreturn]] void expected(std::string_view what);

private:
    /// The longest word or string. The window holds as much at a token's start, so that no token is ever split.
    static constexpr std::ptrdiff_t kMaxToken = 1 << 16;

    [[nodiscard]] bool has_token() const { return end_ - cursor_ >= kMaxToken || offset_ == size_; }
    char skip();
    void skip_comment();
    void slide();
    /// Reads a stretch of the window that holds only numbers and blanks.
    template <class Number>
    void read_stretch(const char* stop, Array<Number>& out);

    SourcePtr text_;
    Progress& progress_;
    bool counts_;
    std::uint64_t size_;
    std::uint64_t offset_ = 0;  ///< Of the first byte that has not entered the window.
    Array<char> window_;
    char* cursor_;
    char* end_;  ///< Holds a '\0'.
    std::uint64_t line_ = 1;
};

}  // namespace ludus::pbrt
