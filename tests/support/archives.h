#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <libdeflate.h>
#include <zip.h>

namespace ludus::test {

inline std::string gzip(std::string_view text) {
    std::string packed(text.size() + 64, '\0');
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    packed.resize(libdeflate_gzip_compress(compressor, text.data(), text.size(), packed.data(), packed.size()));
    libdeflate_free_compressor(compressor);
    return packed;
}

/// Writes an archive of members, each a name and its content.
inline std::filesystem::path zip(const std::filesystem::path& path,
                                 const std::vector<std::pair<std::string, std::string>>& members) {
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, content] : members) {
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    }
    zip_close(archive);
    return path;
}

}  // namespace ludus::test
