#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ludus::world {

/// The text of a top-level member's value, or of an entry of a list. It may not be valid JSON.
struct Fragment {
    std::string_view section;
    std::string_view text;
    std::uint64_t line = 0;
};

/// Cuts up a World that is not JSON as a whole, as after a crash of another tool or a merge with conflicts.
/// It goes by lines and their indentation, so that damage to one entry does not spread to the next.
[[nodiscard]] std::vector<Fragment> find_fragments(std::string_view text);

}  // namespace ludus::world
