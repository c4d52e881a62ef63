#pragma once

#include "shadows.h"
#include "sky.h"

namespace ludus::viewport {

/// All that shaders/lighting.glsl reads: lamps, the sky and the shadows of both.
class Lighting {
public:
    void update(const SceneSource& source, ImagePool& images, const DBounds& bounds);
    /// Draws the shadows that are out of date, and binds everything for a picture.
    void prepare(const ViewSettings& settings, Instances& instances, const DepthPass& depth);

private:
    Sky sky_;
    std::vector<Lamp> lamps_;
    Vec3 fill_{0};
    ShadowMaps sun_shadows_{2048, kShadowedSuns * kCascades, GL_DEPTH_COMPONENT32F};
    ShadowMaps dome_shadows_{512, kDomeDirections, GL_DEPTH_COMPONENT16};
    gl::Buffer block_ = gl::make_buffer();
};

}  // namespace ludus::viewport
