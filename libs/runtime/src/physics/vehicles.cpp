#include <algorithm>

#include <Jolt/Physics/Vehicle/VehicleCollisionTester.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

constexpr std::size_t kMostAxles = 16;

/// Jolt leaves a wheel's contact uninitialised until it has one, and yet saves it.
struct WheelContact : JPH::Wheel {
    static void clear(JPH::Wheel& wheel) {
        for (const auto member :
             {&WheelContact::mContactPosition, &WheelContact::mContactNormal, &WheelContact::mContactLateral})
            wheel.*member = JPH::Vec3::sZero();
    }
};

float total_drive(std::span<const Axle> axles) {
    return std::ranges::fold_left(axles, 0.0F, [](float sum, const Axle& axle) { return sum + axle.drive; });
}

void require_sound(const Vehicle& vehicle) {
    require(vehicle.chassis.motion == Motion::Dynamic, "a vehicle's chassis must be dynamic");
    require_within("the number of axles", static_cast<double>(vehicle.axles.size()), 1, kMostAxles);
    for (const Axle& axle : vehicle.axles) {
        require_each_within("an axle's mount", axle.mount, kFarthest);
        require_within("an axle's steering angle", axle.max_steer, -1.5F, 1.5F);
        require_within("an axle's share of the torque", axle.drive, 0, kHuge);
    }
    require(total_drive(vehicle.axles) > 0, "a vehicle needs a driven axle");
    const Drivetrain& parts = vehicle.drivetrain;
    for (const float size : {parts.wheel_radius, parts.wheel_width, parts.travel})
        require_within("a wheel's radius, width or travel", size, kLeastSize, kFarthest);
    for (const float value : {parts.stiffness, parts.damping, parts.engine_torque, parts.brake_torque})
        require_within("a vehicle's stiffness, damping or torque", value, 0, kHuge);
}

JPH::Ref<JPH::WheelSettings> make_wheel(const Axle& axle, float side, const Drivetrain& parts) {
    auto* wheel = new JPH::WheelSettingsWV;
    wheel->mPosition = to_jolt(axle.mount * Vec3(side, 1, 1));
    wheel->mRadius = parts.wheel_radius;
    wheel->mWidth = parts.wheel_width;
    wheel->mSuspensionMinLength = 0;
    wheel->mSuspensionMaxLength = parts.travel;
    wheel->mSuspensionSpring = {JPH::ESpringMode::StiffnessAndDamping, parts.stiffness, parts.damping};
    wheel->mMaxSteerAngle = axle.max_steer;
    wheel->mMaxBrakeTorque = parts.brake_torque;
    wheel->mMaxHandBrakeTorque = axle.max_steer == 0 ? parts.brake_torque : 0;
    return wheel;
}

JPH::VehicleConstraint& find_vehicle(Engine& engine, BodyId id) {
    const std::vector<Index>& joints = engine.find(id).joints;
    const auto found = std::ranges::find_if(
        joints, [&](Index slot) { return std::holds_alternative<Undercarriage>(engine.joints[slot].kind); });
    require(found != joints.end(), "that is not a vehicle");
    return static_cast<JPH::VehicleConstraint&>(*engine.joints[*found].constraint);
}

}  // namespace

JPH::Ref<JPH::Constraint> realise(const Undercarriage& wheels, Engine& engine, JPH::Body& chassis) {
    JPH::VehicleConstraintSettings settings;
    auto* controller = new JPH::WheeledVehicleControllerSettings;
    settings.mController = controller;
    controller->mEngine.mMaxTorque = wheels.drivetrain.engine_torque;
    for (const Axle& axle : wheels.axles) {
        const auto left = static_cast<int>(settings.mWheels.size());
        for (const float side : {1.0F, -1.0F}) settings.mWheels.push_back(make_wheel(axle, side, wheels.drivetrain));
        if (axle.drive == 0) continue;
        controller->mDifferentials.push_back({.mLeftWheel = left,
                                              .mRightWheel = left + 1,
                                              .mEngineTorqueRatio = axle.drive / total_drive(wheels.axles)});
    }
    auto* vehicle = new JPH::VehicleConstraint(chassis, settings);
    for (JPH::Wheel* wheel : vehicle->GetWheels()) WheelContact::clear(*wheel);
    vehicle->SetVehicleCollisionTester(new JPH::VehicleCollisionTesterCastCylinder(kMovingLayer));
    engine.system.AddStepListener(vehicle);
    return vehicle;
}

void unlisten(JPH::Constraint& vehicle, Engine& engine) {
    engine.system.RemoveStepListener(&static_cast<JPH::VehicleConstraint&>(vehicle));
}

Result<BodyId> Physics::add(const Vehicle& vehicle) {
    return guarded([&] {
        require_sound(vehicle);
        const BodyId id = engine_->insert(make_record(vehicle.chassis));
        engine_->insert(JointRecord{Undercarriage{vehicle.axles, vehicle.drivetrain}, {id.slot, kNone}});
        return id;
    });
}

Result<> Physics::drive(BodyId vehicle, const Controls& controls) {
    return guarded([&] {
        JPH::VehicleConstraint& driven = find_vehicle(*engine_, vehicle);
        for (const float value : {controls.throttle, controls.steering})
            require_within("the throttle or the steering", value, -1, 1);
        for (const float value : {controls.brake, controls.hand_brake}) require_within("a brake", value, 0, 1);
        auto& driver = static_cast<JPH::WheeledVehicleController&>(*driven.GetController());
        // Only sleep keeps a parked car from creeping down a slope, so the same controls must not wake it.
        const Controls before{driver.GetForwardInput(), driver.GetRightInput(), driver.GetBrakeInput(),
                              driver.GetHandBrakeInput()};
        if (controls != before) engine_->jolt().ActivateBody(engine_->jolt_id(vehicle.slot));
        driver.SetDriverInput(controls.throttle, controls.steering, controls.brake, controls.hand_brake);
    });
}

Result<std::vector<WheelState>> Physics::wheels(BodyId vehicle) const {
    return guarded([&] {
        const JPH::VehicleConstraint& driven = find_vehicle(*engine_, vehicle);
        std::vector<WheelState> states;
        for (JPH::uint i = 0; i < driven.GetWheels().size(); ++i) {
            const JPH::Wheel& wheel = *driven.GetWheel(i);
            const JPH::Mat44 place = driven.GetWheelWorldTransform(i, -JPH::Vec3::sAxisX(), JPH::Vec3::sAxisY());
            states.push_back({{from_jolt(place.GetTranslation()), from_jolt(place.GetQuaternion())},
                              wheel.GetSettings()->mSuspensionMaxLength - wheel.GetSuspensionLength(),
                              wheel.GetAngularVelocity(),
                              wheel.HasContact()});
        }
        return states;
    });
}

}  // namespace ludus::physics
