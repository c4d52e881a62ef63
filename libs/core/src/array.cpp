#include "ludus/core/array.h"

#include <new>

#include <sys/mman.h>

namespace ludus {
namespace {

// Two huge pages: below this, a mapping's system calls and rounding cost more than its faults save.
constexpr std::size_t kMappedBytes = std::size_t{4} << 20U;

}  // namespace

void* allocate_bulk(std::size_t bytes) {
    if (bytes < kMappedBytes) return ::operator new(bytes);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void free_bulk(void* memory, std::size_t bytes) noexcept {
    if (bytes < kMappedBytes) {
        ::operator delete(memory);
    } else {
        munmap(memory, bytes);
    }
}

}  // namespace ludus
