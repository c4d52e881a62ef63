#include "text/text_source.h"

#include <algorithm>
#include <optional>

#include <iconv.h>

#include "ludus/core/result.h"
#include "sources/range.h"

namespace ludus {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
// Its copy stays in the cache until it is parsed.
constexpr std::uint64_t kSmallFileBytes = 256 << 10;

// Nothing if `text` is not in that encoding.
std::optional<Bytes> convert_to_utf8(ByteSpan text, const char* encoding) {
    iconv_t handle = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(handle) == -1) return std::nullopt;
    const std::unique_ptr<void, int (*)(iconv_t)> converter(handle, iconv_close);

    // No byte of these encodings becomes more than three.
    Bytes converted(3 * text.size());
    char* from = const_cast<char*>(as_text(text).data());
    char* to = reinterpret_cast<char*>(converted.data());
    std::size_t unread = text.size();
    std::size_t room = converted.size();
    iconv(handle, &from, &unread, &to, &room);
    if (unread != 0) return std::nullopt;
    converted.resize(converted.size() - room);
    return converted;
}

}  // namespace

SourcePtr text_source(SourcePtr source) {
    const std::string head = first_bytes(*source, kUtf8Mark.size());
    if (head == kUtf8Mark) return slice_source(source->name(), source, head.size(), source->size() - head.size());
    if (!head.starts_with("\xFF\xFE") && !head.starts_with("\xFE\xFF")) return source;

    std::optional<Bytes> text = convert_to_utf8(source->read_all(), "UTF-16");
    if (!text) fail(code::kMalformedInput, {source->name()}, "begins as UTF-16 text but is not; save it as UTF-8");
    return memory_source(source->name(), std::move(*text));
}

SourcePtr open_text(SourcePtr file) {
    if (file->size() <= kSmallFileBytes) file = memory_source(file->name(), file->read_all());
    return text_source(inflate_if_gzip(std::move(file)));
}

std::string as_utf8(std::string_view name) {
    if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) return std::string(name);
    // Latin-1 has the five bytes that Windows-1252 leaves out.
    for (const char* encoding : {"UTF-8", "WINDOWS-1252", "ISO-8859-1"}) {
        if (const auto text = convert_to_utf8(bytes_of(name), encoding)) return std::string(as_text(*text));
    }
    return std::string(name);
}

}  // namespace ludus
