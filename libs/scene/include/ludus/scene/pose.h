#pragma once

// Posing by morph targets and linear blend skinning, as glTF 2.0 defines them. Morphs come first.

#include <span>

#include "ludus/core/math.h"

namespace ludus {

/// Adds `weight` times a morph target's displacements to as many values.
template <class Vector>
void add_morph(std::span<Vector> values, std::span<const Vector> displacements, float weight) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += weight * displacements[i];
}

/// Four of the joints that move each vertex. A mesh with more has several sets.
struct InfluenceSet {
    std::span<const glm::uvec4> joints;
    std::span<const Vec4> weights;
};

/// Normals and tangents may be empty.
struct SkinnedVertices {
    std::span<Vec3> positions;
    std::span<Vec3> normals;
    std::span<Vec4> tangents;
};

/// Moves vertices by their joints, each of which is its pose times its inverse bind matrix. A vertex's weights are
/// scaled to a sum of 1, and one without any follows the first joint. Weights of joints that `joints` lacks count as 0.
void apply_skin(const SkinnedVertices& vertices, std::span<const InfluenceSet> influences,
                std::span<const Affine> joints);

}  // namespace ludus
