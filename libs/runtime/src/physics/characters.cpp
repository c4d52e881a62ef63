#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

using Ground = JPH::CharacterBase::EGroundState;

/// The gap that sweeps keep from everything, and the radius of its edges.
constexpr float kPadding = 0.01F;
/// Rays and bodies meet a smaller body within it, which so never shoves what the character only touches.
constexpr float kInnerShare = 0.9F;
/// A surface that faces further down than this cosine ends a jump.
constexpr float kCeiling = -0.1F;

constexpr std::string_view kNoCharacter = "that is not a character";

/// Against a true cylinder, Jolt now and then finds a penetration of metres where there is none, and the character
/// sticks. A prism's corners are finitely many, so the search for the nearest ends exactly.
JPH::ShapeRefC make_prism(float half_height, float radius) {
    constexpr int kSides = 16;
    constexpr float kHalfSide = std::numbers::pi_v<float> / kSides;
    JPH::Array<JPH::Vec3> corners;
    for (int i = 0; i < kSides; ++i) {
        const float angle = static_cast<float>(2 * i + 1) * kHalfSide;
        const JPH::Vec3 out = JPH::Vec3(JPH::Cos(angle), 0, JPH::Sin(angle)) * radius / JPH::Cos(kHalfSide);
        for (const float y : {-half_height, half_height}) corners.push_back(out + JPH::Vec3(0, y, 0));
    }
    return JPH::ConvexHullShapeSettings(corners, kPadding).Create().Get();
}

/// On the ground there is no gravity, so that it stands still on a slope; stepping down keeps it there.
JPH::Vec3 intended_velocity(const Walker& walker, JPH::Vec3Arg gravity, float seconds) {
    const JPH::CharacterVirtual& controller = *walker.controller;
    const JPH::Vec3 walk = to_jolt(walker.intent.walk);
    const JPH::Vec3 ground = controller.GetGroundVelocity();
    const float rising = controller.GetLinearVelocity().GetY();
    if (controller.GetGroundState() == Ground::OnGround) return ground + walk + JPH::Vec3(0, walker.intent.jump, 0);
    return walk + JPH::Vec3(0, std::max(rising + gravity.GetY() * seconds, -walker.build.max_fall_speed), 0);
}

void stop_at_ceiling(JPH::CharacterVirtual& controller) {
    JPH::Vec3 velocity = controller.GetLinearVelocity();
    for (const JPH::CharacterVirtual::Contact& contact : controller.GetActiveContacts())
        if (contact.mHadCollision && !contact.mWasDiscarded && contact.mContactNormal.GetY() < kCeiling)
            velocity.SetY(std::min(velocity.GetY(), contact.mLinearVelocity.GetY()));
    controller.SetLinearVelocity(velocity);
}

Footing footing_of(Ground ground) {
    if (ground == Ground::OnGround) return Footing::Ground;
    return ground == Ground::OnSteepGround ? Footing::TooSteep : Footing::Air;
}

}  // namespace

void realise(Walker& walker, Engine& engine, Index slot) {
    const Character& build = walker.build;
    const float half_height = build.height / 2 - kPadding;
    const float radius = build.radius - kPadding;
    JPH::CharacterVirtualSettings settings;
    settings.mID = JPH::CharacterID(slot);
    settings.mShape = make_prism(half_height, radius);
    settings.mShapeOffset = {0, half_height, 0};
    settings.mCharacterPadding = kPadding;
    settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -half_height);
    settings.mMaxSlopeAngle = build.max_slope;
    settings.mMass = build.mass;
    settings.mMaxStrength = build.strength;
    settings.mInnerBodyShape = make_prism(kInnerShare * half_height, kInnerShare * radius);
    settings.mInnerBodyIDOverride = engine.jolt_id(slot);
    settings.mInnerBodyLayer = kMovingLayer;
    walker.controller =
        new JPH::CharacterVirtual(&settings, to_jolt(build.position), JPH::Quat::sIdentity(), &engine.system);
}

void advance(Walker& walker, Engine& engine, float seconds) {
    JPH::CharacterVirtual& controller = *walker.controller;
    const JPH::Vec3 before = controller.GetPosition();
    const JPH::Vec3 gravity = engine.system.GetGravity();
    controller.UpdateGroundVelocity();
    controller.SetLinearVelocity(intended_velocity(walker, gravity, seconds));
    walker.intent.jump = 0;

    const JPH::CharacterVirtual::ExtendedUpdateSettings steps{
        .mStickToFloorStepDown = {0, -walker.build.step_height - 2 * kPadding, 0},
        .mWalkStairsStepUp = {0, walker.build.step_height, 0}};
    controller.ExtendedUpdate(seconds, gravity, steps, engine.system.GetDefaultBroadPhaseLayerFilter(kMovingLayer),
                              engine.system.GetDefaultLayerFilter(kMovingLayer), {}, {}, engine.scratch());
    stop_at_ceiling(controller);
    walker.intent.achieved = from_jolt(controller.GetPosition() - before) / seconds;
}

void follow_ground(Walker& walker, Engine& engine, float seconds) {
    JPH::CharacterVirtual& controller = *walker.controller;
    const float sunk = controller.GetGroundVelocity().GetY() * seconds;
    if (controller.GetGroundState() != Ground::OnGround || sunk >= 0) return;
    const float before = controller.GetPosition().GetY();
    controller.StickToFloor({0, sunk - kPadding, 0}, engine.system.GetDefaultBroadPhaseLayerFilter(kMovingLayer),
                            engine.system.GetDefaultLayerFilter(kMovingLayer), {}, {}, engine.scratch());
    walker.intent.achieved.y += (controller.GetPosition().GetY() - before) / seconds;
}

void teleport(Walker& walker, Engine& engine, const BodyState& state) {
    walker.controller->SetPosition(to_jolt(state.pose.position));
    walker.controller->SetLinearVelocity(to_jolt(state.velocity));
    walker.controller->RefreshContacts(engine.system.GetDefaultBroadPhaseLayerFilter(kMovingLayer),
                                       engine.system.GetDefaultLayerFilter(kMovingLayer), {}, {}, engine.scratch());
    walker.intent.achieved = state.velocity;
}

Result<BodyId> Physics::add(const Character& character) {
    return guarded([&] {
        require_each_within("a position", character.position, kFarthest);
        for (const float size : {character.height, 2 * character.radius})
            require_within("a character's height or width", size, 10 * kPadding, 100);
        require_within("a character's step height", character.step_height, 0, character.height);
        require_within("a character's slope limit", character.max_slope, 0.02F, std::numbers::pi_v<float> / 2);
        for (const float value : {character.mass, character.strength, character.max_fall_speed})
            require_within("a character's mass, strength or falling speed", value, 0, kHuge);
        return engine_->insert(BodyRecord{Walker{character}, character.entity});
    });
}

Result<> Physics::walk(BodyId character, const Vec3& velocity) {
    return guarded([&] {
        require_each_within("a velocity", velocity, kMostSpeed);
        engine_->find<Walker>(character, kNoCharacter).intent.walk = {velocity.x, 0, velocity.z};
    });
}

Result<> Physics::jump(BodyId character, float speed) {
    return guarded([&] {
        require_within("a speed", speed, 0, kMostSpeed);
        engine_->find<Walker>(character, kNoCharacter).intent.jump = speed;
    });
}

Result<CharacterState> Physics::character(BodyId character) const {
    return guarded([&] {
        const Walker& walker = engine_->find<Walker>(character, kNoCharacter);
        const JPH::CharacterVirtual& controller = *walker.controller;
        CharacterState state{from_jolt(controller.GetPosition()), walker.intent.achieved,
                             footing_of(controller.GetGroundState())};
        if (state.footing == Footing::Air) return state;
        state.ground = engine_->owner(controller.GetGroundBodyID());
        state.ground_normal = from_jolt(controller.GetGroundNormal());
        return state;
    });
}

}  // namespace ludus::physics
