#pragma once

#include <vector>

#include "gl.h"

namespace ludus::viewport {

/// What a picture is drawn into. Pixels count from the top left corner.
class Film {
public:
    Film();

    void resize(glm::uvec2 size);
    [[nodiscard]] glm::uvec2 size() const { return size_; }
    /// Takes a sample's radiance before the surfaces are drawn over it. The first is the picture, which spares a copy.
    [[nodiscard]] const gl::Texture& target(std::uint32_t sample) const { return sample == 0 ? mean_ : sample_; }

    /// Clears depth, and directs drawing to depth alone.
    void begin_depth() const;
    /// Directs drawing to the sample's radiance and, for the first sample, to the instance of each pixel.
    void begin_shading(std::uint32_t sample) const;
    /// Averages the sample into the picture.
    void accumulate(std::uint32_t sample) const;
    void write_radiance(std::span<const Vec3> pixels) const;
    /// `selection` has a word for each instance, after one for none.
    [[nodiscard]] GLuint present(float exposure, const gl::Buffer& selection) const;

    /// One more than the index of the instance, or 0.
    [[nodiscard]] std::uint32_t instance_at(glm::uvec2 pixel) const;
    [[nodiscard]] float depth_at(glm::uvec2 pixel) const;
    [[nodiscard]] std::vector<Vec3> read_radiance() const;
    [[nodiscard]] Bytes read_display() const;

private:
    gl::Program copy_;
    gl::Program present_;
    glm::uvec2 size_{0};
    gl::Texture sample_;
    gl::Texture instances_;
    gl::Texture depth_;
    gl::Texture mean_;
    gl::Texture display_;
    gl::Framebuffer framebuffer_ = gl::make_framebuffer();
};

}  // namespace ludus::viewport
