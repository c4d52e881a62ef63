#pragma once

#include <array>
#include <vector>

#include "image_pool.h"

namespace ludus::viewport {

/// How a material covers what is behind it, in the order of drawing.
enum class Coverage : std::uint8_t {
    Opaque,
    Masked,
    Blended,
    Glass,  ///< Blended, and casts no shadow.
    None,
};

struct CompiledMaterial {
    std::size_t first_word = 0;
    std::array<GLuint, gl::kSkyUnit> textures{};
    std::array<GLuint, gl::kSkyUnit> samplers{};
    Coverage coverage = Coverage::Opaque;
    bool culled = false;
    std::uint32_t cutout = 0;  ///< Changes when the holes in its shadow may have.
};

/// Each material as a run of words that one shader walks (shaders/material.glsl), so that an edit compiles nothing.
class Materials {
public:
    void update(const SceneSource& source, ImagePool& images);
    void bind(Index material) const;
    [[nodiscard]] const CompiledMaterial& operator[](Index material) const { return compiled_[material]; }

private:
    std::vector<CompiledMaterial> compiled_;
    gl::Buffer words_ = gl::make_buffer();
};

}  // namespace ludus::viewport
