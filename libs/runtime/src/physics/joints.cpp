#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

using Recipe = JPH::Ref<JPH::TwoBodyConstraintSettings>;

/// A motor is a critically damped spring towards its position. Jolt's 2 Hz sags visibly under a load.
constexpr float kServoHertz = 10;

JPH::Vec3 direction_of(const Vec3& axis) {
    require_within("the length of a joint's axis", length(axis), 1 / kHuge, kHuge);
    return to_jolt(axis).Normalized();
}

void require_limits(float lower, float upper, float most, float friction) {
    require_within("a joint's lower limit", lower, -most, 0);
    require_within("a joint's upper limit", upper, 0, most);
    require_within("a joint's friction", friction, 0, kHuge);
}

Recipe make(const Weld& /*weld*/, JPH::Vec3Arg anchor) {
    auto* made = new JPH::FixedConstraintSettings;
    made->mPoint1 = made->mPoint2 = anchor;
    return made;
}

Recipe make(const Ball& /*ball*/, JPH::Vec3Arg anchor) {
    auto* made = new JPH::PointConstraintSettings;
    made->mPoint1 = made->mPoint2 = anchor;
    return made;
}

Recipe make(const Hinge& hinge, JPH::Vec3Arg anchor) {
    require_limits(hinge.lower, hinge.upper, std::numbers::pi_v<float>, hinge.friction);
    const JPH::Vec3 axis = direction_of(hinge.axis);
    auto* made = new JPH::HingeConstraintSettings;
    made->mPoint1 = made->mPoint2 = anchor;
    made->mHingeAxis1 = made->mHingeAxis2 = axis;
    made->mNormalAxis1 = made->mNormalAxis2 = axis.GetNormalizedPerpendicular();
    made->mLimitsMin = hinge.lower;
    made->mLimitsMax = hinge.upper;
    made->mMaxFrictionTorque = hinge.friction;
    made->mMotorSettings = {kServoHertz, 1};
    return made;
}

Recipe make(const Slider& slider, JPH::Vec3Arg anchor) {
    require_limits(slider.lower, slider.upper, kFarthest, slider.friction);
    const JPH::Vec3 axis = direction_of(slider.axis);
    auto* made = new JPH::SliderConstraintSettings;
    made->mPoint1 = made->mPoint2 = anchor;
    made->SetSliderAxis(axis);
    made->mLimitsMin = slider.lower;
    made->mLimitsMax = slider.upper;
    made->mMaxFrictionForce = slider.friction;
    made->mMotorSettings = {kServoHertz, 1};
    return made;
}

Recipe make(const Cone& cone, JPH::Vec3Arg anchor) {
    require_limits(-cone.twist, cone.swing, std::numbers::pi_v<float>, cone.friction);
    const JPH::Vec3 axis = direction_of(cone.axis);
    auto* made = new JPH::SwingTwistConstraintSettings;
    made->mPosition1 = made->mPosition2 = anchor;
    made->mTwistAxis1 = made->mTwistAxis2 = axis;
    made->mPlaneAxis1 = made->mPlaneAxis2 = axis.GetNormalizedPerpendicular();
    made->mNormalHalfConeAngle = made->mPlaneHalfConeAngle = cone.swing;
    made->mTwistMinAngle = -cone.twist;
    made->mTwistMaxAngle = cone.twist;
    made->mMaxFrictionTorque = cone.friction;
    return made;
}

Recipe make(const Tether& tether, JPH::Vec3Arg anchor) {
    require_each_within("a tether's end", tether.end, kFarthest);
    require_within("a tether's longest length", tether.longest, 0, kFarthest);
    require_within("a tether's shortest length", tether.shortest, 0, tether.longest);
    for (const float value : {tether.stiffness, tether.damping})
        require_within("a tether's stiffness or damping", value, 0, kHuge);
    auto* made = new JPH::DistanceConstraintSettings;
    made->mPoint1 = anchor;
    made->mPoint2 = to_jolt(tether.end);
    made->mMinDistance = tether.shortest;
    made->mMaxDistance = tether.longest;
    made->mLimitsSpringSettings = {JPH::ESpringMode::StiffnessAndDamping, tether.stiffness, tether.damping};
    return made;
}

/// Calls the one that fits.
template <class OnHinge, class OnSlider>
auto on_axis(JPH::Constraint& joint, const OnHinge& on_hinge, const OnSlider& on_slider) {
    if (joint.GetSubType() == JPH::EConstraintSubType::Hinge)
        return on_hinge(static_cast<JPH::HingeConstraint&>(joint));
    require(joint.GetSubType() == JPH::EConstraintSubType::Slider, "that is neither a hinge nor a slider");
    return on_slider(static_cast<JPH::SliderConstraint&>(joint));
}

}  // namespace

Result<JointId> Physics::add(const Joint& joint) {
    return guarded([&] {
        const auto end = [&](BodyId id) -> JPH::Body& {
            return id.slot == kNone ? JPH::Body::sFixedToWorld : engine_->rigid(id);
        };
        JPH::Body& first = end(joint.first);
        JPH::Body& second = end(joint.second);
        require(&first != &second && (first.IsDynamic() || second.IsDynamic()),
                "a joint needs two different ends, of which one is a dynamic body");
        require_each_within("a joint's anchor", joint.anchor, kFarthest);
        const Recipe in_world =
            std::visit([&](const auto& kind) { return make(kind, to_jolt(joint.anchor)); }, joint.kind);
        const JPH::Ref<JPH::Constraint> trial = in_world->Create(first, second);
        return engine_->insert(
            JointRecord{trial->GetConstraintSettings(), {joint.first.slot, joint.second.slot}, joint.collides});
    });
}

Result<> Physics::remove(JointId joint) {
    return guarded([&] {
        std::ignore = engine_->find(joint);
        engine_->erase_joint(joint.slot);
    });
}

Result<> Physics::set_motor(JointId joint, const Motor& motor) {
    return guarded([&] {
        JPH::Constraint& driven = *engine_->find(joint).constraint;
        require_within("a motor's target", motor.target, -kFarthest, kFarthest);
        require_within("a motor's strength", motor.strength, 0, kHuge);
        constexpr std::array kStates{JPH::EMotorState::Off, JPH::EMotorState::Velocity, JPH::EMotorState::Position};
        const auto start = [&](auto& axis) {
            axis.GetMotorSettings().SetTorqueLimit(motor.strength);
            axis.GetMotorSettings().SetForceLimit(motor.strength);
            axis.SetMotorState(kStates.at(std::to_underlying(motor.goal)));
            engine_->jolt().ActivateConstraint(&axis);
        };
        on_axis(
            driven,
            [&](JPH::HingeConstraint& hinge) {
                start(hinge);
                hinge.SetTargetAngularVelocity(motor.target);
                hinge.SetTargetAngle(motor.target);
            },
            [&](JPH::SliderConstraint& slider) {
                start(slider);
                slider.SetTargetVelocity(motor.target);
                slider.SetTargetPosition(motor.target);
            });
    });
}

Result<float> Physics::position(JointId joint) const {
    return guarded([&] {
        return on_axis(
            *engine_->find(joint).constraint, [](const JPH::HingeConstraint& hinge) { return hinge.GetCurrentAngle(); },
            [](const JPH::SliderConstraint& slider) { return slider.GetCurrentPosition(); });
    });
}

}  // namespace ludus::physics
