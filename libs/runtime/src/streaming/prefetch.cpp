#include "prefetch.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "ludus/core/result.h"

namespace ludus::runtime {
namespace {

[[noreturn]] void fail_to_stream(const std::string& name, int error = errno) {
    fail(code::kFileUnreadable, {name}, "cannot be streamed: " + std::generic_category().message(error));
}

Descriptor open_or_fail(const std::string& name, int access) {
    Descriptor descriptor(open(name.c_str(), access | O_CLOEXEC | O_NONBLOCK));
    if (descriptor.get() < 0) fail_to_stream(name);
    return descriptor;
}

/// By cachestat(2), which the C library has no wrapper for. False where the kernel is older than 6.5, or will not say.
bool is_cached(const Descriptor& file, std::uint64_t size) {
    constexpr long kCachestat = 451;
    const std::array<std::uint64_t, 2> range{0, size};
    std::array<std::uint64_t, 5> pages{};  // The first is the count of those that are cached.
    return syscall(kCachestat, file.get(), range.data(), pages.data(), 0) == 0 &&
           pages[0] * static_cast<std::uint64_t>(getpagesize()) >= size;
}

Descriptor duplicate(const Descriptor& file, const std::string& name) {
    Descriptor copy(fcntl(file.get(), F_DUPFD_CLOEXEC, 0));
    if (copy.get() < 0) fail_to_stream(name);
    return copy;
}

}  // namespace

Prefetch::Prefetch(const std::filesystem::path& path)
    : source_(open_or_fail(path, O_RDONLY)),
      file_(duplicate(source_, path), path),
      is_cached_(is_cached(source_, file_.size())),
      sink_(is_cached_ ? Descriptor() : open_or_fail("/dev/null", O_WRONLY)) {}

void Prefetch::read(std::uint64_t count) const {
    while (count > 0 && !is_cached_) {
        const ssize_t sent = sendfile(sink_.get(), source_.get(), nullptr, count);
        if (sent == 0) fail(code::kSourceChanged, {file_.name()}, "became shorter while it was being read");
        if (sent < 0 && errno != EINTR) fail_to_stream(file_.name());
        if (sent > 0) count -= static_cast<std::uint64_t>(sent);
    }
}

}  // namespace ludus::runtime
