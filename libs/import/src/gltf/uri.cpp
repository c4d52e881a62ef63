#include "gltf/uri.h"

#include <array>

#include "sources/reference.h"
#include "text/words.h"

namespace ludus::gltf {
namespace {

constexpr std::uint8_t kPadding = 64;
constexpr std::uint8_t kForeign = 128;

/// Both alphabets of RFC 4648.
constexpr std::array<std::uint8_t, 256> kSextets = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(kForeign);
    std::uint8_t next = 0;
    for (const unsigned char digit :
         std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
        table[digit] = next++;
    }
    table['-'] = table['+'];
    table['_'] = table['/'];
    for (const unsigned char mark : std::string_view("= \t\r\n")) table[mark] = kPadding;
    return table;
}();

std::optional<Bytes> base64_decoded(std::string_view text) {
    Bytes bytes((text.size() / 4 * 3) + 3);
    std::byte* out = bytes.data();
    const auto sextet = [&](std::size_t i) -> std::uint32_t { return kSextets[static_cast<unsigned char>(text[i])]; };
    // Whole groups of four need one test between them. Padding and line breaks are left to the second loop.
    std::size_t i = 0;
    for (; i + 4 <= text.size() && (sextet(i) | sextet(i + 1) | sextet(i + 2) | sextet(i + 3)) < kPadding; i += 4) {
        const std::uint32_t group = sextet(i) << 18U | sextet(i + 1) << 12U | sextet(i + 2) << 6U | sextet(i + 3);
        for (const unsigned shift : {16U, 8U, 0U}) *out++ = static_cast<std::byte>(group >> shift);
    }
    for (std::uint32_t pending = 0, bits = 0; i < text.size(); ++i) {
        if (sextet(i) == kForeign) return std::nullopt;
        if (sextet(i) == kPadding) continue;
        pending = pending << 6U | sextet(i);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            *out++ = static_cast<std::byte>(pending >> bits);
        }
    }
    bytes.resize(static_cast<std::size_t>(out - bytes.data()));
    return bytes;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

SourcePtr decode_data_uri(std::string_view uri, std::string name, const Location& where) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) fail(code::kMalformedInput, where, name + ": a data URI must have a comma");
    const std::string_view header = uri.substr(0, comma);
    std::string_view content = uri.substr(comma + 1);
    std::string unescaped;
    if (content.contains('%')) content = unescaped = percent_decoded(content);
    if (!lower_case(header).ends_with(";base64")) {
        const ByteSpan bytes = bytes_of(content);
        return memory_source(std::move(name), Bytes(bytes.begin(), bytes.end()));
    }
    std::optional<Bytes> bytes = base64_decoded(content);
    if (!bytes) fail(code::kMalformedInput, where, name + ": the data URI is not valid base64");
    return memory_source(std::move(name), std::move(*bytes));
}

std::string path_of_uri(std::string_view uri, Resolver& files) {
    const auto exists = [&](std::string_view path) {
        Diagnostics unused;
        return files.find(path, *files.entry(), {}, unused).has_value();
    };
    const std::string decoded = percent_decoded(uri);
    return decoded != uri && !exists(decoded) && exists(uri) ? std::string(uri) : decoded;
}

}  // namespace ludus::gltf
