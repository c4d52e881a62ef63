#pragma once

// Typed reading of accessors, apart from the JSON that describes them. Any thread may read.

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "ludus/core/math.h"
#include "ludus/core/result.h"
#include "ludus/import/source.h"
#include "ludus/scene/reference.h"

namespace ludus::gltf {

/// The bytes of a buffer view. They stay in their file unless they are compressed, or wanted in no order.
class View {
public:
    explicit View(SourcePtr source);
    View(std::uint64_t size, std::function<Bytes()> decode) : size_(size), load_(std::move(decode)) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    void read(std::uint64_t offset, std::span<std::byte> out) const;
    /// Everything, loaded on first use and kept while the view lives. So is a failure, which each user then meets.
    [[nodiscard]] ByteSpan resident() const;

private:
    std::uint64_t size_;
    SourcePtr source_;
    std::function<Bytes()> load_;
    mutable std::mutex mutex_;
    mutable std::optional<Result<Bytes>> bytes_;
};

using ViewPtr = std::shared_ptr<const View>;

/// With OpenGL's numbers, as glTF has them.
enum class Component : std::uint16_t { I8 = 5120, U8, I16, U16, I32, U32, F32 };

[[nodiscard]] std::size_t size_of(Component component);

struct Sparse;

/// Whoever makes one has checked that its elements lie within its view.
struct Accessor {
    ViewPtr view;  ///< Null for all zeros.
    std::uint64_t offset = 0;
    std::uint64_t stride = 0;
    Index count = 0;
    Component component = Component::F32;
    unsigned width = 1;  ///< Components in an element.
    bool normalized = false;
    std::shared_ptr<const Sparse> sparse;

    [[nodiscard]] std::size_t element_bytes() const { return size_of(component) * width; }
};

/// Elements that replace some of an accessor's own.
struct Sparse {
    Accessor indices;
    Accessor values;
};

/// Ascending indices of the elements to read. Empty stands for all.
using Selection = std::span<const Index>;

/// Fills `out` with `width` scalars for each element; components that the accessor lacks are `missing`.
/// Scalar is float or std::uint32_t.
template <class Scalar>
void read_scalars(const Accessor& accessor, Selection chosen, unsigned width, Scalar missing, std::span<Scalar> out);

/// Element is a glm vector or matrix, or a Scalar itself.
template <class Element, class Scalar = Element::value_type>
[[nodiscard]] Array<Element> read_elements(const Accessor& accessor, Selection chosen = {}, Scalar missing = 0) {
    constexpr unsigned kWidth = sizeof(Element) / sizeof(Scalar);  // NOLINT(bugprone-sizeof-expression): may be 1.
    Array<Element> elements(chosen.empty() ? accessor.count : chosen.size());
    read_scalars(accessor, chosen, kWidth, missing,
                 std::span(reinterpret_cast<Scalar*>(elements.data()), elements.size() * kWidth));
    return elements;
}

}  // namespace ludus::gltf
