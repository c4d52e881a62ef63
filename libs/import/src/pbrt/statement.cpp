#include "pbrt/statement.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "pbrt/tokenizer.h"
#include "text/words.h"

namespace ludus::pbrt {
namespace {

// Parameters are found by a linear search. No directive of pbrt reads more than twenty.
constexpr std::size_t kMaxParameters = 1024;
constexpr std::size_t kMaxCharacters = 1U << 30U;

using enum ValueType;

// "point", "vector", "color" and "xyz" are pbrt-v3's.
constexpr auto kTypeNames = std::to_array<std::pair<std::string_view, ValueType>>({
    {"float", Float},
    {"point3", Float},
    {"integer", Integer},
    {"string", String},
    {"rgb", Rgb},
    {"normal", Float},
    {"point2", Float},
    {"texture", Texture},
    {"bool", Bool},
    {"spectrum", Spectrum},
    {"vector3", Float},
    {"blackbody", Blackbody},
    {"normal3", Float},
    {"vector2", Float},
    {"point", Float},
    {"vector", Float},
    {"color", Rgb},
    {"xyz", Xyz},
});

bool is_whole(const Parameter& parameter) { return parameter.type == Integer || parameter.type == Bool; }

std::int32_t read_bool(Tokenizer& tokens) {
    const std::string_view value = tokens.peek() == '"' ? tokens.quoted() : tokens.word();
    if (value == "true" || value == "True") return 1;
    if (value == "false" || value == "False") return 0;
    tokens.refuse(fmt::format("expected true or false, found '{}'", value));
}

// Without brackets pbrt takes one number. Nothing else can follow that looks like one, so all are taken.
template <class Number>
void read_numbers(Tokenizer& tokens, bool is_list, Array<Number>& out) {
    if (is_list) return tokens.number_list(out);
    do {
        const double value = tokens.number();
        if (std::is_integral_v<Number> && (value != std::trunc(value) || std::abs(value) > INT32_MAX)) {
            tokens.refuse(fmt::format("expected a whole number, found '{}'", value));
        }
        out.push_back(static_cast<Number>(value));
    } while (tokens.at_number());
}

template <class Value>
std::span<const Value> values_of(const Array<Value>& pool, const Parameter& parameter) {
    return std::span(pool).subspan(parameter.first, parameter.count);
}

template <class Value>
std::size_t copy_values(const Array<Value>& from, const Parameter& parameter, Array<Value>& to) {
    const std::span<const Value> values = values_of(from, parameter);
    to.insert(to.end(), values.begin(), values.end());
    return to.size() - values.size();
}

}  // namespace

StringRef Statement::store(std::string_view text) {
    if (characters_.size() > kMaxCharacters) fail(code::kLimitExceeded, location(), "the strings pass 1 GiB");
    const StringRef ref{static_cast<std::uint32_t>(characters_.size()), static_cast<std::uint32_t>(text.size())};
    characters_ += text;
    return ref;
}

void Statement::clear_parameters() {
    parameters_.clear();
    numbers_.clear();
    integers_.clear();
    texts_.clear();
    characters_.clear();
}

void Statement::read_values(Tokenizer& tokens, Parameter& parameter) {
    const bool is_list = tokens.accept('[');
    parameter.is_text =
        parameter.type == String || parameter.type == Texture || (parameter.type == Spectrum && tokens.peek() == '"');
    const auto pool_size = [&] {
        if (parameter.is_text) return texts_.size();
        return is_whole(parameter) ? integers_.size() : numbers_.size();
    };
    const auto read_each = [&](const auto& read_one) {
        if (!is_list) read_one();
        while (is_list && !tokens.accept(']')) read_one();
    };
    parameter.first = pool_size();
    if (parameter.is_text) {
        read_each([&] { texts_.push_back(store(tokens.quoted())); });
    } else if (parameter.type == Bool) {
        read_each([&] { integers_.push_back(read_bool(tokens)); });
    } else if (parameter.type == Integer) {
        read_numbers(tokens, is_list, integers_);
    } else {
        read_numbers(tokens, is_list, numbers_);
    }
    parameter.count = pool_size() - parameter.first;
}

void Statement::read_parameters(Tokenizer& tokens) {
    clear_parameters();
    while (tokens.peek() == '"') {
        const std::string_view declaration = tokens.quoted();
        std::string_view rest = declaration;
        const auto* const known = std::ranges::find(kTypeNames, take_word(rest), [](auto& row) { return row.first; });
        const std::string_view parameter_name = take_word(rest);
        if (known == kTypeNames.end() || parameter_name.empty()) {
            tokens.refuse(fmt::format(R"(expected a parameter such as "float radius", found "{}")", declaration));
        }
        Parameter parameter{
            .name = store(parameter_name), .type = known->second, .color_space = color_space, .line = tokens.line()};
        read_values(tokens, parameter);
        if (parameters_.size() == kMaxParameters) fail(code::kLimitExceeded, location(), "over 1024 parameters");
        if (parameter.count != 0) parameters_.push_back(parameter);
    }
}

void Statement::add(const Statement& other, const Parameter& parameter) {
    Parameter copy = parameter;
    copy.name = store(other.name_of(parameter));
    if (parameter.is_text) {
        copy.first = texts_.size();
        for (std::size_t i = 0; i < parameter.count; ++i) texts_.push_back(store(other.text(parameter, i)));
    } else if (is_whole(parameter)) {
        copy.first = copy_values(other.integers_, parameter, integers_);
    } else {
        copy.first = copy_values(other.numbers_, parameter, numbers_);
    }
    parameters_.push_back(copy);
}

void Statement::inherit(const Statement& other) {
    for (const Parameter& parameter : std::views::reverse(other.parameters_)) {
        const auto is_same = [&](const Parameter& own) { return name_of(own) == other.name_of(parameter); };
        if (std::ranges::any_of(parameters_, is_same)) continue;
        if (parameters_.size() == kMaxParameters) fail(code::kLimitExceeded, location(), "over 1024 parameters");
        add(other, parameter);
        parameters_.back().is_used = true;
        parameters_.back().line = place.line;
    }
}

Statement Statement::excerpt(std::initializer_list<std::string_view> parameters) const {
    Statement part;
    part.directive = directive;
    part.type = type;
    part.place = place;
    part.epoch = epoch;
    for (const std::string_view parameter : parameters) {
        if (const Parameter* const found = find(parameter)) part.add(*this, *found);
    }
    return part;
}

void Statement::write_key(std::string& key) const {
    const auto write = [&](const auto&... values) { ((key += as_text(std::as_bytes(std::span(&values, 1)))), ...); };
    key.clear();
    write(place.file, epoch, color_space, name.size(), type.size(), parameters_.size());
    key.append(directive).append(name).append(type);
    for (const Parameter& p : parameters_) write(p.name.size, p.type, p.color_space, p.is_text, p.count);
    key.append(as_text(bytes_of(numbers_))).append(as_text(bytes_of(integers_)));
    key.append(as_text(bytes_of(texts_))).append(characters_);
}

const Parameter* Statement::find(std::string_view parameter) const {
    for (const Parameter& candidate : std::views::reverse(parameters_)) {
        if (name_of(candidate) != parameter) continue;
        candidate.is_used = true;
        return &candidate;
    }
    return nullptr;
}

void Statement::ignore(std::initializer_list<std::string_view> parameters) const {
    for (const Parameter& parameter : parameters_) {
        parameter.is_used = parameter.is_used || std::ranges::contains(parameters, name_of(parameter));
    }
}

std::span<const float> Statement::numbers(const Parameter& parameter, std::size_t count) const {
    if (parameter.is_text || is_whole(parameter) || parameter.count != count) {
        refuse(parameter, count == 1 ? "one number" : fmt::format("{} numbers", count));
    }
    const std::span<const float> values = values_of(numbers_, parameter);
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
        refuse(parameter, "finite numbers");
    }
    return values;
}

float Statement::number(std::string_view parameter, float fallback) const {
    const Parameter* const found = find(parameter);
    if (found == nullptr) return fallback;
    return is_whole(*found) && found->count == 1 ? static_cast<float>(integers_[found->first]) : numbers(*found, 1)[0];
}

int Statement::integer(std::string_view parameter, int fallback) const {
    constexpr float kLargest = 0x1p30F;
    return static_cast<int>(std::clamp(number(parameter, static_cast<float>(fallback)), -kLargest, kLargest));
}

bool Statement::flag(std::string_view parameter, bool fallback) const {
    return number(parameter, fallback ? 1 : 0) != 0;
}

Vec3 Statement::vector(std::string_view parameter, const Vec3& fallback) const {
    const Parameter* const found = find(parameter);
    if (found == nullptr) return fallback;
    const std::span<const float> values = numbers(*found, 3);
    return {values[0], values[1], values[2]};
}

std::string_view Statement::text(const Parameter& parameter, std::size_t index) const {
    if (!parameter.is_text || index >= parameter.count) refuse(parameter, index == 0 ? "a string" : "more strings");
    return view(texts_[parameter.first + index]);
}

std::string_view Statement::text(std::string_view parameter, std::string_view fallback) const {
    const Parameter* const found = find(parameter);
    return found == nullptr ? fallback : text(*found);
}

std::span<const float> Statement::numbers(std::string_view parameter) const {
    const Parameter* const found = find(parameter);
    if (found == nullptr) return {};
    if (found->is_text || is_whole(*found)) refuse(*found, "floating-point numbers");
    return values_of(numbers_, *found);
}

std::span<const std::int32_t> Statement::integers(std::string_view parameter) const {
    const Parameter* const found = find(parameter);
    if (found == nullptr) return {};
    if (found->type != Integer) refuse(*found, "the type integer");
    return values_of(integers_, *found);
}

Location Statement::location(const Parameter& parameter) const { return Place{place.file, parameter.line}.location(); }

std::string Statement::title() const { return fmt::format(R"({} "{}")", directive, type.empty() ? name : type); }

void Statement::refuse(const Parameter& parameter, std::string_view needs) const {
    fail(code::kMalformedInput, location(parameter),
         fmt::format(R"("{}" of {} needs {})", name_of(parameter), title(), needs));
}

void Statement::report_unused(Diagnostics& log) const {
    for (const Parameter& parameter : parameters_) {
        if (parameter.is_used) continue;
        log.warn(
            code::kStatementIgnored, location(parameter),
            fmt::format(R"("{}" of {} is left out: it is unknown there, or given again)", name_of(parameter), title()));
    }
}

void Statement::report_as_setting(Diagnostics& log, std::string_view parameter) const {
    const std::string subject = parameter.empty() ? title() : fmt::format(R"("{}" of {})", parameter, title());
    log.info(code::kStatementIgnored, location(),
             subject + " is a setting of pbrt's renderer, not a part of the scene");
}

void Statement::report_unused_as_settings(Diagnostics& log) const {
    for (const Parameter& parameter : parameters_) {
        if (!parameter.is_used) report_as_setting(log, name_of(parameter));
    }
}

}  // namespace ludus::pbrt
