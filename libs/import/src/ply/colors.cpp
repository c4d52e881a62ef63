#include "ply/colors.h"

#include <algorithm>
#include <array>

#include "ludus/core/color.h"
#include "ludus/core/parallel.h"

namespace ludus::ply {
namespace {

constexpr std::size_t kColorsPerTask = std::size_t{1} << 16U;

bool is_byte(float value) { return value >= 0 && value <= 255 && value == std::trunc(value); }

/// The stored value that stands for 1. Some writers put bytes into wider types, which only the values show.
float full_scale(std::span<const Vec4> colors, Type type, int first_channel, int last_channel) {
    if (size_of(type) == 1) return 255;
    bool all_bytes = true;
    float largest = 0;
    for (const Vec4& color : colors) {
        for (int c = first_channel; c <= last_channel; ++c) {
            all_bytes &= is_byte(color[c]);
            largest = std::max(largest, color[c]);
        }
    }
    if (type == Type::F32 || type == Type::F64) return all_bytes && largest > 1 ? 255 : 1;
    return all_bytes ? 255 : 65535;
}

/// Integers are sRGB, and floats from 0 to 1 are linear.
float to_linear(float value, float scale) {
    static const std::array<float, 256> of_byte = [] {
        std::array<float, 256> table{};
        for (std::size_t i = 0; i < table.size(); ++i) table[i] = srgb_to_linear(static_cast<float>(i) / 255);
        return table;
    }();
    if (scale == 1) return value;
    return scale == 255 && is_byte(value) ? of_byte[static_cast<unsigned>(value)] : srgb_to_linear(value / scale);
}

}  // namespace

void decode_colors(Array<Vec4>& colors, const ColorTypes& types) {
    // An alpha of 0 everywhere is one that the writer never set.
    const bool has_alpha = types.alpha && std::ranges::any_of(colors, [](const Vec4& color) { return color.a != 0; });
    const float scale = full_scale(colors, types.color, 0, 2);
    const float alpha_scale = has_alpha ? full_scale(colors, *types.alpha, 3, 3) : 1;
    parallel_ranges(colors.size(), kColorsPerTask, [&](std::size_t begin, std::size_t end) {
        for (Vec4& color : std::span(colors).subspan(begin, end - begin)) {
            color = {to_linear(color.r, scale), to_linear(color.g, scale), to_linear(color.b, scale),
                     has_alpha ? color.a / alpha_scale : 1};
        }
    });
    if (std::ranges::all_of(colors, [](const Vec4& color) { return color == Vec4(1); })) colors = Array<Vec4>();
}

}  // namespace ludus::ply
