#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

constexpr float kLeastMass = 1e-6F;

void require_size(float size) { require_within("the size of a shape", size, kLeastSize, 2 * kFarthest); }

/// Rounded edges make contacts cheap. Jolt's own 5 cm would make a ball of a die.
float rounding(float least_size) { return std::min(JPH::cDefaultConvexRadius, least_size / 20); }

JPH::ShapeRefC finish(const JPH::ShapeSettings& settings) {
    const JPH::ShapeSettings::ShapeResult made = settings.Create();
    if (made.HasError()) require(false, "the shape cannot be made: " + std::string(made.GetError()));
    return made.Get();
}

JPH::ShapeRefC make(const Cuboid& cuboid) {
    for (int axis = 0; axis < 3; ++axis) require_size(cuboid.size[axis]);
    const JPH::Vec3 size = to_jolt(cuboid.size);
    return new JPH::BoxShape(size / 2, rounding(size.ReduceMin()));
}

JPH::ShapeRefC make(const Sphere& sphere) {
    require_size(2 * sphere.radius);
    return new JPH::SphereShape(sphere.radius);
}

JPH::ShapeRefC make(const Capsule& capsule) {
    require_size(2 * capsule.radius);
    require_within("a capsule's height, with its caps,", capsule.height, 2 * capsule.radius, kFarthest);
    return finish(JPH::CapsuleShapeSettings(capsule.height / 2 - capsule.radius, capsule.radius));
}

JPH::ShapeRefC make(const Cylinder& cylinder) {
    require_size(2 * cylinder.radius);
    require_size(cylinder.height);
    return new JPH::CylinderShape(cylinder.height / 2, cylinder.radius,
                                  rounding(std::min(2 * cylinder.radius, cylinder.height)));
}

JPH::ShapeRefC make(const Hull& hull) {
    require(hull.points.size() >= 4, "a hull needs at least four points");
    JPH::Array<JPH::Vec3> points;
    Bounds bounds;
    for (const Vec3& point : hull.points) {
        require_each_within("a hull's point", point, kFarthest);
        points.push_back(to_jolt(point));
        bounds.grow(point);
    }
    JPH::ConvexHullShapeSettings settings(points, rounding(to_jolt(bounds.size()).ReduceMin()));
    settings.mMaxErrorConvexRadius = kContactSlop;  // Or a sharp corner would sink in by far more than the rounding.
    // Jolt's own millimetre would take the corners off a pebble.
    settings.mHullTolerance = std::min(settings.mHullTolerance, to_jolt(bounds.size()).ReduceMax() / 50);
    JPH::ShapeRefC shape = finish(settings);
    require(shape->GetVolume() >= kLeastSize * kLeastSize * kLeastSize, "a hull's points lie in one plane");
    return shape;
}

JPH::ShapeRefC make(const Compound& compound) {
    JPH::StaticCompoundShapeSettings settings;
    for (const Compound::Member& member : compound.members) {
        require_pose(member.pose);
        const JPH::ShapeRefC shape = std::visit([](const auto& convex) { return make(convex); }, member.shape);
        settings.AddShape(to_jolt(member.pose.position), to_jolt(member.pose.rotation), shape.GetPtr());
    }
    return finish(settings);
}

void require_motion(const Vec3& velocity, const Vec3& spin) {
    require_within("a speed", length(velocity), 0, kMostSpeed);
    require_within("a spin", length(spin), 0, kMostSpin);
}

/// A slow platform must not fall asleep, which would stop it.
void keep_moving(const BodyRecord& record) {
    JPH::Body& body = *record.body;
    if (!body.IsKinematic()) return;
    body.SetAllowSleeping(std::get<JPH::BodyCreationSettings>(record.kind).mAllowSleeping &&
                          body.GetLinearVelocity().IsNearZero() && body.GetAngularVelocity().IsNearZero());
}

/// Jolt takes an inertia under 1e-6 kg m², as a marble's or a die's is, for none, and puts that of a ball of 1 m in its
/// place. So it is given a body of the same shape that is heavy enough, which is then scaled down.
void mend_small_inertia(JPH::Body& body, JPH::MassProperties own) {
    constexpr float kSmallInertia = 1e-5F;
    const float inertia = own.mInertia.GetDiagonal3().ReduceMax();
    if (inertia >= kSmallInertia) return;
    const float mass = own.mMass;
    own.ScaleToMass(mass / inertia);
    body.GetMotionProperties()->SetMassProperties(JPH::EAllowedDOFs::All, own);
    body.GetMotionProperties()->ScaleToMass(mass);
}

/// The axis times the angle of the shortest turn. Jolt's own takes an arc cosine, which loses a slow turn to rounding.
JPH::Vec3 turn_between(JPH::QuatArg from, JPH::QuatArg to) {
    const JPH::Quat turn = (to * from.Conjugated()).EnsureWPositive();
    return turn.GetXYZ().NormalizedOr(JPH::Vec3::sZero()) * (2 * JPH::ATan2(turn.GetXYZ().Length(), turn.GetW()));
}

/// The most that any point of it moves on its way to a pose.
float travel_to(const JPH::Body& body, const Pose& pose) {
    const JPH::AABox bounds = body.GetWorldSpaceBounds();
    const float reach = (bounds.GetCenter() - body.GetPosition()).Length() + bounds.GetExtent().Length();
    return (to_jolt(pose.position) - body.GetPosition()).Length() +
           reach * turn_between(body.GetRotation(), to_jolt(pose.rotation)).Length();
}

}  // namespace

JPH::ShapeRefC make_shape(const Shape& shape) {
    return std::visit([](const auto& kind) { return make(kind); }, shape);
}

BodyRecord make_record(const RigidBody& body) {
    require_pose(body.pose);
    require_motion(body.velocity, body.spin);
    if (body.mass != 0) require_within("a mass", body.mass, kLeastMass, kHuge);
    require_within("friction", body.friction, 0, kHuge);
    require_within("restitution", body.restitution, 0, 1);
    for (const float drag : {body.drag, body.spin_drag}) require_within("drag", drag, 0, kHuge);

    constexpr std::array kMotions{JPH::EMotionType::Dynamic, JPH::EMotionType::Kinematic, JPH::EMotionType::Static};
    const JPH::ObjectLayer solid_layer = body.motion == Motion::Static ? kStaticLayer : kMovingLayer;
    JPH::BodyCreationSettings made(make_shape(body.shape).GetPtr(), to_jolt(body.pose.position),
                                   to_jolt(body.pose.rotation), kMotions.at(std::to_underlying(body.motion)),
                                   body.is_sensor ? kSensorLayer : solid_layer);
    made.mLinearVelocity = to_jolt(body.velocity);
    made.mAngularVelocity = to_jolt(body.spin);
    made.mMaxLinearVelocity = kMostSpeed;
    made.mMaxAngularVelocity = kMostSpin;
    if (body.mass != 0) {
        made.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        made.mMassPropertiesOverride.mMass = body.mass;
    }
    made.mFriction = body.friction;
    made.mRestitution = body.restitution;
    made.mLinearDamping = body.drag;
    made.mAngularDamping = body.spin_drag;
    made.mMotionQuality = body.continuous ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    made.mAllowSleeping = body.may_sleep;
    made.mIsSensor = body.is_sensor;
    return {made, body.entity, body.reports_touches || body.is_sensor};
}

void realise(const JPH::BodyCreationSettings& recipe, Engine& engine, Index slot) {
    BodyRecord& record = engine.bodies[slot];
    record.body = engine.jolt().CreateBodyWithID(engine.jolt_id(slot), recipe);
    if (record.body->IsDynamic()) mend_small_inertia(*record.body, recipe.GetMassProperties());
    keep_moving(record);
    engine.jolt().AddBody(engine.jolt_id(slot), JPH::EActivation::Activate);
}

Result<BodyId> Physics::add(const RigidBody& body) {
    return guarded([&] { return engine_->insert(make_record(body)); });
}

Result<runtime::Entity> Physics::entity(BodyId body) const {
    return guarded([&] { return engine_->find(body).entity; });
}

Result<Motion> Physics::motion(BodyId body) const {
    return guarded([&] {
        const JPH::Body* made = engine_->find(body).body;
        if (made == nullptr || made->IsStatic()) return Motion::Static;
        return made->IsKinematic() ? Motion::Kinematic : Motion::Dynamic;
    });
}

Result<BodyState> Physics::state(BodyId body) const {
    return guarded([&]() -> BodyState {
        const BodyRecord& record = engine_->find(body);
        if (const auto* walker = std::get_if<Walker>(&record.kind))
            return {{from_jolt(walker->controller->GetPosition())}, walker->intent.achieved};
        if (const auto* scenery = std::get_if<Scenery>(&record.kind))
            return {.pose = {scenery->recipe.offset}, .asleep = true};
        const JPH::Body& made = *record.body;
        return {{from_jolt(made.GetPosition()), from_jolt(made.GetRotation())},
                from_jolt(made.GetLinearVelocity()),
                from_jolt(made.GetAngularVelocity()),
                !made.IsActive()};
    });
}

Result<> Physics::set_state(BodyId body, const BodyState& state) {
    return guarded([&] {
        require_pose(state.pose);
        require_motion(state.velocity, state.spin);
        if (auto* walker = std::get_if<Walker>(&engine_->find(body).kind)) {
            teleport(*walker, *engine_, state);
            return;
        }
        JPH::Body& moved = engine_->rigid(body);
        JPH::BodyInterface& jolt = engine_->jolt();
        // What lay on it must fall, unless it was only nudged.
        if (travel_to(moved, state.pose) > kContactSlop) engine_->wake_around(moved);
        jolt.SetPositionAndRotation(moved.GetID(), to_jolt(state.pose.position), to_jolt(state.pose.rotation),
                                    JPH::EActivation::Activate);
        if (moved.IsStatic()) {
            engine_->wake_around(moved);
            for (const Index joint : engine_->bodies[body.slot].joints)
                jolt.ActivateConstraint(
                    static_cast<const JPH::TwoBodyConstraint*>(engine_->joints[joint].constraint.GetPtr()));
            return;
        }
        jolt.SetLinearAndAngularVelocity(moved.GetID(), to_jolt(state.velocity), to_jolt(state.spin));
        keep_moving(engine_->bodies[body.slot]);
        if (state.asleep) jolt.DeactivateBody(moved.GetID());
    });
}

Result<> Physics::move_towards(BodyId body, const Pose& pose, float seconds) {
    return guarded([&] {
        JPH::Body& moved = engine_->rigid(body);
        require(moved.IsKinematic(), "that is not a kinematic body");
        require_pose(pose);
        require_within("the time to take", seconds, 1e-6F, kHuge);
        const JPH::Quat rotation = to_jolt(pose.rotation);
        const JPH::Vec3 centre = to_jolt(pose.position) + rotation * moved.GetShape()->GetCenterOfMass();
        const JPH::Vec3 velocity = (centre - moved.GetCenterOfMassPosition()) / seconds;
        const JPH::Vec3 spin = turn_between(moved.GetRotation(), rotation) / seconds;
        require_motion(from_jolt(velocity), from_jolt(spin));
        engine_->jolt().SetLinearAndAngularVelocity(moved.GetID(), velocity, spin);
        keep_moving(engine_->bodies[body.slot]);
    });
}

Result<> Physics::push(BodyId body, const Vec3& impulse, const Vec3& angular_impulse) {
    return guarded([&] {
        const JPH::Body& pushed = engine_->rigid(body);
        require(pushed.IsDynamic(), "that is not a dynamic body");
        for (const Vec3& given : {impulse, angular_impulse}) require_each_within("an impulse", given, kHuge);
        engine_->jolt().AddImpulse(pushed.GetID(), to_jolt(impulse));
        engine_->jolt().AddAngularImpulse(pushed.GetID(), to_jolt(angular_impulse));
    });
}

}  // namespace ludus::physics
