#include "shadows.h"

#include <cmath>

#include "embedded.h"
#include "ludus/viewport/navigation.h"
#include "sky.h"

namespace ludus::viewport {
namespace {

ViewProjection view_of(const DBounds& subject, const DVec3& direction, const DBounds& scene) {
    if (subject.empty()) return parallel_projection(direction, DVec3(0), 1, scene);
    return parallel_projection(direction, subject.centre(), 0.51 * length(subject.size()) + 1e-9, scene);
}

}  // namespace

DepthPass::DepthPass()
    : opaque_(gl::make_program({embedded::mesh_vert()}, {"void main() {}"})),
      cutout_(gl::make_program({embedded::mesh_vert()},
                               {embedded::common_glsl(), embedded::material_glsl(), embedded::cutout_frag()})) {}

void DepthPass::draw(const Instances& instances, float blend_cutoff) const {
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GREATER);
    glUseProgram(*opaque_);
    instances.draw(Coverage::Opaque, Coverage::Opaque);
    glUseProgram(*cutout_);
    glUniform1f(0, blend_cutoff);
    instances.draw(Coverage::Masked, Coverage::Blended);
}

ShadowMaps::ShadowMaps(int side, std::size_t layers, GLenum format) : side_(side), views_(layers) {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &name);
    texture_ = gl::Texture(name);
    glTextureStorage3D(name, 1, format, side, side, static_cast<GLsizei>(layers));
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    // The border is at the far plane, so what lies outside a map is lit.
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTextureParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(name, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glNamedFramebufferDrawBuffer(*framebuffer_, GL_NONE);
}

void ShadowMaps::update(std::span<const ViewProjection> views, Instances& instances, const DepthPass& depth) {
    if (std::exchange(shape_, instances.shape()) != instances.shape()) views_.assign(views_.size(), {});
    for (std::size_t layer = 0; layer < views.size(); ++layer) {
        if (std::exchange(views_[layer], views[layer]) == views[layer]) continue;
        glNamedFramebufferTextureLayer(*framebuffer_, GL_DEPTH_ATTACHMENT, *texture_, 0, static_cast<GLint>(layer));
        glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
        glViewport(0, 0, side_, side_);
        glDepthMask(GL_TRUE);
        glClear(GL_DEPTH_BUFFER_BIT);
        instances.cull(views[layer], Instances::Pass::Shadow);
        depth.draw(instances, 0.5F);
    }
}

std::array<Vec4, 4> ShadowMaps::lookup(std::size_t layer, const DVec3& eye) const {
    const ViewProjection& view = views_[layer];
    DMat4 rows = transpose(view.to_clip);
    for (int i = 0; i < 3; ++i) rows[i].w += dot(DVec3(rows[i]), eye - view.origin);
    const glm::dvec4 half(0, 0, 0, 0.5);
    return {rows[0] / 2.0 + half, rows[1] / 2.0 + half, rows[2], glm::dvec4(2 / (length(DVec3(rows[0])) * side_))};
}

std::vector<ViewProjection> sun_views(std::span<const Lamp> lamps, const Camera& camera, const DBounds& scene) {
    constexpr double kGrowth = 4;
    const double seen = view_height(camera, distance(camera.eye, camera.target));
    const double scene_radius = scene.empty() ? 0 : length(scene.size()) / 2;
    std::vector<ViewProjection> views;
    for (const Lamp& lamp : lamps.first(std::min(lamps.size(), kShadowedSuns))) {
        if (lamp.kind != LampKind::Sun) break;
        // Sizes are powers of two and centres lie on a grid, so that most moves of the camera change neither.
        double radius = std::exp2(std::ceil(std::log2(seen)));
        for (std::size_t cascade = 0; cascade < kCascades; ++cascade, radius *= kGrowth) {
            const DVec3 centre = round(camera.target / (radius / 4)) * (radius / 4);
            const bool whole = cascade + 1 == kCascades || radius >= scene_radius;
            views.push_back(whole ? view_of(scene, lamp.direction, scene)
                                  : parallel_projection(lamp.direction, centre, radius, scene));
        }
    }
    return views;
}

std::vector<ViewProjection> dome_views(const DBounds& core, const DBounds& scene) {
    std::vector<ViewProjection> views;
    views.reserve(kDomeDirections);
    for (std::size_t i = 0; i < kDomeDirections; ++i) views.push_back(view_of(core, -dome_direction(i), scene));
    return views;
}

}  // namespace ludus::viewport
