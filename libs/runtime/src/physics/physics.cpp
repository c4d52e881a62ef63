// The world as a whole, and its queries.

#include <algorithm>

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <fmt/format.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

constexpr std::uint32_t kLeastContacts = 16;

class SolidLayers final : public JPH::ObjectLayerFilter {
public:
    bool ShouldCollide(JPH::ObjectLayer layer) const override { return layer != kSensorLayer; }
};

class AllBut final : public JPH::BodyFilter {
public:
    AllBut(const Engine& engine, BodyId ignored) : engine_(&engine), ignored_(ignored) {}
    bool ShouldCollide(const JPH::BodyID& id) const override {
        return ignored_.slot == kNone || engine_->owner(id) != ignored_;
    }

private:
    const Engine* engine_;
    BodyId ignored_;
};

Hit hit_on(const Engine& engine, JPH::BodyID id, JPH::Vec3Arg point, JPH::Vec3Arg normal, float distance) {
    const auto* piece = std::get_if<SceneryPiece>(&engine.bodies[id.GetIndex()].kind);
    return {engine.owner(id), piece ? piece->placement : kNone, from_jolt(point), from_jolt(normal), distance};
}

JPH::Mat44 centre_of_mass_at(const JPH::Shape& shape, const Pose& pose) {
    require_pose(pose);
    return JPH::Mat44::sRotationTranslation(to_jolt(pose.rotation), to_jolt(pose.position))
        .PreTranslated(shape.GetCenterOfMass());
}

}  // namespace

Result<Physics> Physics::create(const Settings& settings) {
    return guarded([&] {
        require_each_within("gravity", settings.gravity, kFarthest);
        require_within("max_bodies", settings.max_bodies, 1, kMostBodies);
        require_within("max_contacts", settings.max_contacts, kLeastContacts, kMostContacts);
        require_within("substeps", settings.substeps, 1, kMostSubsteps);
        if (settings.iterations != 0) require_within("iterations", settings.iterations, 2, kMostIterations);
        start_jolt();
        return Physics(std::make_unique<Engine>(settings));
    });
}

std::string Physics::engine() {
    return fmt::format("Jolt {}.{}.{}", JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH);
}

Physics::Physics(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Physics::Physics(Physics&& other) noexcept = default;
Physics& Physics::operator=(Physics&& other) noexcept = default;
Physics::~Physics() = default;

Result<BodyId> Physics::add(const Collision& scenery, const Vec3& offset, float friction) {
    return guarded([&] {
        require_each_within("an offset", offset, kFarthest);
        require_within("friction", friction, 0, kHuge);
        engine_->require_room(scenery.bodies());
        const Collision::Data& data = *scenery.data_;
        const BodyId id = engine_->bodies.insert({Scenery{{data.digest, offset, friction}, data.pieces}});
        std::vector<Index> slots;
        slots.reserve(data.pieces.size());
        for (const Piece& piece : data.pieces)
            slots.push_back(engine_->bodies.insert({SceneryPiece{id.slot, piece.placement}}).slot);
        std::get<Scenery>(engine_->bodies[id.slot].kind).slots = std::move(slots);
        engine_->realise_body(id.slot);
        return id;
    });
}

Result<> Physics::remove(BodyId body) {
    return guarded([&] {
        std::ignore = engine_->find(body);
        engine_->erase_body(body.slot);
    });
}

Result<> Physics::step(float seconds) {
    return guarded([&] {
        require_within("a step, in seconds,", seconds, 1e-6F, 1);
        engine_->step(seconds);
    });
}

std::span<const Touch> Physics::touches() const { return engine_->touches; }

std::vector<BodyId> Physics::bodies() const {
    std::vector<BodyId> ids;
    ids.reserve(engine_->named.size());
    for (const Index slot : engine_->named) ids.push_back(engine_->bodies.key(slot));
    return ids;
}

std::uint32_t Physics::awake_count() const {
    return engine_->system.GetNumActiveBodies(JPH::EBodyType::RigidBody) +
           engine_->system.GetNumActiveBodies(JPH::EBodyType::SoftBody);
}

std::optional<Hit> Physics::cast(const Ray& ray) const {
    if (!std::isfinite(length(ray.origin) + length(ray.reach))) return std::nullopt;
    const JPH::RRayCast path(to_jolt(ray.origin), to_jolt(ray.reach));
    JPH::RayCastResult hit;
    if (!engine_->system.GetNarrowPhaseQueryNoLock().CastRay(path, hit, {}, SolidLayers(),
                                                             AllBut(*engine_, ray.ignored)))
        return std::nullopt;
    const JPH::Vec3 point = path.GetPointOnRay(hit.mFraction);
    const JPH::Body& body = *engine_->bodies[hit.mBodyID.GetIndex()].body;
    const JPH::Vec3 normal = body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
    return hit_on(*engine_, hit.mBodyID, point, normal.Dot(path.mDirection) > 0 ? -normal : normal,
                  hit.mFraction * length(ray.reach));
}

Result<std::optional<Hit>> Physics::sweep(const Shape& shape, const Quat& rotation, const Ray& ray) const {
    return guarded([&]() -> std::optional<Hit> {
        require_each_within("a sweep's reach", ray.reach, 2 * kFarthest);
        const JPH::ShapeRefC swept = make_shape(shape);
        const JPH::RShapeCast path(swept, JPH::Vec3::sOne(), centre_of_mass_at(*swept, {ray.origin, rotation}),
                                   to_jolt(ray.reach));
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> nearest;
        engine_->system.GetNarrowPhaseQueryNoLock().CastShape(path, {}, to_jolt(ray.origin), nearest, {}, SolidLayers(),
                                                              AllBut(*engine_, ray.ignored));
        if (!nearest.HadHit()) return std::nullopt;
        const JPH::ShapeCastResult& hit = nearest.mHit;
        return hit_on(*engine_, hit.mBodyID2, to_jolt(ray.origin) + hit.mContactPointOn2,
                      -hit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero()), hit.mFraction * length(ray.reach));
    });
}

Result<std::vector<BodyId>> Physics::overlaps(const Shape& shape, const Pose& pose) const {
    return guarded([&] {
        const JPH::ShapeRefC probe = make_shape(shape);
        JPH::ClosestHitPerBodyCollisionCollector<JPH::CollideShapeCollector> hits;
        engine_->system.GetNarrowPhaseQueryNoLock().CollideShape(probe, JPH::Vec3::sOne(),
                                                                 centre_of_mass_at(*probe, pose), {},
                                                                 to_jolt(pose.position), hits, {}, SolidLayers());
        std::vector<BodyId> ids;
        for (const JPH::CollideShapeResult& hit : hits.mHits) ids.push_back(engine_->owner(hit.mBodyID2));
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
        return ids;
    });
}

}  // namespace ludus::physics
