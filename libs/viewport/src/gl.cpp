#include "gl.h"

#include <array>
#include <bit>
#include <string>

#include <fmt/format.h>

#include "embedded.h"
#include "ludus/core/result.h"

namespace ludus::gl {
namespace {

void attach_stage(GLuint program, GLenum stage, std::initializer_list<std::string_view> sources) {
    std::string text = "#version 450 core\n";
    for (const std::string_view source : sources) text += source;
    const GLuint shader = glCreateShader(stage);
    const char* pointer = text.c_str();
    glShaderSource(shader, 1, &pointer, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled != 0) return;
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    fail(code::kDeviceUnavailable, {}, fmt::format("The OpenGL driver refused a shader: {}", log.data()));
}

}  // namespace

void release(Kind kind, GLuint name) {
    switch (kind) {
        case Kind::Buffer: glDeleteBuffers(1, &name); break;
        case Kind::Texture: glDeleteTextures(1, &name); break;
        case Kind::Sampler: glDeleteSamplers(1, &name); break;
        case Kind::Framebuffer: glDeleteFramebuffers(1, &name); break;
        case Kind::VertexArray: glDeleteVertexArrays(1, &name); break;
        case Kind::Program: glDeleteProgram(name); break;
    }
}

Buffer make_buffer() {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    return Buffer(name);
}

void fill(const Buffer& buffer, ByteSpan bytes) {
    glNamedBufferData(*buffer, std::ssize(bytes), bytes.data(), GL_DYNAMIC_DRAW);
}

VertexArray make_vertex_array() {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    return VertexArray(name);
}

Framebuffer make_framebuffer() {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    return Framebuffer(name);
}

Texture make_texture(GLenum format, glm::uvec2 size, int levels) {
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, levels, format, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y));
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return Texture(name);
}

int full_mip_count(glm::uvec2 size) { return std::bit_width(std::max(size.x, size.y)); }

Program make_program(std::initializer_list<std::string_view> vertex, std::initializer_list<std::string_view> fragment) {
    Program program(glCreateProgram());
    attach_stage(*program, GL_VERTEX_SHADER, vertex);
    attach_stage(*program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(*program);
    GLint linked = 0;
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    if (linked != 0) return program;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(*program, log.size(), nullptr, log.data());
    fail(code::kDeviceUnavailable, {}, fmt::format("The OpenGL driver refused a program: {}", log.data()));
}

Program make_screen_program(std::initializer_list<std::string_view> fragment) {
    return make_program({embedded::screen_vert()}, fragment);
}

void draw_screen(const Texture& target, int level) {
    glm::ivec2 size(0);
    glGetTextureLevelParameteriv(*target, level, GL_TEXTURE_WIDTH, &size.x);
    glGetTextureLevelParameteriv(*target, level, GL_TEXTURE_HEIGHT, &size.y);
    const Framebuffer framebuffer = make_framebuffer();
    const VertexArray no_attributes = make_vertex_array();
    glNamedFramebufferTexture(*framebuffer, GL_COLOR_ATTACHMENT0, *target, level);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glBindVertexArray(*no_attributes);
    glViewport(0, 0, size.x, size.y);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void check() {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) fail(code::kOutOfMemory, {}, "The scene does not fit in the GPU's memory.");
    if (error != GL_NO_ERROR) fail(code::kInternalError, {}, fmt::format("OpenGL reported error {:#x}.", error));
}

}  // namespace ludus::gl
