#include "pbrt/procedural.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ludus::pbrt {
namespace {

static_assert(std::endian::native == std::endian::little, "The baked files say so.");

// clang-format off
// The permutation of Ken Perlin's "Improving Noise" (2002), which decides where pbrt's dots lie.
constexpr std::array<std::uint8_t, 256> kPermutation{
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58,
    17, 182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9,
    129, 22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193,
    238, 210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157,
    184, 84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128,
    195, 78, 66, 215, 61, 156, 180};
// clang-format on

float gradient(const glm::ivec3& corner, const Vec3& offset) {
    unsigned hash = 0;
    for (int axis = 0; axis < 3; ++axis) hash = kPermutation[(hash + static_cast<unsigned>(corner[axis])) & 255U];
    hash &= 15U;
    const bool is_repeat = hash == 12 || hash == 13;
    const float first = hash < 8 || is_repeat ? offset.x : offset.y;
    const float second = hash < 4 || is_repeat ? offset.y : offset.z;
    return ((hash & 1U) == 0 ? first : -first) + ((hash & 2U) == 0 ? second : -second);
}

/// Perlin's noise, in the plane that pbrt uses for two dimensions.
float noise(const Vec2& at) {
    const Vec3 point(at, 0.5F);
    const Vec3 within = fract(point);
    const Vec3 fade = within * within * within * (within * (within * 6.0F - 15.0F) + 10.0F);
    float sum = 0;
    for (unsigned i = 0; i < 8; ++i) {
        const Vec3 corner = Bounds{Vec3(0), Vec3(1)}.corner(i);
        const Vec3 weight = mix(1.0F - fade, fade, corner);
        sum += weight.x * weight.y * weight.z * gradient(floor(point) + corner, within - corner);
    }
    return sum;
}

constexpr float kDotRadius = 0.35F;

std::optional<Vec2> dot_offset(const Vec2& cell) {
    if (noise(cell + 0.5F) <= 0) return std::nullopt;
    return (0.5F - kDotRadius) * Vec2(noise(cell + Vec2(1.5F, 2.8F)), noise(cell + Vec2(4.5F, 9.8F)));
}

Bytes join(ByteSpan header, ByteSpan pixels) {
    Bytes file(header.size() + pixels.size());
    std::ranges::copy(pixels, std::ranges::copy(header, file.begin()).out);
    return file;
}

/// Uncompressed grey, whose rows run from the bottom.
Bytes to_tga(const glm::ivec2& size, ByteSpan pixels) {
    constexpr std::uint16_t kGreyImage = 3;
    constexpr std::uint16_t kBitsPerPixel = 8;
    const auto width = static_cast<std::uint16_t>(size.x);
    const auto height = static_cast<std::uint16_t>(size.y);
    const std::array<std::uint16_t, 9> header{0, kGreyImage, 0, 0, 0, 0, width, height, kBitsPerPixel};
    return join(bytes_of(header), pixels);
}

}  // namespace

Bytes bake_corners(const std::array<Vec3, 4>& corners) {
    return join(bytes_of(std::string_view("PF\n2 2\n-1\n")), bytes_of(corners));
}

DotMask bake_dots(const UvTransform& mapping) {
    constexpr float kMostCells = 128;
    constexpr float kFarthestCell = 1 << 20;
    constexpr int kMostPixels = 1024;
    constexpr int kMostPixelsPerCell = 128;
    // Cells are centred on whole values of pbrt's (s, t), whose t runs upwards.
    const auto cell_at = [&](const Vec2& uv) {
        const Vec2 image = mapping * Vec3(uv, 1);
        return clamp(floor(Vec2(image.x, 1 - image.y) + 0.5F), -kFarthestCell, kFarthestCell);
    };
    const Vec2 first = min(cell_at({0, 0}), cell_at({1, 1}));
    const glm::ivec2 cells = min(abs(cell_at({1, 1}) - cell_at({0, 0})) + 1.0F, kMostCells);
    const int side = std::min(kMostPixels / std::max(cells.x, cells.y), kMostPixelsPerCell);
    const glm::ivec2 size = cells * side;

    std::vector<std::uint8_t> pixels(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
    for (int index = 0; index < cells.x * cells.y; ++index) {
        const glm::ivec2 cell(index % cells.x, index / cells.x);
        const std::optional<Vec2> offset = dot_offset(first + Vec2(cell));
        for (int i = 0; offset && i < side * side; ++i) {
            const glm::ivec2 within(i % side, i / side);
            const glm::uvec2 pixel = cell * side + within;
            const float inset = kDotRadius - distance((Vec2(within) + 0.5F) / static_cast<float>(side) - 0.5F, *offset);
            const float coverage = std::clamp(inset * static_cast<float>(side) + 0.5F, 0.0F, 1.0F);
            pixels[pixel.y * static_cast<unsigned>(size.x) + pixel.x] =
                static_cast<std::uint8_t>(std::rint(255 * coverage));
        }
    }
    const Vec2 span(cells);
    const Vec2 top_left(first.x - 0.5F, 1.5F - first.y - span.y);
    return {to_tga(size, bytes_of(pixels)), {mapping[0] / span, mapping[1] / span, (mapping[2] - top_left) / span}};
}

std::optional<Vec3> mean_of_noise(const Statement& texture) {
    if (texture.type == "fbm" || texture.type == "windy") return Vec3(0);
    // pbrt's spline of marble colours, averaged over a period of the sine that runs along it.
    if (texture.type == "marble") return Vec3(0.805F, 0.803F, 0.840F);
    if (texture.type != "wrinkled") return std::nullopt;
    // What pbrt puts for an octave of turbulence that is too fine to see.
    constexpr float kMeanOctave = 0.2F;
    constexpr int kMostOctaves = 32;
    const float falloff = std::clamp(texture.number("roughness", 0.5F), 0.0F, 1.0F);
    float sum = 0;
    for (int octave = std::min(texture.integer("octaves", 8), kMostOctaves); octave >= 0; --octave) {
        sum = sum * falloff + kMeanOctave;
    }
    return Vec3(sum);
}

}  // namespace ludus::pbrt
