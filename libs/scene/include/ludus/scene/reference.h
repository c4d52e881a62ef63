#pragma once

// How a scene's records refer to each other.
//
// The records of this folder are the bundle format: they are stored as they stand in memory, have no implicit
// padding, and their members and enumerators keep their places. nvcc reads them, so they stay within C++20.

#include <cstdint>

namespace ludus {

/// A row of one of the scene's tables.
using Index = std::uint32_t;
inline constexpr Index kNone = 0xFFFFFFFF;

/// Text in the scene's string table.
struct StringRef {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    bool operator==(const StringRef&) const = default;
};

/// Where an array starts, in bytes from the start of the bundle. 0 stands for an absent array.
using DataOffset = std::uint64_t;

}  // namespace ludus
