#pragma once

// Reads a PLY file's records straight into the caller's arrays, and knows nothing of what they mean.

#include <bit>
#include <cmath>

#include "ludus/core/diagnostic.h"
#include "ludus/core/math.h"
#include "ludus/core/progress.h"
#include "ply/header.h"

namespace ludus::ply {

/// Small enough to stay in the cache between being read and being converted.
inline constexpr std::size_t kBlockBytes = std::size_t{256} << 10U;

/// −1, which starts a new triangle strip.
inline constexpr std::uint32_t kRestart = 0xFFFFFFFF;

/// An index or a length. What is negative or not whole comes out larger than any valid one.
template <class Number>
[[nodiscard]] std::uint32_t to_whole(Number value) {
    if constexpr (std::is_integral_v<Number> && sizeof value <= 4) {
        return static_cast<std::uint32_t>(value);
    } else {
        const auto real = static_cast<double>(value);
        if (real >= 0 && real < kRestart && real == std::trunc(real)) return static_cast<std::uint32_t>(real);
        return real == -1 ? kRestart : kRestart - 1;
    }
}

/// An item of a list is an index, or the bits of a float.
template <class Number>
[[nodiscard]] std::uint32_t to_item(Number value, bool as_float) {
    return as_float ? std::bit_cast<std::uint32_t>(static_cast<float>(value)) : to_whole(value);
}

/// One list for each record, end to end.
struct Lists {
    bool holds_floats = false;
    Array<Triangle> storage;  ///< In threes, so that a list of triangles becomes the mesh's array without a copy.
    std::size_t item_count = 0;
    Array<std::uint32_t> lengths;  ///< Empty if all are `common_length`.
    std::uint32_t common_length = 0;

    [[nodiscard]] std::span<std::uint32_t> items() {
        return {reinterpret_cast<std::uint32_t*>(storage.data()), item_count};
    }
    [[nodiscard]] std::uint32_t length(std::size_t record) const {
        return lengths.empty() ? common_length : lengths[record];
    }

    /// Adds room for `count` items, and returns it.
    std::span<std::uint32_t> extend(std::size_t count) {
        item_count += count;
        storage.resize((item_count + 2) / 3);
        return items().last(count);
    }
};

/// Where one property goes. If it has neither `values` nor `lists`, it is stepped over.
struct Column {
    float* values = nullptr;      ///< A scalar of record i goes to values[i · stride].
    float* remainders = nullptr;  ///< If not null, takes what the rounding to float lost, at the same place.
    std::size_t stride = 1;
    Lists* lists = nullptr;

    [[nodiscard]] bool is_wanted() const { return values != nullptr || lists != nullptr; }
    template <class Number>
    void store(std::size_t record, Number value) const {
        const auto rounded = static_cast<float>(value);
        values[record * stride] = rounded;
        if (remainders != nullptr)
            remainders[record * stride] = static_cast<float>(static_cast<double>(value) - rounded);
    }
};

/// A column for each property of an element.
using Columns = std::vector<Column>;

struct Body {
    const Source& source;
    const Header& header;
    std::span<const Columns> columns;  ///< For each element.
    Diagnostics& log;
    Progress& progress;  ///< Counts bytes.
};

inline void warn_of_surplus(const Body& body) {
    body.log.warn(code::kStatementIgnored, {body.source.name()},
                  "the PLY file holds more than its header declares, and the rest is left out; check the header");
}

void read_ascii(const Body& body);
void read_binary(const Body& body);

}  // namespace ludus::ply
