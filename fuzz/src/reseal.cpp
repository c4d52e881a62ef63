#include "reseal.h"

#include <bit>
#include <cstring>

#include <libdeflate.h>

#include "ludus/scene/bundle_layout.h"

namespace ludus::fuzz {
namespace {

bool holds(const std::string& file, std::uint64_t offset, std::uint64_t size) {
    return offset <= file.size() && size <= file.size() - offset;
}

template <class Record>
Record load(const std::string& file, std::uint64_t offset) {
    Record record{};
    std::memcpy(&record, file.data() + offset, sizeof record);
    return record;
}

template <class Record>
void store(std::string& file, std::uint64_t offset, const Record& record) {
    std::memcpy(file.data() + offset, &record, sizeof record);
}

}  // namespace

std::string resealed_bundle(std::string_view bundle) {
    std::string file(bundle);
    if (!holds(file, 0, sizeof(layout::Header))) return file;
    auto header = load<layout::Header>(file, 0);
    if (!holds(file, header.directory, 0)) return file;
    for (std::uint64_t at = header.directory; holds(file, at, sizeof(layout::Section)); at += sizeof(layout::Section)) {
        auto section = load<layout::Section>(file, at);
        if (!holds(file, section.offset, section.size)) continue;
        section.digest = content_digest(bytes_of(file).subspan(section.offset, section.size));
        store(file, at, section);
    }
    header.directory_digest = content_digest(bytes_of(file).subspan(header.directory));
    store(file, 0, header);
    return file;
}

std::string resealed_png(std::string_view image) {
    constexpr std::string_view kSignature = "\x89PNG\r\n\x1A\n";
    constexpr std::uint64_t kField = 4;  // A chunk is its length, type, content and checksum.
    std::string file(image);
    if (!file.starts_with(kSignature)) return file;
    for (std::uint64_t at = kSignature.size(); holds(file, at, kField);) {
        const std::uint64_t checked = kField + std::byteswap(load<std::uint32_t>(file, at));
        at += kField;
        if (!holds(file, at, checked + kField)) break;
        store(file, at + checked, std::byteswap(libdeflate_crc32(0, file.data() + at, checked)));
        at += checked + kField;
    }
    return file;
}

}  // namespace ludus::fuzz
