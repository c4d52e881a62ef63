#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "ludus/cook/cook.h"
#include "ludus/core/file.h"

namespace ludus {

/// In the order in which they get their names: a new bundle is never seen without its report.
inline constexpr std::array kOutputFiles{kLicenceFile, kReportFile, kBundleFile};

/// The three files of a cook. Until commit(), the folder's contents are as they were; without it, the folders that
/// were made for them are removed again.
class OutputFolder {
public:
    explicit OutputFolder(const std::filesystem::path& path);

    [[nodiscard]] const OutputFile& bundle() const { return bundle_; }
    /// From here until its destruction, another cook of the folder waits to commit.
    void commit(std::string_view report, ByteSpan licence);

private:
    /// Makes a folder and those above it, and on destruction removes those of them that are empty.
    class NewFolders {
    public:
        NewFolders() = default;
        NewFolders(const NewFolders&) = delete;
        NewFolders& operator=(const NewFolders&) = delete;
        ~NewFolders();

        std::filesystem::path make(const std::filesystem::path& path);

    private:
        std::vector<std::filesystem::path> made_;
    };

    NewFolders folders_;
    std::filesystem::path path_;
    OutputFile bundle_;
    OutputFile report_;
    OutputFile licence_;
    Descriptor lock_;
};

}  // namespace ludus
