#include "sky.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "embedded.h"
#include "ludus/core/color.h"
#include "ludus/scene/unlit.h"

namespace ludus::viewport {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr std::uint32_t kWidestSky = 4096;
/// Of the map that lighting is computed from.
constexpr glm::uvec2 kCoarse{256, 128};
constexpr int kRoughnessLevels = 6;

struct Cell {
    Vec3 direction;
    float solid_angle;
};

Cell cell_at(std::size_t index) {
    const std::size_t row = index / kCoarse.x;
    const Vec2 angles = (Vec2(index % kCoarse.x, row) + 0.5F) * (kPi / kCoarse.y);
    const float sine = std::sin(angles.y);
    return {{sine * std::cos(angles.x), std::cos(angles.y), sine * std::sin(angles.x)},
            sine * 2 * kPi * kPi / (kCoarse.x * kCoarse.y)};
}

/// Moves what stands far above the mean, around the brightest texel, into a sun.
std::vector<Lamp> take_sun(std::span<Vec4> texels) {
    constexpr float kPeakOverMean = 20;
    constexpr float kConeCosine = 0.985F;  // 10 degrees.
    const auto brightness = [](const Vec4& texel) { return luminance(texel); };
    float ceiling = 0;
    for (std::size_t i = 0; i < texels.size(); ++i) ceiling += brightness(texels[i]) * cell_at(i).solid_angle;
    ceiling *= kPeakOverMean / (4 * kPi);
    const auto peak = std::ranges::max_element(texels, {}, brightness);
    if (brightness(*peak) <= 2 * ceiling) return {};

    const Vec3 axis = cell_at(static_cast<std::size_t>(peak - texels.begin())).direction;
    Lamp sun{.kind = LampKind::Sun};
    for (std::size_t i = 0; i < texels.size(); ++i) {
        if (brightness(texels[i]) <= ceiling || dot(cell_at(i).direction, axis) < kConeCosine) continue;
        const Vec4 excess = texels[i] * (1 - ceiling / brightness(texels[i]));
        texels[i] -= excess;
        sun.intensity += Vec3(excess) * cell_at(i).solid_angle;
        sun.direction -= cell_at(i).direction * (brightness(excess) * cell_at(i).solid_angle / ceiling);
    }
    sun.direction = normalize(sun.direction);
    return {sun};
}

/// Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
SkyLight analyse(std::span<Vec4> texels) {
    // The square of each harmonic's constant, times its band's share of the clamped cosine over π.
    constexpr std::array kWeights{1.0F, 2.0F, 2.0F, 2.0F, 3.75F, 3.75F, 0.3125F, 3.75F, 0.9375F};
    SkyLight light{.suns = take_sun(texels)};
    std::array<Vec3, kDomeDirections> dome{};
    for (std::size_t i = 0; i < dome.size(); ++i) dome[i] = dome_direction(i);
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const auto [d, solid_angle] = cell_at(i);
        const Vec4 power = texels[i] * (solid_angle / (4 * kPi));
        const std::array basis{
            1.0F, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y};
        for (std::size_t k = 0; k < basis.size(); ++k) light.harmonics[k] += power * (basis[k] * kWeights[k]);
        const auto* nearest = std::ranges::max_element(dome, {}, [&](const Vec3& axis) { return dot(axis, d); });
        light.dome[static_cast<std::size_t>(nearest - dome.begin())] += luminance(power);
    }
    return light;
}

gl::Texture make_sky_map(glm::uvec2 size, int levels) {
    gl::Texture map = gl::make_texture(GL_RGBA32F, size, levels);
    glTextureParameteri(*map, GL_TEXTURE_WRAP_S, GL_REPEAT);
    return map;
}

}  // namespace

Vec3 dome_direction(std::size_t index) {
    if (index >= kDomeDirections / 2) return -dome_direction(index - kDomeDirections / 2);
    // A Fibonacci spiral.
    const float y = 1 - (2 * static_cast<float>(index) + 1) / kDomeDirections;
    const float angle = 2 * kPi * std::numbers::phi_v<float> * static_cast<float>(index);
    return {std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle)};
}

Sky::Sky()
    : compose_(gl::make_screen_program({embedded::common_glsl(), embedded::sky_compose_frag()})),
      filter_(gl::make_screen_program({embedded::common_glsl(), embedded::sky_filter_frag()})) {}

void Sky::update(const SceneSource& source, ImagePool& images) {
    const SceneTables& tables = source.tables;
    const bool neutral = is_unlit(tables);
    std::vector<Layer> layers;
    std::vector<Digest> state{{neutral ? 1U : 0U, 1}};
    for (const Light& light : tables.lights) {
        if (light.kind != LightKind::Environment || light.intensity == Vec3(0)) continue;
        Layer& layer = layers.emplace_back(light);
        state.push_back(hash_block(bytes_of(std::span(&light, 1))));
        if (light.image == kNone) continue;
        const Wrap around = light.mapping == SkyMapping::LatLong ? Wrap::Repeat : Wrap::Clamp;
        layer.image = images.use(
            source, {.encoding = light.encoding, .wrap_u = around, .wrap_v = Wrap::Clamp, .image = light.image});
        layer.width = tables.image_levels[tables.images[light.image].first_level].width;
        if (light.mapping == SkyMapping::EqualArea) layer.width *= 2;
        state.push_back(source.pixels(light.image).key.bundle);
    }
    const Digest digest = hash_block(bytes_of(state));
    if (std::exchange(state_, digest) != digest) compose(layers, neutral);
}

void Sky::compose(std::span<const Layer> layers, bool neutral) {
    std::uint32_t width = kCoarse.x;
    for (const Layer& layer : layers) width = std::clamp(std::bit_ceil(layer.width), width, kWidestSky);
    const int coarse_level = std::countr_zero(width / kCoarse.x);
    sharp_ = make_sky_map({width, width / 2}, coarse_level + 1);
    glClearTexImage(*sharp_, 0, GL_RGBA, GL_FLOAT, nullptr);

    glUseProgram(*compose_);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    // The shader's mappings are those of SkyMapping, and then these.
    constexpr int kUniform = 2;
    constexpr int kNeutral = 3;
    if (neutral) {
        glUniform2i(0, kNeutral, 0);
        gl::draw_screen(sharp_);
    }
    for (const auto& [light, image, image_width] : layers) {
        glUniform2i(0, light.image == kNone ? kUniform : std::to_underlying(light.mapping),
                    std::to_underlying(image.remaining));
        const float level = std::log2(std::max(1.0F, static_cast<float>(image_width) / static_cast<float>(width)));
        glUniform4f(1, light.intensity.r, light.intensity.g, light.intensity.b, level);
        glUniformMatrix3fv(2, 1, GL_FALSE, &light.sky_to_world[0].x);
        glBindTextureUnit(0, image.texture);
        glBindSampler(0, image.sampler);
        gl::draw_screen(sharp_);
    }
    glBindSampler(0, 0);
    glDisable(GL_BLEND);
    glGenerateTextureMipmap(*sharp_);

    std::vector<Vec4> texels(std::size_t{kCoarse.x} * kCoarse.y);
    glGetTextureImage(*sharp_, coarse_level, GL_RGBA, GL_FLOAT, static_cast<GLsizei>(bytes_of(texels).size()),
                      texels.data());
    light_ = analyse(texels);
    filter(texels);
}

void Sky::filter(std::span<const Vec4> texels) {
    const gl::Texture coarse = make_sky_map(kCoarse, gl::full_mip_count(kCoarse));
    glTextureSubImage2D(*coarse, 0, 0, 0, kCoarse.x, kCoarse.y, GL_RGBA, GL_FLOAT, texels.data());
    glGenerateTextureMipmap(*coarse);
    filtered_ = make_sky_map(kCoarse, kRoughnessLevels);
    glUseProgram(*filter_);
    glBindTextureUnit(0, *coarse);
    for (int level = 0; level < kRoughnessLevels; ++level) {
        glUniform1f(0, static_cast<float>(level) / (kRoughnessLevels - 1));
        gl::draw_screen(filtered_, level);
    }
}

void Sky::bind() const {
    glBindTextureUnit(gl::kSkyUnit, *sharp_);
    glBindTextureUnit(gl::kFilteredSkyUnit, *filtered_);
}

}  // namespace ludus::viewport
