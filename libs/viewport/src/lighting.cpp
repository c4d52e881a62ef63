#include "lighting.h"

#include "ludus/scene/luminaire.h"
#include "ludus/viewport/navigation.h"

namespace ludus::viewport {
namespace {

using Words = std::array<Vec4, 4>;

struct LightingBlock {
    glm::ivec4 counts;  ///< Lamps, shadowed suns and directions of the dome.
    Vec4 to_viewer;     ///< Zero for a perspective camera.
    Vec4 fill;
    std::array<Vec4, 9> harmonics;
    std::array<Words, kShadowedSuns * kCascades> sun_maps;
    std::array<Words, kDomeDirections / 2> dome_maps;
    std::array<Vec4, kDomeDirections> dome;
    std::array<Words, kMostLights> lamps;
    Vec4 fan;
    std::array<std::array<Vec4, 2>, kTiles> beams;
};

void set_beams(LightingBlock& block) {
    const BeamProfile profile = beam_profile();
    block.fan = {profile.fan[0], profile.fan[1]};
    for (std::size_t i = 0; i < block.beams.size(); ++i) {
        const Beam& beam = profile.beams[i];
        const Vec2 deviations(beam.width.x, std::hypot(beam.width.y, beam.width.z));
        block.beams[i] = {Vec4(beam.steering, deviations), Vec4(beam.tint * beam.strength, 0)};
    }
}

}  // namespace

void Lighting::update(const SceneSource& source, ImagePool& images, const DBounds& bounds) {
    sky_.update(source, images);
    lamps_ = gather_lamps(source, sky_.light().suns);
    fill_ = bounced_radiance(lamps_, sky_.light().harmonics[0], bounds);
}

void Lighting::prepare(const ViewSettings& settings, Instances& instances, const DepthPass& depth) {
    const Camera& camera = settings.camera;
    const SkyLight& sky = sky_.light();
    const bool needs_dome = settings.fill_light || Vec3(sky.harmonics[0]) != Vec3(0);
    const std::vector<ViewProjection> suns = sun_views(lamps_, camera, instances.bounds());
    const std::vector<ViewProjection> dome =
        needs_dome ? dome_views(instances.core(), instances.bounds()) : std::vector<ViewProjection>();
    sun_shadows_.update(suns, instances, depth);
    if (!settings.keeps_sky_shadows) dome_shadows_.update(dome, instances, depth);

    LightingBlock block{
        .counts = {lamps_.size(), suns.size() / kCascades, dome.size(), 0},
        .to_viewer = {camera.projection == Projection::Orthographic ? -view_axes(camera).ahead : DVec3(0), 0},
        .fill = {settings.fill_light ? fill_ : Vec3(0), 0},
        .harmonics = sky.harmonics};
    for (std::size_t i = 0; i < suns.size(); ++i) block.sun_maps[i] = sun_shadows_.lookup(i, camera.eye);
    for (std::size_t i = 0; i < dome.size(); ++i) {
        if (i < block.dome_maps.size()) block.dome_maps[i] = dome_shadows_.lookup(i, camera.eye);
        block.dome[i] = {dome_direction(i), sky.dome[i]};
    }
    for (std::size_t i = 0; i < lamps_.size(); ++i) {
        const Lamp& lamp = lamps_[i];
        block.lamps[i] = {Vec4(lamp.position - camera.eye, std::to_underlying(lamp.kind)),
                          Vec4(lamp.direction, lamp.area), Vec4(lamp.intensity, lamp.range), lamp.shape};
    }
    set_beams(block);
    gl::fill(block_, bytes_of(std::span(&block, 1)));
    glBindBufferBase(GL_UNIFORM_BUFFER, gl::kLightingBlock, *block_);
    glBindTextureUnit(gl::kSunShadowUnit, sun_shadows_.texture());
    glBindTextureUnit(gl::kDomeShadowUnit, dome_shadows_.texture());
    sky_.bind();
}

}  // namespace ludus::viewport
