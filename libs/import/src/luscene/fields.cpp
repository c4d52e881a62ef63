#include "luscene/fields.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ludus::luscene {
namespace {

constexpr std::size_t kMaxTextBytes = 1024;

bool within(double number, Range range) { return number >= range.low && number <= range.high; }

}  // namespace

void allow_members(JsonValue object, std::initializer_list<std::string_view> names,
                   std::span<const std::string_view> more_names) {
    std::vector<std::string_view> allowed(names);
    allowed.insert(allowed.end(), more_names.begin(), more_names.end());
    std::vector<std::string_view> seen;
    for (const JsonMember& member : object.members()) {
        if (!std::ranges::contains(allowed, member.name)) {
            member.value.refuse(fmt::format("is an unknown member; the members here are {}", fmt::join(allowed, ", ")));
        }
        if (std::ranges::contains(seen, member.name)) member.value.refuse("is repeated");
        seen.push_back(member.name);
    }
}

double number_in(JsonValue value, Range range) {
    const double number = value.number();
    if (!within(number, range)) value.refuse(fmt::format("must be in [{}, {}]", range.low, range.high));
    return number;
}

DVec3 triple_in(JsonValue value, Range range) {
    const auto triple = value.vector<DVec3>();
    if (!within(triple.x, range) || !within(triple.y, range) || !within(triple.z, range)) {
        value.refuse(fmt::format("must be three numbers in [{}, {}]", range.low, range.high));
    }
    return triple;
}

bool flag(JsonValue object, std::string_view name) {
    const std::optional<JsonValue> member = object.find(name);
    return member && member->boolean();
}

std::string_view text_of(JsonValue value) {
    const std::string_view text = value.string();
    if (text.size() > kMaxTextBytes) {
        value.refuse(fmt::format("may have at most {} bytes", kMaxTextBytes), code::kLimitExceeded);
    }
    return text;
}

std::string_view name_of(JsonValue value) {
    const std::string_view name = text_of(value);
    if (name.empty()) value.refuse("must not be empty");
    return name;
}

std::vector<JsonValue> list_of(JsonValue value, std::size_t least, std::size_t most, std::string_view noun) {
    const std::size_t count = value.size();
    if (count < least) value.refuse(fmt::format("must list {} or more {}", least, noun));
    if (count > most) value.refuse(fmt::format("may list at most {} {}", most, noun), code::kLimitExceeded);
    return value.elements();
}

}  // namespace ludus::luscene
