#pragma once

#include <span>
#include <string_view>

#include "ludus/scene/camera.h"
#include "ludus/scene/geometry.h"
#include "ludus/scene/light.h"
#include "ludus/scene/material.h"
#include "ludus/scene/scene_info.h"

namespace ludus {

/// All of a scene but its vertices and pixels. It owns nothing.
struct SceneTables {
    SceneInfo info;
    std::string_view strings;
    std::span<const MeshInfo> meshes;
    std::span<const Part> parts;
    std::span<const Object> objects;
    std::span<const Placement> placements;
    std::span<const Node> nodes;
    std::span<const Material> materials;
    std::span<const TextureNode> textures;
    std::span<const ImageInfo> images;
    std::span<const ImageLevel> image_levels;
    std::span<const Medium> media;
    std::span<const Light> lights;
    std::span<const Camera> cameras;

    [[nodiscard]] std::string_view text(StringRef ref) const { return strings.substr(ref.offset, ref.size); }
    [[nodiscard]] std::span<const Part> parts_of(const Object& object) const {
        return parts.subspan(object.first_part, object.part_count);
    }
    /// The nodes of the expression that ends at `texture`, in the order in which they are evaluated.
    [[nodiscard]] std::span<const TextureNode> expression(Index texture) const {
        return textures.subspan(texture + 1 - textures[texture].length, textures[texture].length);
    }
};

}  // namespace ludus
