#include "spectra/color_space.h"

#include <array>

#include "text/words.h"

namespace ludus::spectra {
namespace {

struct Primaries {
    std::string_view name;
    Vec2 red;
    Vec2 green;
    Vec2 blue;
    Vec2 white;
};

constexpr Vec2 kD65{0.3127F, 0.3290F};

// The chromaticities of ITU-R BT.709, SMPTE EG 432-1, ITU-R BT.2020 and SMPTE ST 2065-1, in the order of ColorSpace.
constexpr auto kSpaces = std::to_array<Primaries>({
    {"srgb", {0.64F, 0.33F}, {0.30F, 0.60F}, {0.15F, 0.06F}, kD65},
    {"dci-p3", {0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}, kD65},
    {"rec2020", {0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F}, kD65},
    {"aces2065-1", {0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F}},
});

DVec3 unit_luminance(const Vec2& xy) { return DVec3(xy, 1.0 - xy.x - xy.y) / static_cast<double>(xy.y); }

DMat3 xyz_from(ColorSpace space) {
    const Primaries& p = kSpaces[static_cast<std::size_t>(space)];
    const DMat3 primaries(unit_luminance(p.red), unit_luminance(p.green), unit_luminance(p.blue));
    const DVec3 shares = inverse(primaries) * unit_luminance(p.white);
    return {primaries[0] * shares.x, primaries[1] * shares.y, primaries[2] * shares.z};
}

}  // namespace

std::optional<ColorSpace> color_space_named(std::string_view name) {
    const std::string lower = lower_case(name);
    for (std::size_t i = 0; i < kSpaces.size(); ++i) {
        if (kSpaces[i].name == lower) return static_cast<ColorSpace>(i);
    }
    return std::nullopt;
}

Vec3 to_rec709(const Vec3& color, ColorSpace space) {
    return space == ColorSpace::Rec709 ? color : xyz_to_rec709(xyz_from(space) * DVec3(color));
}

Vec3 xyz_to_rec709(const DVec3& xyz) {
    static const DMat3 from_xyz = inverse(xyz_from(ColorSpace::Rec709));
    return from_xyz * xyz;
}

Vec3 chromaticity_to_rec709(const Vec2& xy) { return xyz_to_rec709(unit_luminance(xy)); }

}  // namespace ludus::spectra
