#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "ludus/core/file.h"

namespace ludus::test {

/// A temporary folder that is removed with all that it holds.
class Scratch {
public:
    Scratch() {
        std::string pattern = std::filesystem::temp_directory_path() / "ludus-XXXXXX";
        path_ = mkdtemp(pattern.data());
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

    /// Writes a file, and the folders on the way to it.
    std::filesystem::path write(std::string_view name, std::string_view content) const {
        std::filesystem::path file = path_ / name;
        std::filesystem::create_directories(file.parent_path());
        write_file(file, bytes_of(content));
        return file;
    }
    [[nodiscard]] std::string read(std::string_view name) const {
        return std::string(as_text(InputFile(path_ / name).read_all()));
    }

private:
    std::filesystem::path path_;
};

}  // namespace ludus::test
