#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace ludus::obj {

/// Zeroed memory that grows by moving its pages, not their content. Pages cost nothing until they are written.
class GrowingMemory {
public:
    GrowingMemory() = default;
    GrowingMemory(const GrowingMemory&) = delete;
    GrowingMemory& operator=(const GrowingMemory&) = delete;
    ~GrowingMemory() { release(); }

    [[nodiscard]] void* data() const { return data_; }
    void reserve(std::size_t bytes);
    void release();

private:
    void* data_ = nullptr;
    std::size_t capacity_ = 0;
};

/// For arrays whose final size is not known: a vector would copy itself as it grew, and for that time take up double
/// the memory. New elements are zero.
template <class T>
    requires std::is_trivially_copyable_v<T>
class GrowingArray {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.data()); }
    [[nodiscard]] T& operator[](std::size_t index) const { return data()[index]; }
    [[nodiscard]] std::span<T> span() const { return {data(), size_}; }

    /// Makes room to write `count` elements past the end.
    void reserve_more(std::size_t count) { memory_.reserve((size_ + count) * sizeof(T)); }
    /// Returns the new elements.
    std::span<T> extend(std::size_t count) {
        reserve_more(count);
        size_ += count;
        return span().last(count);
    }
    /// Returns the new elements, of which there are none if it has that size already.
    std::span<T> extend_to(std::size_t size) { return extend(size > size_ ? size - size_ : 0); }
    void release() {
        memory_.release();
        size_ = 0;
    }

private:
    GrowingMemory memory_;
    std::size_t size_ = 0;
};

}  // namespace ludus::obj
