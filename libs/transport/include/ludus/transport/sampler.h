#pragma once

// Burley, "Practical Hash-based Owen Scrambling", 2020: each pair of dimensions is the first two of Sobol's sequence,
// shuffled and scrambled by a seed of its own. A sample depends on its seed and index alone, so any thread, device or
// machine can draw any sample.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "ludus/transport/numeric.h"

namespace ludus::transport {

// A Word below is a std::uint32_t or, on a CPU, a vector of them.
#ifndef __CUDACC__
using Words = std::uint32_t __attribute__((vector_size(32)));
using Integers = std::int32_t __attribute__((vector_size(32)));
using Floats = float __attribute__((vector_size(32)));
#endif

/// Wellons's lowbias32.
template <class Word>
LUDUS_HD inline Word hash(Word x) {
    x = (x ^ (x >> 16U)) * 0x7feb352dU;
    x = (x ^ (x >> 15U)) * 0x846ca68bU;
    return x ^ (x >> 16U);
}

LUDUS_HD inline std::uint32_t hash(std::uint32_t a, std::uint32_t b) { return hash(hash(a) + b * 0x9e3779b9U); }

LUDUS_HD inline float to_unit_float(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
}

template <class Word>
LUDUS_HD inline Word reverse_bits(Word x) {
#ifdef __CUDA_ARCH__
    return __brev(x);
#else
    x = (x << 16U) | (x >> 16U);
    x = ((x & 0x00ff00ffU) << 8U) | ((x >> 8U) & 0x00ff00ffU);
    x = ((x & 0x0f0f0f0fU) << 4U) | ((x >> 4U) & 0x0f0f0f0fU);
    x = ((x & 0x33333333U) << 2U) | ((x >> 2U) & 0x33333333U);
    return ((x & 0x55555555U) << 1U) | ((x >> 1U) & 0x55555555U);
#endif
}

#if defined(__AVX2__) && !defined(__CUDACC__)
/// The same in seven instructions instead of 23: bytes and nibbles are looked up.
inline Words reverse_bits(Words x) {
    using Bytes = char __attribute__((vector_size(32)));
    const auto look_up = [](Words table, Words places) {
        return std::bit_cast<Words>(
            __builtin_ia32_pshufb256(std::bit_cast<Bytes>(table), std::bit_cast<Bytes>(places)));
    };
    constexpr Words kBytes{0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f,
                           0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f};
    constexpr Words kNibbles{0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03,
                             0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03};
    x = look_up(x, kBytes);
    return look_up(kNibbles << 4U, x & 0x0f0f0f0fU) | look_up(kNibbles, (x >> 4U) & 0x0f0f0f0fU);
}
#endif

class Sampler {
public:
    Sampler() = default;
    LUDUS_HD Sampler(std::uint32_t seed, std::uint32_t index) : seed_(seed), reversed_index_(reverse_bits(index)) {}

    /// The next dimensions: elements 0 and 1 are stratified together, as are 2 and 3, and so on.
    template <std::size_t N>
    LUDUS_HD std::array<float, N> next() {
        seed_ = hash(seed_ + 1);
        std::array<float, N> values;
#ifdef __CUDACC__
        for (std::uint32_t i = 0; i < N; ++i) values[i] = to_unit_float(dimension(i));
#else
        // A CPU computes eight dimensions for the price of one.
        static_assert(N <= 8);
        const Words bits = dimension(Words{0, 1, 2, 3, 4, 5, 6, 7});
        const Floats units = __builtin_convertvector(std::bit_cast<Integers>(bits >> 8U), Floats) * 0x1p-24F;
        std::memcpy(values.data(), &units, sizeof values);
#endif
        return values;
    }

    /// 31 bits that differ with every sample and every call of next(), for choices that gain nothing from strata.
    [[nodiscard]] LUDUS_HD std::uint32_t noise() const {
        return hash(seed_ ^ (reversed_index_ + (reversed_index_ >> 15U))) >> 1U;
    }

private:
    template <class Word>
    [[nodiscard]] LUDUS_HD Word dimension(Word i) const {
        const Word pair_seed = hash(seed_ + (i >> 1U) * 0x9e3779b9U);
        const Word index = reverse_bits(scramble(Word{} + reversed_index_, pair_seed));
        const Word odd = 0U - (i & 1U);
        const Word digits = (index & ~odd) | (second_dimension(index) & odd);
        return reverse_bits(scramble(digits, pair_seed * (0x2c9277b5U + 2 * (i & 1U)) + i));
    }

    /// An Owen scramble of digits that run from the lowest bit: Laine and Karras's, with Vegdahl's constants.
    template <class Word>
    LUDUS_HD static Word scramble(Word x, Word seed) {
        x ^= x * 0x3d20adeaU;
        x = (x + seed) * ((seed >> 16U) | 1U);
        x ^= x * 0x05526c56U;
        return x ^ (x * 0x53a22864U);
    }

    /// The second dimension's generator is Pascal's triangle modulo 2, which factors into five butterflies.
    template <class Word>
    LUDUS_HD static Word second_dimension(Word x) {
        x ^= (x >> 1U) & 0x55555555U;
        x ^= (x >> 2U) & 0x33333333U;
        x ^= (x >> 4U) & 0x0f0f0f0fU;
        x ^= (x >> 8U) & 0x00ff00ffU;
        return x ^ (x >> 16U);
    }

    std::uint32_t seed_ = 0;
    std::uint32_t reversed_index_ = 0;
};

}  // namespace ludus::transport
