#pragma once

#include <map>
#include <tuple>

#include "gl.h"
#include "ludus/viewport/scene_source.h"

namespace ludus::viewport {

/// What a shader must know to read an image.
struct BoundImage {
    GLuint texture = 0;
    GLuint sampler = 0;
    Encoding remaining = Encoding::Linear;  ///< What the hardware does not decode.
};

/// Mipmapped textures, which read as RGBA whatever channels their images have.
class ImagePool {
public:
    ImagePool();

    /// For an Image node. It uploads the image if need be.
    [[nodiscard]] BoundImage use(const SceneSource& source, const TextureNode& node);
    /// Frees the textures that were not used since the last sweep.
    void sweep();
    [[nodiscard]] std::uint64_t uploaded_bytes() const { return uploaded_bytes_; }

private:
    struct Entry {
        gl::Texture texture;
        bool used = false;
    };

    [[nodiscard]] GLuint sampler_for(const TextureNode& node);

    std::map<std::pair<ContentKey, bool>, Entry> textures_;  ///< The flag says that it is sRGB.
    std::map<std::tuple<Filter, Wrap, Wrap>, gl::Sampler> samplers_;
    float anisotropy_ = 1;
    std::uint64_t uploaded_bytes_ = 0;
};

}  // namespace ludus::viewport
