#pragma once

#include "ludus/scene/tables.h"

namespace ludus::world {

/// First `inner`, then `outer`. It spares the fourth row that a product of DMat4s works out.
[[nodiscard]] inline Affine compose(const Affine& outer, const Affine& inner) {
    const DMat3 basis(outer);
    return {basis * inner[0], basis * inner[1], basis * inner[2], basis * inner[3] + outer[3]};
}

struct ObjectSize {
    Bounds bounds;
    std::uint64_t triangles = 0;
};

[[nodiscard]] inline ObjectSize size_of(std::span<const Part> parts, std::span<const MeshInfo> meshes) {
    ObjectSize size;
    for (const Part& part : parts) {
        size.bounds.grow(meshes[part.mesh].bounds);
        size.triangles += meshes[part.mesh].triangle_count;
    }
    return size;
}

}  // namespace ludus::world
