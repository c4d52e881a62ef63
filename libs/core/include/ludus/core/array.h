#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace ludus {

/// Large blocks are mapped directly and marked for huge pages, which saves most of the faults of filling them.
[[nodiscard]] void* allocate_bulk(std::size_t bytes);
void free_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
    using value_type = T;

    BulkAllocator() = default;
    template <class U>
    explicit BulkAllocator(const BulkAllocator<U>& /*other*/) {}

    [[nodiscard]] T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { free_bulk(memory, count * sizeof(T)); }
    /// Default-initialises, so that growing writes nothing.
    template <class U>
    void construct(U* place) {
        ::new (static_cast<void*>(place)) U;
    }
    bool operator==(const BulkAllocator&) const = default;
};

/// A vector for vertices, pixels and file contents. resize(n) leaves new elements uninitialised.
template <class T>
using Array = std::vector<T, BulkAllocator<T>>;

using Bytes = Array<std::byte>;
using ByteSpan = std::span<const std::byte>;

[[nodiscard]] inline std::string_view as_text(ByteSpan bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The bytes of a contiguous range: a string, a vector or a span.
template <class Range>
[[nodiscard]] ByteSpan bytes_of(const Range& range) {
    return std::as_bytes(std::span(range));
}

}  // namespace ludus
