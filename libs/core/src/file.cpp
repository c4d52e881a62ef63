#include "ludus/core/file.h"

#include <atomic>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ludus/core/result.h"

namespace ludus {
namespace {

constexpr mode_t kFileMode = 0666;

[[noreturn]] void fail_to_read(const std::string& name, int error = errno) {
    fail(code::kFileUnreadable, {name}, "cannot be read: " + std::generic_category().message(error));
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error = errno) {
    fail(code::kWriteFailed, {path.string()}, "cannot be written: " + std::generic_category().message(error));
}

// Opening a pipe would otherwise wait for a writer.
Descriptor open_to_read(const std::filesystem::path& path, const std::string& name) {
    Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (descriptor.get() < 0) fail_to_read(name);
    return descriptor;
}

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec; }

std::filesystem::path folder_of(const std::filesystem::path& path) {
    return path.has_parent_path() ? path.parent_path() : ".";
}

std::filesystem::path temporary_beside(const std::filesystem::path& path) {
    static std::atomic<unsigned> serial = 0;
    return folder_of(path) / fmt::format(".ludus-{}-{}.tmp", getpid(), serial++);
}

void write_at(const Descriptor& file, const std::filesystem::path& path, std::uint64_t offset, ByteSpan bytes) {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to_write(path);
        offset += static_cast<std::uint64_t>(count);
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

InputFile::InputFile(const std::filesystem::path& path, const std::string& name)
    : InputFile(open_to_read(path, name), name) {}

InputFile::InputFile(Descriptor descriptor, std::string name)
    : descriptor_(std::move(descriptor)), name_(std::move(name)) {
    struct stat status{};
    if (fstat(descriptor_.get(), &status) != 0) fail_to_read(name_);
    if (!S_ISREG(status.st_mode)) fail(code::kFileUnreadable, {name_}, "is not a regular file");
    stamp_ = {static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim), nanoseconds(status.st_ctim),
              status.st_ino};
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> out) const {
    while (!out.empty()) {
        const ssize_t count = pread(descriptor_.get(), out.data(), out.size(), static_cast<off_t>(offset));
        if (count == 0) fail(code::kSourceChanged, {name_}, "Source changed during conversion");
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) fail_to_read(name_);
        offset += static_cast<std::uint64_t>(count);
        out = out.subspan(static_cast<std::size_t>(count));
    }
}

Bytes InputFile::read_all() const {
    Bytes bytes(size());
    read(0, bytes);
    return bytes;
}

std::shared_ptr<const std::byte> InputFile::map() const {
    if (size() == 0) return nullptr;
    void* memory = mmap(nullptr, size(), PROT_READ, MAP_PRIVATE, descriptor_.get(), 0);
    if (memory == MAP_FAILED) fail_to_read(name_);
    return {static_cast<std::byte*>(memory), [bytes = size()](std::byte* start) { munmap(start, bytes); }};
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code ignored;
    if (is_directory(path_, ignored)) fail_to_write(path_, EISDIR);
    // A file without a name vanishes with the process. Network file systems lack them.
    descriptor_ = Descriptor(open(folder_of(path_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kFileMode));
    if (descriptor_.get() < 0 && errno == EOPNOTSUPP) {
        temporary_ = temporary_beside(path_);
        descriptor_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kFileMode));
    }
    if (descriptor_.get() < 0) fail_to_write(path_);
}

OutputFile::OutputFile(std::filesystem::path path, Descriptor descriptor)
    : path_(std::move(path)), descriptor_(std::move(descriptor)) {
    if (descriptor_.get() < 0) fail_to_write(path_);
}

OutputFile OutputFile::in_memory(const std::string& name) {
    return {name, Descriptor(memfd_create("ludus", MFD_CLOEXEC))};
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      temporary_(std::exchange(other.temporary_, {})),
      descriptor_(std::move(other.descriptor_)),
      appended_(other.appended_) {}

OutputFile::~OutputFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::uint64_t offset, ByteSpan bytes) const {
    // ext4 otherwise reserves space block by block, which is a quarter of a large write's time. Files in memory, which
    // alone have seals, gain nothing. If there is no space, the write says so.
    constexpr std::size_t kLargeWrite = std::size_t{256} << 10U;
    if (bytes.size() >= kLargeWrite && fcntl(descriptor_.get(), F_GET_SEALS) < 0) {
        fallocate(descriptor_.get(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset), static_cast<off_t>(bytes.size()));
    }
    write_at(descriptor_, path_, offset, bytes);
}

void OutputFile::append(ByteSpan bytes) {
    write_at(descriptor_, path_, appended_, bytes);
    appended_ += bytes.size();
}

InputFile OutputFile::read_back() const {
    return {Descriptor(fcntl(descriptor_.get(), F_DUPFD_CLOEXEC, 0)), path_.string()};
}

void OutputFile::commit() {
    // A link cannot replace a file, and a rename can.
    if (temporary_.empty()) {
        const std::filesystem::path named = temporary_beside(path_);
        const std::string self = fmt::format("/proc/self/fd/{}", descriptor_.get());
        if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0) fail_to_write(path_);
        temporary_ = named;
    }
    if (rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
    temporary_.clear();
}

void write_file(const std::filesystem::path& path, ByteSpan bytes) {
    OutputFile file(path);
    file.append(bytes);
    file.commit();
}

}  // namespace ludus
