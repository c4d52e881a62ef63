#pragma once

// The lights as they are prepared for sampling.

#include <array>

#include "ludus/scene/light.h"
#include "ludus/scene/luminaire.h"
#include "ludus/transport/light/receiver.h"
#include "ludus/transport/ray.h"

namespace ludus::transport {

enum class EmitterKind : std::uint8_t { Triangle, Sphere, Disk, Punctual };

/// A light that has a place.
struct Emitter {
    Vec3 position{0};  ///< A triangle's first corner, and else the centre.
    Vec3 edge1{0};
    Vec3 edge2{0};
    Vec3 normal{0, 0, 1};
    Vec3 radiance{0};  ///< A punctual light's intensity.
    float area = 0;
    float radius = 0;
    float clearance = 0;
    Index tree_slot = kNone;  ///< Its node times the tree's width, plus its place there; kNone if it is never sampled.
    TriangleRef where;        ///< For a punctual light, `triangle` is its index.
    EmitterKind kind = EmitterKind::Triangle;
    bool two_sided = false;
    bool varies = false;  ///< Whether a texture or a cut-out changes its radiance.
};

inline constexpr std::uint32_t kLightTreeWidth = 8;

/// The bounds of up to eight clusters of emitters, side by side, so that a CPU weighs them all in one vector.
struct LightTreeNode {
    template <class T>
    using Lanes = std::array<T, kLightTreeWidth>;
    static constexpr Index kLeaf = 1U << 31U;

    std::array<Lanes<float>, 3> centre{};
    std::array<Lanes<float>, 3> axis{};  ///< The mean normal.
    Lanes<float> radius{};
    Lanes<float> depth{};      ///< How far the cluster reaches from its centre along the axis.
    Lanes<float> spread{};     ///< The greatest distance from the axis to a normal.
    Lanes<float> back{};       ///< −1 if it emits on both sides, and else 1.
    Lanes<float> intensity{};  ///< 0 for a lane that is not used.
    Lanes<Index> child{};      ///< A node, or an emitter with kLeaf set.
    Index parent_slot = kNone;
    std::uint32_t count = 0;
};

enum class FarLightKind : std::uint8_t { Distant, UniformSky, ImageSky, NeutralSky };

/// A light at infinity.
struct FarLight {
    FarLightKind kind = FarLightKind::UniformSky;
    SkyMapping mapping = SkyMapping::LatLong;
    Encoding encoding = Encoding::Linear;
    Vec3 intensity{0};
    Vec3 direction{0, 1, 0};  ///< Towards a distant light.
    Mat3 to_world{1};
    Index image = kNone;
    float weight = 0;  ///< In the choice of a light, on average over receivers.
    /// An image's distribution: the cumulative shares of its rows of cells, then of the cells in each row.
    Index first_share = 0;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
};

struct Luminaire {
    Vec3 centre{0};
    Frame axes{};  ///< Its tangent, bitangent and normal.
    float half_extent = 1;
    Vec3 intensity{0};
};

struct LightSample {
    Vec3 direction{0, 0, 1};
    Vec3 target{0};  ///< Where a shadow ray ends, unless the light is at infinity.
    Vec3 weight{0};  ///< Radiance over the density of the sample. Zero if there is none.
    float pdf = 0;   ///< By solid angle, for MIS. Infinite for a light that no ray can hit.
    bool at_infinity = false;

    /// Accounts for the choice of this light among others.
    LUDUS_HD void chosen_with(float probability) {
        weight *= 1 / probability;
        pdf *= probability;
    }
};

}  // namespace ludus::transport
