#pragma once

#include <array>

#include "ludus/core/math.h"

namespace ludus {

/// What corners add to their vertices' tangents in MikkTSpace: the face's ∂p/∂u, laid into the plane of the vertex's
/// normal, made a unit vector, and weighted by the corner's angle in that plane. Each component has its own array, so
/// that the compiler works on eight corners at a time.
class CornerBatch {
public:
    static constexpr std::size_t kSize = 128;

    /// `along_u` is the face's ∂p/∂u at any length. The edges leave the corner.
    void set(std::size_t i, const Vec3& normal, const Vec3& along_u, const Vec3& one_edge, const Vec3& other_edge) {
        normals_.set(i, normal);
        tangents_.set(i, along_u);
        one_edges_.set(i, one_edge);
        other_edges_.set(i, other_edge);
    }

    void weigh(std::size_t count);

    [[nodiscard]] Vec3 weighted_tangent(std::size_t i) const { return tangents_.get(i); }

private:
    struct Vectors {
        std::array<float, kSize> x;
        std::array<float, kSize> y;
        std::array<float, kSize> z;

        [[nodiscard]] Vec3 get(std::size_t i) const { return {x[i], y[i], z[i]}; }
        void set(std::size_t i, const Vec3& value) {
            x[i] = value.x;
            y[i] = value.y;
            z[i] = value.z;
        }
    };

    Vectors normals_;
    Vectors tangents_;
    Vectors one_edges_;
    Vectors other_edges_;
};

}  // namespace ludus
