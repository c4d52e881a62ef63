#include "ludus/core/durable.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ludus/core/result.h"

namespace ludus {
namespace {

void require(bool done, const std::filesystem::path& path) {
    if (done) return;
    const std::string cause = std::generic_category().message(errno);
    fail(code::kWriteFailed, {path.string()}, "cannot be written: " + cause);
}

Descriptor open_path(const std::filesystem::path& path) {
    Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    require(descriptor.get() >= 0, path);
    return descriptor;
}

}  // namespace

void sync_to_disk(const std::filesystem::path& path) { require(fsync(open_path(path).get()) == 0, path); }

void make_folders_durably(const std::filesystem::path& path) {
    constexpr mode_t kFolderMode = 0777;
    std::filesystem::path folder;
    for (const std::filesystem::path& name : absolute(path)) {
        folder /= name;
        if (std::error_code ignored; is_directory(folder, ignored)) continue;
        require(mkdir(folder.c_str(), kFolderMode) == 0 || (errno == EEXIST && is_directory(folder)), folder);
        sync_to_disk(folder.parent_path());
    }
}

void rename_durably(const std::filesystem::path& staged, const std::filesystem::path& target) {
    sync_to_disk(staged);
    require(::rename(staged.c_str(), target.c_str()) == 0, target);
    sync_to_disk(absolute(target).parent_path());
}

FolderLock::FolderLock(const std::filesystem::path& folder) : folder_(folder), descriptor_(open_path(folder)) {
    while (flock(descriptor_.get(), LOCK_EX) != 0) require(errno == EINTR, folder);
}

void FolderLock::write_durably(const std::filesystem::path& name, ByteSpan bytes) const {
    const std::filesystem::path staged = folder_ / ".ludus-saving";
    const std::filesystem::path target = folder_ / name;
    write_file(staged, bytes);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) require(chmod(staged.c_str(), old.st_mode) == 0, target);
    rename_durably(staged, target);
}

}  // namespace ludus
