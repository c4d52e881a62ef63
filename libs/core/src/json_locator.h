#pragma once

// simdjson's DOM keeps no positions, so a message's place in the text is found by reading the text again, slowly.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace ludus {

struct JsonFault {
    std::size_t offset;
    std::string_view cause;
};

/// The first fault in the text's syntax.
[[nodiscard]] std::optional<JsonFault> find_json_fault(std::string_view text);

/// Where a value starts in well-formed JSON. `steps` says which element or member to enter at each level.
[[nodiscard]] std::size_t find_json_value(std::string_view text, std::span<const std::size_t> steps);

}  // namespace ludus
