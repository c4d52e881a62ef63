#include "sms/sms_scene.h"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "ludus/bench/read_picture.h"
#include "ludus/core/parallel.h"
#include "shared/random.h"

namespace ludus::bench::research_suite::sms {
namespace {

constexpr DVec3 kX(1, 0, 0);
constexpr DVec3 kY(0, 1, 0);
constexpr DVec3 kZ(0, 0, 1);
constexpr PixelFormat kRgb{SampleType::F32, 3};

DVec3 turned(const DVec3& v, const DVec3& axis, double degrees) {
    const DVec3 along = axis * dot(axis, v);
    return along + (v - along) * std::cos(glm::radians(degrees)) + cross(axis, v) * std::sin(glm::radians(degrees));
}

Rectangle square(const DVec3& centre, const DVec3& u, const DVec3& v, double side) {
    return {centre - (u + v) * (side / 2), u * side, v * side};
}

/// As it lies in a clone of tizian/specular-manifold-sampling, beside one, or in a copy of the figure's folder.
Asset authors_texture(std::string_view what, const Path& file, std::vector<std::string> sha256) {
    const Path inside = "results/Figure_17_Roughness/textures" / file;
    return {fmt::format("the {} of tizian/specular-manifold-sampling at 1f0e4034", what),
            {"specular-manifold-sampling" / inside, inside, "sms/textures" / file, "textures" / file},
            std::move(sha256)};
}

template <class Color>
Image paint(std::uint32_t side, const Color& color_at) {
    Image image({side, side, kRgb});
    parallel_for(side, [&](std::size_t y) {
        for (std::size_t x = 0; x < side; ++x) image.samples<Vec3>()[y * side + x] = color_at(Vec2(x, y));
    });
    return image;
}

/// A sum of waves, as in Heitz, "Generating Procedural Beckmann Surfaces". A texel has the statistics of the authors',
/// so a smaller map has fewer bumps.
Image generate_normal_map(std::uint32_t side) {
    constexpr std::uint32_t kWaves = 64;
    constexpr float kSlopeDeviation = 0.105F;
    constexpr float kRadiansPerTexel = 0.052F;
    std::vector<Vec3> waves;  // Of the normal deviates of a wave vector, and a phase.
    for (std::uint32_t i = 0; i < kWaves; ++i) {
        const Vec4 u = Random({.index = i}).uniforms();
        waves.emplace_back(normal_pair(u.x, u.y), u.z);
    }
    return paint(side, [&](const Vec2& texel) {
        const Vec3 at(texel * (kRadiansPerTexel * 0.5F * transport::kInvPi), 1);
        Vec2 slope(0);
        for (const Vec3& wave : waves) slope += Vec2(wave) * transport::unit_circle(dot(wave, at)).x;
        return 0.5F * normalize(Vec3(slope * (-kSlopeDeviation * std::sqrt(2.0F / kWaves)), 1)) + 0.5F;
    });
}

Image generate_tiles() {
    constexpr float kTile = 32;
    return paint(256, [](const Vec2& texel) {
        const Vec2 within = mod(texel, Vec2(kTile));
        return std::min(within.x, within.y) < 1 ? Vec3(0.3F) : Vec3(0.55F, 0.55F, 0.52F);
    });
}

Image normal_map_for(Run& run) {
    const Asset asset = authors_texture("normal map", "normalmap_gaussian.exr",
                                        {"f1e002586496f60c29f684fb50e2c0d13b66815aa5d6bcdb6c937dab526da2c0"});
    if (const std::optional<Path> path = run.asset(asset)) return read_picture(*path);
    run.limitation("The authors' normal map was not under --assets. A generated one gives other caustics.");
    Image map = generate_normal_map(run.quick() ? 64 : 512);
    run.input("the generated normal map", map.view().pixels);
    return map;
}

Image floor_texture_for(Run& run) {
    if (const std::optional<Path> path = run.asset(authors_texture("floor texture", "[2K]Tiles71/Tiles71_col.jpg", {})))
        return read_picture(*path);
    run.limitation("The authors' floor texture was not under --assets. The floor has generated tiles.");
    Image tiles = generate_tiles();
    run.input("the generated floor texture", tiles.view().pixels);
    return tiles;
}

/// Bilinear at level zero, with the first and last texels on the edges, as in the authors' renderer.
DVec3 look_up(const Image& texture, const DVec2& uv) {
    const glm::uvec2 last(texture.shape.width - 1, texture.shape.height - 1);
    const DVec2 at = fract(uv) * DVec2(last);
    const auto texel = [&](unsigned right, unsigned down) {
        const glm::uvec2 index = min(glm::uvec2(at) + glm::uvec2(right, down), last);
        return DVec3(texture.view().samples<Vec3>()[std::size_t{index.y} * texture.shape.width + index.x]);
    };
    const DVec2 weight = fract(at);
    return mix(mix(texel(0, 0), texel(1, 0), weight.x), mix(texel(0, 1), texel(1, 1), weight.x), weight.y);
}

}  // namespace

std::optional<DVec2> Rectangle::hit(const DVec3& origin, const DVec3& direction) const {
    const DVec3 solved = inverse(DMat3(u, v, -direction)) * (origin - corner);
    if (solved.z > 0 && solved.x >= 0 && solved.x <= 1 && solved.y >= 0 && solved.y <= 1) return DVec2(solved);
    return std::nullopt;
}

std::vector<FloorPoint> Scene::floor_points(std::uint32_t extent) const {
    constexpr DVec3 kEye(-3, 40, 40);
    constexpr double kRepeat = 20;  // The floor is 800 wide, and holds its texture 40 times.
    const DVec3 forward = normalize(DVec3(-3, 0, 0) - kEye);
    const DVec3 down = cross(forward, kX);
    std::vector<FloorPoint> points;
    for (std::uint32_t pixel = 0; pixel < extent * extent; ++pixel) {
        const DVec2 centre = DVec2(glm::uvec2(pixel % extent, pixel / extent)) + 0.5;
        const DVec2 film = (centre * (2.0 / extent) - 1.0) * std::tan(glm::radians(12.5));
        const DVec3 direction = forward + kX * film.x + down * film.y;
        const DVec3 position = (kEye - direction * (kEye.y / direction.y)) * DVec3(1, 0, 1);
        const bool seen = !reflector.hit(kEye, direction);
        points.push_back({position, look_up(floor_texture, DVec2(position.x, -position.z) / kRepeat), seen,
                          seen && dot(position - reflector.corner, reflector.normal()) > 0});
    }
    return points;
}

Scene load_scene(Run& run) {
    const auto aimed = [](const DVec3& v) { return turned(turned(v, kX, 60), kY, -40); };
    return {.reflector = square(8.0 * kY, turned(kX, kY, -30), kY, 16),
            .light = square(aimed(50.0 * kY), aimed(kX), aimed(kZ), 0.2),
            .normal_map = normal_map_for(run),
            .floor_texture = floor_texture_for(run)};
}

}  // namespace ludus::bench::research_suite::sms
