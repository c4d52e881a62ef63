#include <algorithm>

#include <Jolt/Physics/SoftBody/SoftBodyMotionProperties.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

using Shared = JPH::SoftBodySharedSettings;

void require_vertex(const SoftBody& body, Index vertex) {
    require(vertex < body.vertices.size(), "a soft body names a vertex that it lacks");
}

/// Jolt divides by it.
float edge_length(const SoftBody& body, Index from, Index to) {
    require_vertex(body, from);
    require_vertex(body, to);
    const float length = distance(body.vertices[from], body.vertices[to]);
    require_within("the length of a soft body's edge", length, kLeastSize / 10, kFarthest);
    return length;
}

void add_vertices(const SoftBody& body, const Vec3& origin, Shared& shared) {
    const float inverse_mass = static_cast<float>(body.vertices.size()) / body.mass;
    for (const Vec3& vertex : body.vertices) {
        require_each_within("a soft body's vertex", vertex, kFarthest);
        const Vec3 local = vertex - origin;
        shared.mVertices.emplace_back(JPH::Float3(local.x, local.y, local.z), JPH::Float3(0, 0, 0), inverse_mass);
    }
    for (const Index vertex : body.pinned) {
        require_vertex(body, vertex);
        shared.mVertices[vertex].mInvMass = 0;
    }
}

void add_triangles(const SoftBody& body, Shared& shared) {
    for (const Triangle& triangle : body.triangles) {
        for (int i = 0; i < 3; ++i) edge_length(body, triangle[i], triangle[(i + 1) % 3]);
        shared.AddFace({triangle.x, triangle.y, triangle.z});
    }
    if (body.triangles.empty() || !body.tetrahedra.empty()) return;
    // Cloth that must not stretch is also tied to its nearest pin (Kim, Chentanez and Müller 2012).
    const auto ties = body.stretch_compliance == 0 ? Shared::ELRAType::GeodesicDistance : Shared::ELRAType::None;
    // Woven cloth shears far more easily than it stretches, or it could not drape. This is in m/N.
    constexpr float kShearCompliance = 0.1F;
    const Shared::VertexAttributes cloth(body.stretch_compliance, body.stretch_compliance + kShearCompliance,
                                         body.bend_compliance, ties);
    shared.CreateConstraints(&cloth, 1, Shared::EBendType::Dihedral);
}

void add_tetrahedra(const SoftBody& body, Shared& shared) {
    std::vector<std::pair<Index, Index>> edges;
    for (std::array corners : body.tetrahedra) {
        for (const Index corner : corners) require_vertex(body, corner);
        // Jolt blows up a tetrahedron that is wound the other way.
        const auto edge = [&](std::size_t to) { return body.vertices[corners[to]] - body.vertices[corners[0]]; };
        if (dot(cross(edge(1), edge(2)), edge(3)) < 0) std::swap(corners[2], corners[3]);
        for (std::size_t i = 0; i < 4; ++i)
            for (std::size_t j = 0; j < i; ++j) edges.emplace_back(std::minmax(corners[i], corners[j]));
        shared.mVolumeConstraints.emplace_back(corners[0], corners[1], corners[2], corners[3]);
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    for (const auto& [from, to] : edges)
        shared.mEdgeConstraints.emplace_back(from, to, body.stretch_compliance).mRestLength =
            edge_length(body, from, to);
    shared.CalculateVolumeConstraintVolumes();
}

/// Cosserat rods (Kugelstadt and Schömer 2016).
void add_rods(const SoftBody& body, Shared& shared) {
    auto& segments = shared.mRodStretchShearConstraints;
    for (const std::vector<Index>& rod : body.rods) {
        for (std::size_t i = 1; i < rod.size(); ++i) {
            const float length = edge_length(body, rod[i - 1], rod[i]);
            const auto segment = static_cast<JPH::uint32>(segments.size());
            segments.emplace_back(rod[i - 1], rod[i], body.stretch_compliance);
            // The constraint is half the angle θ between two segments, and their energy is EI θ² / 2 l.
            if (i > 1)
                shared.mRodBendTwistConstraints.emplace_back(segment - 1, segment, length / (4 * body.rod_stiffness));
        }
    }
    if (segments.empty()) return;
    shared.CalculateRodProperties();
    // Jolt gives a segment a mass where it needs an inertia, 4 · m l² / 12 for a quaternion, and clamps it at one pin.
    for (Shared::RodStretchShear& segment : segments) {
        const float inverse_mass =
            std::max(shared.mVertices[segment.mVertex[0]].mInvMass, shared.mVertices[segment.mVertex[1]].mInvMass);
        segment.mInvMass = 3 * inverse_mass / (segment.mLength * segment.mLength);
    }
}

}  // namespace

Result<BodyId> Physics::add(const SoftBody& body) {
    return guarded([&] {
        require(!body.vertices.empty(), "a soft body needs vertices");
        require_within("a mass", body.mass, 1e-6F, kHuge);
        require_within("a rod's stiffness", body.rod_stiffness, 1 / kHuge, kHuge);
        require_within("a soft body's thickness", body.thickness, kLeastSize, 1);
        require_within("substeps", body.substeps, 1, kMostSubsteps);
        for (const float value : {body.stretch_compliance, body.bend_compliance, body.friction, body.drag})
            require_within("a soft body's compliance, friction or drag", value, 0, kHuge);

        const JPH::Ref<Shared> shared = new Shared;
        const Vec3 origin = body.vertices.front();
        add_vertices(body, origin, *shared);
        add_triangles(body, *shared);
        add_tetrahedra(body, *shared);
        add_rods(body, *shared);
        shared->Optimize();

        JPH::SoftBodyCreationSettings made(shared, to_jolt(origin), JPH::Quat::sIdentity(), kMovingLayer);
        made.mNumIterations = body.substeps;
        made.mLinearDamping = body.drag;
        made.mFriction = body.friction;
        made.mVertexRadius = body.thickness;
        made.mAllowSleeping = body.may_sleep;
        made.mFacesDoubleSided = body.tetrahedra.empty();
        made.mUpdatePosition = body.pinned.empty();  // Recentring would let pins creep by rounding.
        return engine_->insert(BodyRecord{made});
    });
}

Result<std::vector<Vec3>> Physics::vertices(BodyId body) const {
    return guarded([&] {
        std::ignore = engine_->find<JPH::SoftBodyCreationSettings>(body, "that is not a soft body");
        const JPH::Body& soft = *engine_->bodies[body.slot].body;
        const JPH::Mat44 to_world = soft.GetCenterOfMassTransform();
        std::vector<Vec3> positions;
        for (const auto& vertex :
             static_cast<const JPH::SoftBodyMotionProperties*>(soft.GetMotionProperties())->GetVertices())
            positions.push_back(from_jolt(to_world * vertex.mPosition));
        return positions;
    });
}

}  // namespace ludus::physics
