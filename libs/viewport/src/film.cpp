#include "film.h"

#include <algorithm>
#include <array>

#include "embedded.h"

namespace ludus::viewport {
namespace {

template <class T>
T read_pixel(const gl::Texture& texture, glm::uvec2 size, glm::uvec2 pixel, GLenum format, GLenum type) {
    T value{};
    glGetTextureSubImage(*texture, 0, static_cast<GLint>(pixel.x), static_cast<GLint>(size.y - 1 - pixel.y), 0, 1, 1, 1,
                         format, type, sizeof value, &value);
    return value;
}

/// Reads RGB, with the top row first.
void read_rows(const gl::Texture& texture, GLenum type, std::size_t rows, std::span<std::byte> out) {
    if (out.empty()) return;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTextureImage(*texture, 0, GL_RGB, type, static_cast<GLsizei>(out.size()), out.data());
    const std::size_t stride = out.size() / rows;
    for (std::size_t y = 0; y < rows / 2; ++y) {
        std::ranges::swap_ranges(out.subspan(y * stride, stride), out.subspan((rows - 1 - y) * stride, stride));
    }
}

}  // namespace

Film::Film()
    : copy_(gl::make_screen_program({embedded::copy_frag()})),
      present_(gl::make_screen_program({embedded::present_frag()})) {}

void Film::resize(glm::uvec2 size) {
    if (std::exchange(size_, size) == size) return;
    // Radiance in nits passes the range of half floats.
    sample_ = gl::make_texture(GL_RGBA32F, size);
    mean_ = gl::make_texture(GL_RGBA32F, size);
    instances_ = gl::make_texture(GL_R32UI, size);
    depth_ = gl::make_texture(GL_DEPTH_COMPONENT32F, size);
    display_ = gl::make_texture(GL_RGBA8, size);
    glTextureParameteri(*instances_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(*instances_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glNamedFramebufferTexture(*framebuffer_, GL_COLOR_ATTACHMENT0, *sample_, 0);
    glNamedFramebufferTexture(*framebuffer_, GL_COLOR_ATTACHMENT1, *instances_, 0);
    glNamedFramebufferTexture(*framebuffer_, GL_COLOR_ATTACHMENT2, *mean_, 0);
    glNamedFramebufferTexture(*framebuffer_, GL_DEPTH_ATTACHMENT, *depth_, 0);
}

void Film::begin_depth() const {
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
    glViewport(0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y));
    glDrawBuffer(GL_NONE);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void Film::begin_shading(std::uint32_t sample) const {
    constexpr std::array<GLenum, 2> kFirstTargets{GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT1};
    if (sample > 0) {
        glNamedFramebufferDrawBuffer(*framebuffer_, GL_COLOR_ATTACHMENT0);
        return;
    }
    glClearTexImage(*instances_, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    glNamedFramebufferDrawBuffers(*framebuffer_, 2, kFirstTargets.data());
}

void Film::accumulate(std::uint32_t sample) const {
    if (sample == 0) return;
    glUseProgram(*copy_);
    glBindTextureUnit(0, *sample_);
    glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, 1 / static_cast<float>(sample + 1));
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    gl::draw_screen(mean_);
    glDisable(GL_BLEND);
}

void Film::write_radiance(std::span<const Vec3> pixels) const {
    if (pixels.empty() || pixels.size() != std::size_t{size_.x} * size_.y) return;
    std::vector<Vec3> upturned;
    upturned.reserve(pixels.size());
    for (std::size_t y = size_.y; y-- > 0;) {
        const std::span<const Vec3> row = pixels.subspan(y * size_.x, size_.x);
        upturned.insert(upturned.end(), row.begin(), row.end());
    }
    glTextureSubImage2D(*mean_, 0, 0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y), GL_RGB, GL_FLOAT,
                        upturned.data());
}

GLuint Film::present(float exposure, const gl::Buffer& selection) const {
    if (*display_ == 0) return 0;
    glUseProgram(*present_);
    glUniform1f(0, exposure);
    glBindTextureUnit(0, *mean_);
    glBindTextureUnit(1, *instances_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, gl::kSelectionStorage, *selection);
    gl::draw_screen(display_);
    return *display_;
}

std::uint32_t Film::instance_at(glm::uvec2 pixel) const {
    return read_pixel<std::uint32_t>(instances_, size_, pixel, GL_RED_INTEGER, GL_UNSIGNED_INT);
}

float Film::depth_at(glm::uvec2 pixel) const {
    return read_pixel<float>(depth_, size_, pixel, GL_DEPTH_COMPONENT, GL_FLOAT);
}

std::vector<Vec3> Film::read_radiance() const {
    std::vector<Vec3> pixels(std::size_t{size_.x} * size_.y);
    read_rows(mean_, GL_FLOAT, size_.y, std::as_writable_bytes(std::span(pixels)));
    return pixels;
}

Bytes Film::read_display() const {
    Bytes pixels(std::size_t{size_.x} * size_.y * 3);
    read_rows(display_, GL_UNSIGNED_BYTE, size_.y, pixels);
    return pixels;
}

}  // namespace ludus::viewport
