#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ludus/core/math.h"

namespace ludus {

/// Writes JSON that is always valid: bytes that are not UTF-8 become U+FFFD, and numbers that are not finite, null.
/// A number has the shortest digits that read back to the same value.
class JsonWriter {
public:
    enum class Layout : std::uint8_t { Indented, OneLine };

    explicit JsonWriter(Layout layout = Layout::Indented) : layout_(layout) {}

    /// Names the next value.
    JsonWriter& key(std::string_view name);
    template <class T>
    void member(std::string_view name, const T& content) {
        key(name).value(content);
    }

    /// `fill` writes the members.
    template <class Fill>
    void object(const Fill& fill, Layout layout = Layout::Indented) {
        open('{', layout);
        fill();
        close('}');
    }
    /// `fill` writes the elements.
    template <class Fill>
    void array(const Fill& fill, Layout layout = Layout::Indented) {
        open('[', layout);
        fill();
        close(']');
    }

    void value(std::string_view text);
    void value(float number);
    void value(double number);
    template <std::integral T>
    void value(T number) {
        if constexpr (std::same_as<T, bool>) {
            raw(number ? "true" : "false");
        } else {
            raw(std::to_string(number));
        }
    }
    template <glm::length_t N, class T>
    void value(const glm::vec<N, T>& vector) {
        open('[', Layout::OneLine);
        for (glm::length_t i = 0; i < N; ++i) value(vector[i]);
        close(']');
    }
    /// A value that is JSON already.
    void raw(std::string_view json);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    struct Level {
        Layout layout;
        bool empty = true;
    };

    void open(char bracket, Layout layout);
    void close(char bracket);
    void start_item();

    Layout layout_;
    std::string text_;
    std::vector<Level> levels_;
    bool after_key_ = false;
};

}  // namespace ludus
