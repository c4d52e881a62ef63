#pragma once

// The steps of traversal that a GPU has an instruction for, each with its equivalent for the host.

#include <array>
#include <bit>

#include "ludus/transport/numeric.h"

namespace ludus::bvh {

LUDUS_HD inline std::uint32_t highest_bit(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(mask);
#else
    return 31 - static_cast<std::uint32_t>(std::countl_zero(mask));
#endif
}

LUDUS_HD inline std::uint32_t count_bits(std::uint32_t mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return static_cast<std::uint32_t>(std::popcount(mask));
#endif
}

LUDUS_HD inline std::uint32_t byte_of(std::uint32_t word, std::uint32_t i) {
#ifdef __CUDA_ARCH__
    return __byte_perm(word, 0, 0x4440U | i);
#else
    return (word >> (8 * i)) & 0xFFU;
#endif
}

/// Byte `i` of a word plus kByteBias. Placing it in a float's mantissa is one instruction at full rate, where a
/// conversion runs at an eighth of that.
inline constexpr float kByteBias = 32768;
LUDUS_HD inline float biased_byte(std::uint32_t word, std::uint32_t i) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(__byte_perm(word, 0x47000000U, 0x7404U | (i << 4U)));
#else
    return kByteBias + static_cast<float>(byte_of(word, i));
#endif
}

/// Whether three intervals have a point in common between 0 and `limit`.
LUDUS_HD inline bool overlap(const Vec3& near, const Vec3& far, float limit) {
    // The slack covers the rounding of the distances, which could otherwise lose a flat box.
    constexpr float kSlack = 1 + 0x1p-21F;
#ifdef __CUDA_ARCH__
    // Floats that are not negative order as their bits do, and Hopper has one instruction for three integers.
    const int entry = __vimax3_s32_relu(__float_as_int(near.x), __float_as_int(near.y), __float_as_int(near.z));
    const int exit = __vimin3_s32(__float_as_int(far.x), __float_as_int(far.y), __float_as_int(far.z));
    return __int_as_float(entry) <= __int_as_float(exit) * kSlack && __int_as_float(entry) <= limit;
#else
    const float entry = std::max(0.0F, transport::max_of(near));
    return entry <= -transport::max_of(-far) * kSlack && entry <= limit;
#endif
}

/// A copy of a record through the read-only cache, sixteen bytes at a time.
template <class Record>
LUDUS_HD inline Record load(const Record& record) {
#ifdef __CUDA_ARCH__
    std::array<uint4, sizeof(Record) / sizeof(uint4)> words;
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = __ldg(reinterpret_cast<const uint4*>(&record) + i);
    Record copy;
    memcpy(&copy, &words, sizeof(Record));
    return copy;
#else
    return record;
#endif
}

}  // namespace ludus::bvh
