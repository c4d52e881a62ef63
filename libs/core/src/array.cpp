#include "ludus/core/array.h"

#include <cstdint>
#include <new>

#include <sys/mman.h>

#include "ludus/core/huge_pages.h"

namespace ludus {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;
// Below this, a mapping's system calls and rounding cost more than its faults save.
constexpr std::size_t kMappedBytes = 2 * kHugePage;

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

void prefer_huge_pages(void* memory, std::size_t bytes) {
    if (bytes < kMappedBytes) return;
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
    madvise(static_cast<std::byte*>(memory) + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace ludus
