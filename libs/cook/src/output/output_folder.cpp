#include "output/output_folder.h"

#include <unistd.h>

#include "ludus/cook/cook.h"

namespace ludus {

OutputFolder::NewFolders::~NewFolders() {
    for (; !made_.empty(); made_.pop_back()) rmdir(made_.back().c_str());
}

std::filesystem::path OutputFolder::NewFolders::make(const std::filesystem::path& path) {
    if (path.empty()) fail(code::kInvalidArgument, {}, "the output folder has no name");
    std::filesystem::path folder;
    for (const std::filesystem::path& name : path) {
        folder /= name;
        std::error_code error;
        if (is_directory(folder, error)) continue;
        if (create_directory(folder, error)) made_.push_back(folder);
        if (error) fail(code::kWriteFailed, {folder.string()}, "cannot be made a folder: " + error.message());
    }
    return path;
}

OutputFolder::OutputFolder(const std::filesystem::path& path)
    : bundle_(folders_.make(path) / kBundleFile), report_(path / kReportFile), licence_(path / kLicenceFile) {}

void OutputFolder::commit(std::string_view report, ByteSpan licence) {
    // Every byte is written before the first name changes, so a full disk changes none. The bundle comes last, so
    // that a new one is never seen without its report.
    report_.append(bytes_of(report));
    licence_.append(licence);
    licence_.commit();
    report_.commit();
    bundle_.commit();
}

}  // namespace ludus
