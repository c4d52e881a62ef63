#pragma once

#include "gltf/buffers.h"

namespace ludus::gltf {

/// Turns a material's references to textures into texture nodes.
class Textures {
public:
    Textures(Document& document, Buffers& buffers)
        : document_(document), buffers_(buffers), images_(document.images.size(), kNone) {}

    /// Completes `node` with the image, sampler, transform and TEXCOORD number of the textureInfo `name` of `owner`,
    /// and adds it. kNone if there is no such member, or, with a warning, if it is faulty.
    Index add(const OptionalJson& owner, std::string_view name, TextureNode node);

private:
    Index image(Index index);
    Index image_of(JsonValue texture);

    Document& document_;
    Buffers& buffers_;
    std::vector<Index> images_;
};

}  // namespace ludus::gltf
