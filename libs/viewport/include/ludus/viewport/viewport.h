#pragma once

// The raster view. It needs a current OpenGL 4.5 context, the same one for as long as it lives.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ludus/viewport/scene_source.h"

namespace ludus {

struct ViewSettings {
    Camera camera;
    glm::uvec2 size{1280, 720};
    /// Adds an even light that stands for light that has bounced. Without it the picture has direct light only.
    bool fill_light = true;
    /// 0 starts a picture. Each further one, for the same settings, is shifted within the pixel and averaged in.
    std::uint32_t sample = 0;
    /// Leaves the sky's shadows as they were last drawn. They are most of the cost of a picture after an edit.
    bool keeps_sky_shadows = false;
};

struct FrameStats {
    std::uint32_t draw_calls = 0;  ///< This and the rest are of the shading pass.
    std::uint32_t instances = 0;
    std::uint64_t triangles = 0;
};

/// What a pixel shows.
struct Pick {
    Index placement = kNone;
    Index part = kNone;
    std::optional<DVec3> position;  ///< Of the nearest opaque surface.
};

class Viewport {
public:
    [[nodiscard]] static Result<Viewport> create();

    Viewport(Viewport&& other) noexcept;
    Viewport& operator=(Viewport&& other) noexcept;
    ~Viewport();

    /// The name of the GPU.
    [[nodiscard]] static std::string device();
    /// Of meshes and images, since it was created.
    [[nodiscard]] std::uint64_t uploaded_bytes() const;

    /// Uploads what is new in `source`, and keeps no reference to it. It clears the selection.
    [[nodiscard]] Result<> set_scene(const SceneSource& source);
    /// present() outlines these placements.
    void select(std::span<const Index> placements);

    /// Draws linear radiance.
    [[nodiscard]] Result<FrameStats> draw(const ViewSettings& settings);
    /// Puts other radiance, such as a path tracer's, in the place of what draw() drew, if it is of that size.
    void replace_radiance(std::span<const Vec3> pixels);
    /// Makes what draw() drew into an 8-bit sRGB texture whose first row is the bottom one, and returns its name.
    unsigned present(float exposure);

    /// Pixels count from the top left corner, here and below.
    [[nodiscard]] std::optional<Pick> pick(glm::uvec2 pixel) const;
    /// In nits.
    [[nodiscard]] std::vector<Vec3> read_radiance() const;
    /// The RGB bytes of the last present().
    [[nodiscard]] Bytes read_display() const;
    /// Waits until the GPU has done all that it was asked to.
    static void finish();

private:
    struct State;
    explicit Viewport(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace ludus
