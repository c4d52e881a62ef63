#include "output/output_folder.h"

#include <cerrno>
#include <cstdio>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

namespace ludus {
namespace {

namespace fs = std::filesystem;

// The name is fixed, so the next cook clears away what one that was killed within commit() left.
fs::path staged(const fs::path& folder, std::string_view name) { return folder / fmt::format(".ludus-new.{}", name); }

[[noreturn]] void fail_to_replace(const fs::path& file, int error) {
    fail(code::kWriteFailed, {file.string()}, "cannot be written: " + std::generic_category().message(error));
}

OutputFile open_staged(const fs::path& folder, std::string_view name) {
    if (std::error_code ignored; is_directory(folder / name, ignored)) fail_to_replace(folder / name, EISDIR);
    return OutputFile(staged(folder, name));
}

// Unlike a rename over a file, an exchange neither flushes the new one nor frees the old, which for a large bundle
// takes a thousand times as long. It needs an earlier file, and a local file system.
bool move_into_place(const fs::path& from, const fs::path& to) {
    return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0 ||
           rename(from.c_str(), to.c_str()) == 0;
}

void publish_staged(const fs::path& folder) {
    for (std::size_t i = 0; i < kOutputFiles.size(); ++i) {
        if (move_into_place(staged(folder, kOutputFiles[i]), folder / kOutputFiles[i])) continue;
        const int error = errno;
        for (const std::string_view name : std::span(kOutputFiles).first(i))
            move_into_place(folder / name, staged(folder, name));
        fail_to_replace(folder / kOutputFiles[i], error);
    }
}

}  // namespace

OutputFolder::NewFolders::~NewFolders() {
    for (; !made_.empty(); made_.pop_back()) rmdir(made_.back().c_str());
}

fs::path OutputFolder::NewFolders::make(const fs::path& path) {
    if (path.empty()) fail(code::kInvalidArgument, {}, "the output folder has no name");
    fs::path folder;
    for (const fs::path& name : path) {
        folder /= name;
        std::error_code error;
        if (is_directory(folder, error)) continue;
        if (create_directory(folder, error)) made_.push_back(folder);
        if (error) fail(code::kWriteFailed, {folder.string()}, "cannot be made a folder: " + error.message());
    }
    return path;
}

OutputFolder::OutputFolder(const fs::path& path)
    : path_(folders_.make(path)),
      bundle_(open_staged(path, kBundleFile)),
      report_(open_staged(path, kReportFile)),
      licence_(open_staged(path, kLicenceFile)) {}

void OutputFolder::commit(std::string_view report, ByteSpan licence) {
    report_.append(bytes_of(report));
    licence_.append(licence);
    // A file system without locks still gets whole files.
    lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    flock(lock_.get(), LOCK_EX);
    // All that is slow or needs space comes before the first name changes, or after the last.
    const Result<> done = guarded([&] {
        for (OutputFile* file : {&licence_, &report_, &bundle_}) file->commit();
        publish_staged(path_);
    });
    for (const std::string_view name : kOutputFiles) unlink(staged(path_, name).c_str());
    unwrap(done);
}

}  // namespace ludus
