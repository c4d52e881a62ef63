#pragma once

// What makes a mesh behave as it does in pbrt, in the state that its shape was given in.

#include <optional>

#include "ludus/import/scene_ir.h"

namespace ludus::pbrt {

/// One of pbrt's mappings from a point in space to texture coordinates.
struct TextureProjection {
    enum class Kind : std::uint8_t { Planar, Spherical, Cylindrical };

    Kind kind = Kind::Planar;
    Affine from_world{1};  ///< For Planar, x and y are the coordinates.
    bool operator==(const TextureProjection&) const = default;
};

struct MeshEdits {
    bool is_reversed = false;
    bool needs_uv = false;
    float bitangent_sign = 1;
    std::optional<TextureProjection> projection;  ///< From the mesh's own space; it fills the second UV set.
    std::optional<Affine> bake;
    bool operator==(const MeshEdits&) const = default;
};

void apply_edits(const MeshEdits& edits, ir::Mesh& mesh);

[[nodiscard]] double surface_area(const ir::Mesh& mesh, const Affine& transform);

/// Triangles of one size.
struct AreaClass {
    std::vector<Index> triangles;
    double area = 0;  ///< Of them all.
};

/// Sorts the triangles, as `transform` places them, into classes within which areas differ by under 1%.
[[nodiscard]] std::vector<AreaClass> classify_by_area(const ir::Mesh& mesh, const Affine& transform);

}  // namespace ludus::pbrt
