#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ludus {

/// A file name as a scene file spells it, made plain.
struct Reference {
    enum class Kind : std::uint8_t {
        Relative,
        Absolute,  ///< On the author's machine: Unix, a drive letter, UNC, "~" or a file: URI.
        Remote,
    };
    Kind kind = Kind::Relative;
    std::string path;  ///< UTF-8, with forward slashes and no quotes.
};

[[nodiscard]] Reference parse_reference(std::string_view text);

/// Replaces each %XX, and leaves any other percent sign.
[[nodiscard]] std::string percent_decoded(std::string_view text);

}  // namespace ludus
