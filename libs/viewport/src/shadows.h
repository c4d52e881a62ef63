#pragma once

#include "instances.h"
#include "lights.h"

namespace ludus::viewport {

inline constexpr std::size_t kShadowedSuns = 2;
inline constexpr std::size_t kCascades = 3;

/// Draws depth alone: for shadows, and ahead of shading so that each pixel is shaded once.
class DepthPass {
public:
    DepthPass();
    /// A blended surface counts where its opacity reaches `blend_cutoff`.
    void draw(const Instances& instances, float blend_cutoff) const;

private:
    gl::Program opaque_;
    gl::Program cutout_;
};

/// An array of depth maps, each of which is drawn again only when its view or the scene's shape has changed.
class ShadowMaps {
public:
    ShadowMaps(int side, std::size_t layers, GLenum format);

    void update(std::span<const ViewProjection> views, Instances& instances, const DepthPass& depth);
    /// The rows that take an offset from `eye` to a layer's texture coordinates and depth, and then the size of a
    /// texel in the world.
    [[nodiscard]] std::array<Vec4, 4> lookup(std::size_t layer, const DVec3& eye) const;
    [[nodiscard]] GLuint texture() const { return *texture_; }

private:
    int side_;
    gl::Texture texture_;
    gl::Framebuffer framebuffer_ = gl::make_framebuffer();
    std::vector<ViewProjection> views_;
    Digest shape_;
};

/// kCascades views for each of the first suns, from the finest to one of the whole scene. They lie around the camera's
/// target, so that an orbit draws none of them again.
[[nodiscard]] std::vector<ViewProjection> sun_views(std::span<const Lamp> lamps, const Camera& camera,
                                                    const DBounds& scene);
/// A view of the scene's `core` from each direction of the dome.
[[nodiscard]] std::vector<ViewProjection> dome_views(const DBounds& core, const DBounds& scene);

}  // namespace ludus::viewport
