#include "gltf/accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "ludus/core/parallel.h"

namespace ludus::gltf {
namespace {

// A task's bytes stay in the second-level cache between being read and being converted.
constexpr std::size_t kTaskBytes = std::size_t{256} << 10U;
// Chosen elements are picked out of one read of their range, unless that is this many times their own size.
constexpr std::size_t kMaxReadExcess = 4;

/// Some of an accessor's elements, to be converted by one task.
template <class Scalar>
struct Batch {
    const std::byte* bytes;  ///< Those of element `first`.
    Index first;
    Selection chosen;
    unsigned width;
    Scalar missing;
    std::span<Scalar> out;
};

template <class Stored, class Scalar>
Scalar decode(const std::byte* bytes, bool normalized) {
    Stored value;
    std::memcpy(&value, bytes, sizeof(value));
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Scalar>) {
        constexpr auto kLargest = static_cast<float>(std::numeric_limits<Stored>::max());
        if (normalized) return std::max(static_cast<float>(value) / kLargest, -1.0F);
    } else if constexpr (std::is_floating_point_v<Stored> && std::is_integral_v<Scalar>) {
        return value >= 0 && value < 0x1p32F ? static_cast<Scalar>(value) : kNone;
    }
    return static_cast<Scalar>(value);
}

template <class Stored, class Scalar>
void convert_as(const Accessor& accessor, const Batch<Scalar>& batch) {
    const bool normalized = accessor.normalized;
    const std::span<Scalar> out = batch.out;
    if (batch.chosen.empty() && accessor.stride == sizeof(Stored) * batch.width && accessor.width == batch.width) {
        // One flat loop, which the compiler vectorises.
        const std::byte* bytes = batch.bytes;
        for (std::size_t i = 0; i < out.size(); ++i)
            out[i] = decode<Stored, Scalar>(bytes + (i * sizeof(Stored)), normalized);
        return;
    }
    for (std::size_t i = 0, count = out.size() / batch.width; i < count; ++i) {
        const std::size_t row = batch.chosen.empty() ? i : batch.chosen[i] - batch.first;
        const std::byte* element = batch.bytes + (row * accessor.stride);
        for (unsigned c = 0; c < batch.width; ++c) {
            out[(i * batch.width) + c] =
                c < accessor.width ? decode<Stored, Scalar>(element + (c * sizeof(Stored)), normalized) : batch.missing;
        }
    }
}

template <class Scalar>
void convert(const Accessor& accessor, const Batch<Scalar>& batch) {
    switch (accessor.component) {
        case Component::I8: convert_as<std::int8_t>(accessor, batch); break;
        case Component::U8: convert_as<std::uint8_t>(accessor, batch); break;
        case Component::I16: convert_as<std::int16_t>(accessor, batch); break;
        case Component::U16: convert_as<std::uint16_t>(accessor, batch); break;
        case Component::I32: convert_as<std::int32_t>(accessor, batch); break;
        case Component::U32: convert_as<std::uint32_t>(accessor, batch); break;
        case Component::F32: convert_as<float>(accessor, batch); break;
    }
}

template <class Scalar>
void read_batch(const Accessor& accessor, Batch<Scalar> batch) {
    constexpr Component kNative = std::is_integral_v<Scalar> ? Component::U32 : Component::F32;
    const std::size_t count = batch.out.size() / batch.width;
    const std::size_t range = batch.chosen.empty() ? count : batch.chosen.back() - batch.first + 1;
    const std::uint64_t offset = accessor.offset + (batch.first * accessor.stride);
    if (range == count && accessor.component == kNative && accessor.width == batch.width &&
        accessor.stride == accessor.element_bytes()) {
        // The usual case goes from the file to its final place, with no copy between.
        accessor.view->read(offset, std::as_writable_bytes(batch.out));
        return;
    }
    Bytes block;
    if (range > kMaxReadExcess * count) {
        batch.bytes = accessor.view->resident().data() + offset;
    } else {
        block.resize(((range - 1) * accessor.stride) + accessor.element_bytes());
        accessor.view->read(offset, block);
        batch.bytes = block.data();
    }
    convert(accessor, batch);
}

template <class Scalar>
void apply_sparse(const Sparse& sparse, Selection chosen, unsigned width, Scalar missing, std::span<Scalar> out) {
    const Array<Index> indices = read_elements<Index, Index>(sparse.indices);
    Array<Scalar> values(indices.size() * width);
    read_scalars(sparse.values, {}, width, missing, std::span(values));
    for (std::size_t i = 0; i < indices.size(); ++i) {
        std::size_t row = indices[i];
        if (!chosen.empty()) {
            const auto found = std::ranges::lower_bound(chosen, indices[i]);
            if (found == chosen.end() || *found != indices[i]) continue;
            row = static_cast<std::size_t>(found - chosen.begin());
        }
        if (row * width < out.size()) std::copy_n(&values[i * width], width, &out[row * width]);
    }
}

}  // namespace

View::View(SourcePtr source)
    : size_(source->size()), source_(std::move(source)), load_([this] { return source_->read_all(); }) {}

void View::read(std::uint64_t offset, std::span<std::byte> out) const {
    if (source_) {
        source_->read(offset, out);
    } else {
        std::ranges::copy(resident().subspan(offset, out.size()), out.begin());
    }
}

ByteSpan View::resident() const {
    const std::scoped_lock lock(mutex_);
    if (!bytes_) bytes_ = guarded(load_);
    if (!*bytes_) throw Failure(bytes_->error());
    return **bytes_;
}

std::size_t size_of(Component component) {
    if (component <= Component::U8) return 1;
    return component <= Component::U16 ? 2 : 4;
}

template <class Scalar>
void read_scalars(const Accessor& accessor, Selection chosen, unsigned width, Scalar missing, std::span<Scalar> out) {
    if (accessor.view) {
        const std::size_t grain = std::max<std::size_t>(kTaskBytes / accessor.stride, 1);
        parallel_ranges(out.size() / width, grain, [&](std::size_t begin, std::size_t end) {
            const Selection part = chosen.empty() ? chosen : chosen.subspan(begin, end - begin);
            read_batch<Scalar>(accessor, {nullptr, part.empty() ? static_cast<Index>(begin) : part.front(), part, width,
                                          missing, out.subspan(begin * width, (end - begin) * width)});
        });
    } else {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = i % width < accessor.width ? Scalar{0} : missing;
    }
    if (accessor.sparse) apply_sparse(*accessor.sparse, chosen, width, missing, out);
}

template void read_scalars(const Accessor&, Selection, unsigned, float, std::span<float>);
template void read_scalars(const Accessor&, Selection, unsigned, Index, std::span<Index>);

}  // namespace ludus::gltf
