#include "sources/reference.h"

#include <algorithm>
#include <charconv>

#include "text/text_source.h"
#include "text/words.h"

namespace ludus {
namespace {

std::string_view unquoted(std::string_view text) {
    const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return quoted ? trimmed(text.substr(1, text.size() - 2)) : text;
}

// What comes before a colon, if that is a URI's scheme or a drive letter.
std::string scheme_of(std::string_view path) {
    const std::string lower = lower_case(path);
    const std::size_t end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+");
    return end != std::string::npos && lower[end] == ':' ? lower.substr(0, end) : "";
}

}  // namespace

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::string_view digits = text.substr(i + 1, 2);
        std::uint8_t byte = 0;
        const bool escaped = text[i] == '%' && digits.size() == 2 &&
                             std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
        decoded += escaped ? static_cast<char>(byte) : text[i];
        if (escaped) i += 2;
    }
    return decoded;
}

Reference parse_reference(std::string_view text) {
    using enum Reference::Kind;
    std::string path = as_utf8(unquoted(trimmed(text)));
    std::ranges::replace(path, '\\', '/');

    const std::string scheme = scheme_of(path);
    const std::string_view rest = std::string_view(path).substr(scheme.empty() ? 0 : scheme.size() + 1);
    if (scheme == "file") return {Absolute, percent_decoded(rest)};
    if (scheme.size() == 1) return {Absolute, scheme + ":/" + std::string(rest)};
    if (!scheme.empty() && rest.starts_with("//")) return {Remote, path};
    return {path.starts_with('/') || path.starts_with("~/") ? Absolute : Relative, path};
}

}  // namespace ludus
