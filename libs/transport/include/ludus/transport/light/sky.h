#pragma once

// Lights at infinity.

#include "ludus/transport/texture.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// A point of a sky's image.
struct SkyPoint {
    Vec3 direction;  ///< In the light's own space.
    Vec2 uv;
    float solid_angle;  ///< Per unit of the image's area.
};

/// The equal-area map is Clarberg's, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD", 2008.
LUDUS_HD inline SkyPoint sky_point(SkyMapping mapping, const Vec2& uv) {
    if (mapping == SkyMapping::LatLong) {
        const Vec2 polar = unit_circle(0.5F * uv.y);
        const Vec2 around = unit_circle(uv.x) * polar.y;
        return {{around.x, polar.x, around.y}, uv, 2 * kPi * kPi * polar.y};
    }
    const Vec2 centred = uv * 2.0F - 1.0F;
    const Vec2 folded = abs(centred);
    const float side = 1 - folded.x - folded.y;
    const float radius = 1 - std::abs(side);
    const float eighths = radius > 0 ? (folded.y - folded.x) / radius + 1 : 1;
    const Vec2 around = unit_circle(eighths / 8) * (radius * safe_sqrt(2 - radius * radius));
    return {{std::copysign(around.x, centred.x), std::copysign(1 - radius * radius, side),
             std::copysign(around.y, centred.y)},
            uv,
            4 * kPi};
}

LUDUS_HD inline SkyPoint sky_point(SkyMapping mapping, const Vec3& direction) {
    const float sine = std::sqrt(square(direction.x) + square(direction.z));
    if (mapping == SkyMapping::LatLong) {
        const float turns = std::atan2(direction.z, direction.x) * 0.5F * kInvPi;
        return {direction, {turns - std::floor(turns), std::atan2(sine, direction.y) * kInvPi}, 2 * kPi * kPi * sine};
    }
    const float radius = sine / std::sqrt(1 + std::abs(direction.y));
    const float along_z = radius * std::atan2(std::abs(direction.z), std::abs(direction.x)) * 2 * kInvPi;
    const Vec2 folded = direction.y >= 0 ? Vec2(radius - along_z, along_z) : Vec2(1 - along_z, 1 - radius + along_z);
    return {direction, Vec2(std::copysign(folded.x, direction.x), std::copysign(folded.y, direction.z)) * 0.5F + 0.5F,
            4 * kPi};
}

/// pbrt reads the nearest texel of an equal-area map.
LUDUS_HD inline Vec3 sky_image_radiance(const SceneView& scene, const FarLight& sky, const Vec2& uv) {
    const Texels texels(scene, sky.image, Channel::Rgb, sky.encoding);
    if (sky.mapping == SkyMapping::LatLong)
        return texels.filtered(uv, Filter::Linear, Wrap::Repeat, Wrap::Clamp) * sky.intensity;
    const ImageData& image = scene.images[sky.image];
    const auto texel = [](float coordinate, int size) {
        return static_cast<int>(below_one(saturate(coordinate)) * static_cast<float>(size));
    };
    return texels.at(texel(uv.x, image.width), texel(uv.y, image.height)) * sky.intensity;
}

/// For a scene without a light: a grey studio that is brighter above and to the left of the viewer, which shows form
/// where a uniform sky would not.
LUDUS_HD inline float neutral_sky_radiance(const Vec3& direction) {
    const float key = saturate(dot(direction, Vec3(-0.48F, 0.64F, 0.6F)));
    return 0.3F + 0.25F * saturate(0.5F + direction.y) + 2.2F * square(square(key));
}

/// A piecewise-constant density over [0, 1), as the cumulative shares of its cells.
struct Shares {
    const float* cumulative;
    std::uint32_t count;

    [[nodiscard]] LUDUS_HD float below(std::uint32_t cell) const { return cell > 0 ? cumulative[cell - 1] : 0; }
    [[nodiscard]] LUDUS_HD float density(std::uint32_t cell) const {
        return (cumulative[cell] - below(cell)) * static_cast<float>(count);
    }
    [[nodiscard]] LUDUS_HD std::uint32_t cell_at(float x) const {
        return std::min(static_cast<std::uint32_t>(saturate(x) * static_cast<float>(count)), count - 1);
    }

    /// Turns `u` into a point of the density, and returns its cell. The search has no branch to mispredict.
    LUDUS_HD std::uint32_t warp(float& u) const {
        std::uint32_t cell = 0;
        for (std::uint32_t left = count; left > 1; left -= left / 2)
            cell += cumulative[cell + left / 2 - 1] <= u ? left / 2 : 0;
        u = (static_cast<float>(cell) + (u - below(cell)) / (cumulative[cell] - below(cell))) /
            static_cast<float>(count);
        return cell;
    }
};

LUDUS_HD inline Shares row_shares(const SceneView& scene, const FarLight& sky) {
    return {&scene.sky_distributions[sky.first_share], sky.rows};
}

LUDUS_HD inline Shares column_shares(const SceneView& scene, const FarLight& sky, std::uint32_t row) {
    return {&scene.sky_distributions[sky.first_share + sky.rows + row * sky.columns], sky.columns};
}

struct SkyValue {
    Vec3 radiance{0};
    float pdf = 0;  ///< With which sample_far_light() gives the direction.
};

/// What a ray that leaves the scene sees of a far light.
LUDUS_HD inline SkyValue far_light_value(const SceneView& scene, const FarLight& sky, const Vec3& direction) {
    if (sky.kind == FarLightKind::Distant) return {};
    if (sky.kind == FarLightKind::UniformSky) return {sky.intensity, 0.25F * kInvPi};
    const Vec3 local = direction * sky.to_world;
    if (sky.kind == FarLightKind::NeutralSky) return {sky.intensity * neutral_sky_radiance(local), 0.25F * kInvPi};
    const SkyPoint point = sky_point(sky.mapping, local);
    const Shares rows = row_shares(scene, sky);
    const std::uint32_t row = rows.cell_at(point.uv.y);
    const Shares columns = column_shares(scene, sky, row);
    return {sky_image_radiance(scene, sky, point.uv),
            rows.density(row) * columns.density(columns.cell_at(point.uv.x)) / (point.solid_angle + 1e-20F)};
}

LUDUS_HD inline LightSample sample_far_light(const SceneView& scene, const FarLight& sky, const Receiver& receiver,
                                             Vec2 u) {
    if (sky.kind == FarLightKind::Distant) return {sky.direction, Vec3(0), sky.intensity, kInfinity, true};
    if (sky.kind != FarLightKind::ImageSky) {
        const Vec3 direction = direction_at(1 - 2 * u.x, u.y);
        const float brightness = sky.kind == FarLightKind::NeutralSky ? neutral_sky_radiance(direction) : 1;
        return {sky.to_world * direction, Vec3(0), sky.intensity * (4 * kPi * brightness), 0.25F * kInvPi, true};
    }
    const Shares rows = row_shares(scene, sky);
    const std::uint32_t row = rows.warp(u.y);
    const Shares columns = column_shares(scene, sky, row);
    const std::uint32_t column = columns.warp(u.x);
    const SkyPoint point = sky_point(sky.mapping, u);
    const Vec3 direction = sky.to_world * point.direction;
    // Half of all samples are behind the receiver, and a texel is seldom in the cache.
    if (!(point.solid_angle > 0) || dot(direction, receiver.normal) < 0) return {};
    const float pdf = rows.density(row) * columns.density(column) / point.solid_angle;
    return {direction, Vec3(0), sky_image_radiance(scene, sky, u) * (1 / pdf), pdf, true};
}

}  // namespace ludus::transport
