#pragma once

// Owners of OpenGL objects.

#include <initializer_list>
#include <string_view>
#include <utility>

#include <epoxy/gl.h>

#include "ludus/core/array.h"
#include "ludus/core/math.h"

namespace ludus::gl {

enum class Kind : std::uint8_t { Buffer, Texture, Sampler, Framebuffer, VertexArray, Program };

void release(Kind kind, GLuint name);

template <Kind Which>
class Object {
public:
    Object() = default;
    explicit Object(GLuint name) : name_(name) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    Object(const Object&) = delete;
    ~Object() {
        if (name_ != 0) release(Which, name_);
    }

    [[nodiscard]] GLuint operator*() const { return name_; }

private:
    GLuint name_ = 0;
};

using Buffer = Object<Kind::Buffer>;
using Texture = Object<Kind::Texture>;
using Sampler = Object<Kind::Sampler>;
using Framebuffer = Object<Kind::Framebuffer>;
using VertexArray = Object<Kind::VertexArray>;
using Program = Object<Kind::Program>;

/// The bindings that the shaders name.
inline constexpr GLuint kViewBlock = 0;
inline constexpr GLuint kMaterialBlock = 1;
inline constexpr GLuint kLightingBlock = 2;
inline constexpr GLuint kInstanceStorage = 0;
inline constexpr GLuint kSelectionStorage = 1;
/// A material's images come before these, and all make the 16 units that every driver has.
inline constexpr GLuint kSkyUnit = 12;
inline constexpr GLuint kFilteredSkyUnit = 13;
inline constexpr GLuint kSunShadowUnit = 14;
inline constexpr GLuint kDomeShadowUnit = 15;

[[nodiscard]] Buffer make_buffer();
/// Replaces a buffer's storage, so that the GPU need not finish with the old.
void fill(const Buffer& buffer, ByteSpan bytes);
[[nodiscard]] VertexArray make_vertex_array();
[[nodiscard]] Framebuffer make_framebuffer();
/// Filtered linearly, between its levels too, and clamped.
[[nodiscard]] Texture make_texture(GLenum format, glm::uvec2 size, int levels = 1);
[[nodiscard]] int full_mip_count(glm::uvec2 size);
/// Each stage is the concatenation of its sources.
[[nodiscard]] Program make_program(std::initializer_list<std::string_view> vertex,
                                   std::initializer_list<std::string_view> fragment);
/// A program that shades every pixel once.
[[nodiscard]] Program make_screen_program(std::initializer_list<std::string_view> fragment);
/// Runs the screen program that is in use over a level of a texture.
void draw_screen(const Texture& target, int level = 0);
/// Throws if OpenGL has reported an error.
void check();

}  // namespace ludus::gl
