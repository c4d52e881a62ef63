#include "obj/growing_array.h"

#include <new>

#include <sys/mman.h>

namespace ludus::obj {

void GrowingMemory::reserve(std::size_t bytes) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20U;
    if (bytes <= capacity_) return;
    // A multiple of the huge page's size is also aligned to it, so that huge pages move whole.
    const std::size_t capacity = (bytes + bytes / 2 + kHugePage - 1) / kHugePage * kHugePage;
    void* memory = data_ == nullptr
                       ? mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                       : mremap(data_, capacity_, capacity, MREMAP_MAYMOVE);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    // Clearing a huge page would be most of a small file's time.
    if (capacity > kHugePage) madvise(memory, capacity, MADV_HUGEPAGE);
    data_ = memory;
    capacity_ = capacity;
}

void GrowingMemory::release() {
    if (data_ != nullptr) munmap(data_, capacity_);
    data_ = nullptr;
    capacity_ = 0;
}

}  // namespace ludus::obj
