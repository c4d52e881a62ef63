#pragma once

#include "ludus/core/progress.h"
#include "output/glb/asset.h"
#include "output/glb/bake.h"

namespace ludus::glb {

/// Writes references to textures at once, and makes their images together at the end.
class Textures {
public:
    explicit Textures(Asset& asset) : asset_(asset) {}

    /// Writes the members of a textureInfo, and returns the set of texture coordinates that it reads.
    unsigned write_reference(JsonWriter& json, const Recipe& recipe);
    void add_images(Progress& progress);

private:
    struct Pending {
        Index ready;  ///< The bundle's image, or kNone for one to bake.
        Recipe recipe;
        Layout layout;
    };

    Index image(const Recipe& recipe, const Layout& layout);
    Index sampler(const TextureNode& mapping);

    Asset& asset_;
    std::map<std::string, Index> image_by_content_;
    std::vector<Pending> images_;
};

}  // namespace ludus::glb
