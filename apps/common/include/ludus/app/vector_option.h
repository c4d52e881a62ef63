#pragma once

// Options such as --size 640x480 and --shard 3/16.

#include <charconv>

#include "ludus/app/command_line.h"

namespace ludus::app {

/// Reads numbers with `separator` between them.
template <class Vector>
Vector parse_vector(const std::string& option, const std::string& text, char separator, const char* form) {
    Vector vector{};
    const char* cursor = text.data();
    const char* end = cursor + text.size();
    for (int i = 0; i < Vector::length(); ++i) {
        const auto [next, error] = std::from_chars(cursor, end, vector[i]);
        const bool is_last = i + 1 == Vector::length();
        if (error != std::errc() || (is_last ? next != end : next == end || std::tolower(*next) != separator)) {
            throw CLI::ValidationError(option, std::string("must have the form ") + form);
        }
        cursor = next + 1;
    }
    return vector;
}

template <class Vector, class Take>
CLI::Option* add_vector(CLI::App& command, const std::string& name, char separator, const char* form, const Take& take,
                        const char* help) {
    const auto parse = [=](const std::string& text) { take(parse_vector<Vector>(name, text, separator, form)); };
    return command.add_option_function<std::string>(name, parse, help)->type_name(form);
}

}  // namespace ludus::app
