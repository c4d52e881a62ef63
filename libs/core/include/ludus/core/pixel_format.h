#pragma once

#include <cstddef>
#include <cstdint>

namespace ludus {

/// Integers are normalised to [0, 1]. Bundles store these numbers, so they never change.
enum class SampleType : std::uint16_t { U8, U16, F16, F32 };

/// Interleaved channels: grey, grey and alpha, RGB or RGBA. Alpha is not premultiplied.
struct PixelFormat {
    SampleType type = SampleType::U8;
    std::uint16_t channels = 0;

    [[nodiscard]] constexpr bool is_float() const { return type == SampleType::F16 || type == SampleType::F32; }
    [[nodiscard]] constexpr bool has_alpha() const { return channels == 2 || channels == 4; }
    [[nodiscard]] constexpr std::size_t sample_bytes() const {
        if (type == SampleType::U8) return 1;
        return type == SampleType::F32 ? 4 : 2;
    }
    [[nodiscard]] constexpr std::size_t pixel_bytes() const { return sample_bytes() * channels; }
    bool operator==(const PixelFormat&) const = default;
};

}  // namespace ludus
