#include "ludus/viewport/viewport.h"

#include <glm/ext/matrix_float4x4.hpp>

#include "embedded.h"
#include "film.h"
#include "lighting.h"
#include "ludus/viewport/navigation.h"

namespace ludus {
namespace {

using namespace viewport;

constexpr std::uint32_t kWidestPicture = 16384;

/// Roberts' R2 sequence, from the pixel's centre.
Vec2 jitter(std::uint32_t sample) {
    return fract(Vec2(0.754878F, 0.569840F) * static_cast<float>(sample) + 0.5F) - 0.5F;
}

void check_settings(const ViewSettings& settings) {
    const glm::uvec2 size = settings.size;
    if (std::min(size.x, size.y) == 0 || std::max(size.x, size.y) > kWidestPicture) {
        fail(code::kInvalidArgument, {}, "A side of the viewport must have from 1 to 16384 pixels.");
    }
    if (view_axes(settings.camera).right == DVec3(0)) {
        fail(code::kInvalidArgument, {}, "The camera's target is at its eye, or lies along its up direction.");
    }
}

}  // namespace

struct Viewport::State {
    MeshPool meshes;
    ImagePool images;
    Materials materials;
    Instances instances{meshes, materials};
    Lighting lighting;
    DepthPass depth;
    Film film;
    gl::Program background = gl::make_screen_program({embedded::common_glsl(), embedded::background_frag()});
    gl::Program shading = gl::make_program(
        {embedded::mesh_vert()},
        {embedded::common_glsl(), embedded::material_glsl(), embedded::lighting_glsl(), embedded::shade_frag()});
    gl::Buffer selection = gl::make_buffer();
    std::size_t placement_count = 0;
    ViewProjection view;

    void draw_background(std::uint32_t sample) const {
        const glm::mat4 from_clip = inverse(view.to_clip);
        glUseProgram(*background);
        glUniformMatrix4fv(0, 1, GL_FALSE, &from_clip[0].x);
        gl::draw_screen(film.target(sample));
    }

    FrameStats draw_surfaces(std::uint32_t sample) {
        // A blended surface hides what is behind it where it is all but opaque, which spares foliage from sorting.
        constexpr float kSolid = 0.98F;
        instances.cull(view, Instances::Pass::Camera);
        film.begin_depth();
        depth.draw(instances, kSolid);

        film.begin_shading(sample);
        glUseProgram(*shading);
        glDepthMask(GL_FALSE);
        glDepthFunc(GL_EQUAL);
        const FrameStats solid = instances.draw(Coverage::Opaque, Coverage::Masked);
        glDepthFunc(GL_GEQUAL);
        glEnablei(GL_BLEND, 0);
        glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
        const FrameStats blended = instances.draw(Coverage::Blended, Coverage::Glass);
        glDisable(GL_BLEND);
        return {solid.draw_calls + blended.draw_calls, solid.instances + blended.instances,
                solid.triangles + blended.triangles};
    }
};

SceneSource source_of(const Bundle& bundle) {
    return {bundle.tables(),
            [bundle](Index mesh) { return Keyed<MeshView>{{bundle.digest(), mesh}, bundle.mesh(mesh)}; },
            [bundle](Index image) {
                const SceneTables& tables = bundle.tables();
                return Keyed<ByteSpan>{{bundle.digest(), image},
                                       bundle.pixels(tables.image_levels[tables.images[image].first_level])};
            }};
}

Result<Viewport> Viewport::create() {
    return guarded([] {
        if (epoxy_gl_version() < 45) fail(code::kDeviceUnavailable, {}, "The viewport needs OpenGL 4.5.");
        Viewport viewport(std::make_unique<State>());
        unwrap(viewport.set_scene({}));
        return viewport;
    });
}

Viewport::Viewport(std::unique_ptr<State> state) : state_(std::move(state)) {}
Viewport::Viewport(Viewport&& other) noexcept = default;
Viewport& Viewport::operator=(Viewport&& other) noexcept = default;
Viewport::~Viewport() = default;

std::string Viewport::device() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

std::uint64_t Viewport::uploaded_bytes() const {
    return state_->meshes.uploaded_bytes() + state_->images.uploaded_bytes();
}

Result<> Viewport::set_scene(const SceneSource& source) {
    return guarded([&] {
        State& state = *state_;
        state.materials.update(source, state.images);
        state.instances.update(source.tables, state.meshes.update(source));
        state.lighting.update(source, state.images, state.instances.core());
        state.images.sweep();
        state.placement_count = source.tables.placements.size();
        select({});
        gl::check();
    });
}

void Viewport::select(std::span<const Index> placements) {
    std::vector<bool> chosen(state_->placement_count);
    for (const Index placement : placements) {
        if (placement < chosen.size()) chosen[placement] = true;
    }
    std::vector<std::uint32_t> flags{0};
    for (const Instance& instance : state_->instances.all()) flags.push_back(chosen[instance.placement] ? 1 : 0);
    flags.resize(placements.empty() ? 1 : flags.size());
    gl::fill(state_->selection, bytes_of(flags));
}

Result<FrameStats> Viewport::draw(const ViewSettings& settings) {
    return guarded([&] {
        check_settings(settings);
        State& state = *state_;
        state.film.resize(settings.size);
        state.view =
            camera_projection(settings.camera, settings.size, jitter(settings.sample), state.instances.bounds());
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        glClearDepth(0);
        glEnable(GL_DEPTH_TEST);
        state.lighting.prepare(settings, state.instances, state.depth);
        state.draw_background(settings.sample);
        const FrameStats stats = state.draw_surfaces(settings.sample);
        glDisable(GL_DEPTH_TEST);
        state.film.accumulate(settings.sample);
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
        gl::check();
        return stats;
    });
}

void Viewport::replace_radiance(std::span<const Vec3> pixels) { state_->film.write_radiance(pixels); }
unsigned Viewport::present(float exposure) { return state_->film.present(exposure, state_->selection); }

std::optional<Pick> Viewport::pick(glm::uvec2 pixel) const {
    const Film& film = state_->film;
    if (pixel.x >= film.size().x || pixel.y >= film.size().y) return std::nullopt;
    const std::uint32_t id = film.instance_at(pixel);
    if (id == 0 || id > state_->instances.all().size()) return std::nullopt;
    const Instance& instance = state_->instances.all()[id - 1];
    Pick pick{instance.placement, instance.part};
    if (const float depth = film.depth_at(pixel); depth > 0) {
        const Vec2 clip = (Vec2(pixel) + 0.5F) / Vec2(film.size()) * 2.0F - 1.0F;
        const glm::dvec4 point = inverse(state_->view.to_clip) * glm::dvec4(clip.x, -clip.y, depth, 1);
        pick.position = state_->view.origin + DVec3(point) / point.w;
    }
    return pick;
}

std::vector<Vec3> Viewport::read_radiance() const { return state_->film.read_radiance(); }
Bytes Viewport::read_display() const { return state_->film.read_display(); }
void Viewport::finish() { glFinish(); }

}  // namespace ludus
