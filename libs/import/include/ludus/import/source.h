#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "ludus/core/array.h"

namespace ludus {

/// The bytes of an input, read on demand and from any thread: a file, a member of an archive, a range of another
/// source, or memory. Reading throws a Failure.
class Source {
public:
    virtual ~Source() = default;

    /// Relative to the entry's folder, with forward slashes. Distinct inputs have distinct names.
    [[nodiscard]] virtual const std::string& name() const = 0;
    [[nodiscard]] virtual std::uint64_t size() const = 0;
    /// Fills `out` whole.
    virtual void read(std::uint64_t offset, std::span<std::byte> out) const = 0;

    [[nodiscard]] Bytes read_all() const;
};

using SourcePtr = std::shared_ptr<const Source>;

[[nodiscard]] SourcePtr memory_source(std::string name, Bytes bytes);
/// Throws MALFORMED_INPUT if the range does not lie within `whole`.
[[nodiscard]] SourcePtr slice_source(std::string name, SourcePtr whole, std::uint64_t offset, std::uint64_t size);
/// The inflated bytes if `source` is gzip-compressed, and else `source` itself.
[[nodiscard]] SourcePtr inflate_if_gzip(SourcePtr source);

}  // namespace ludus
