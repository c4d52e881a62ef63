#pragma once

// Starting Jolt, and passing values to and from it.

#include <string_view>

#include <Jolt/Physics/Collision/Shape/Shape.h>

#include "ludus/runtime/physics/body.h"
#include "require_within.h"

namespace ludus::physics {

/// Once in a process, before anything of Jolt's allocates.
void start_jolt();

/// A mesh that stops bodies from behind too: scenes that were made to be looked at wind their walls either way.
[[nodiscard]] JPH::ShapeRefC two_sided(const JPH::Shape* mesh);
void register_two_sided();

[[nodiscard]] inline JPH::Vec3 to_jolt(const Vec3& v) { return {v.x, v.y, v.z}; }
[[nodiscard]] inline JPH::Quat to_jolt(const Quat& q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
[[nodiscard]] inline Vec3 from_jolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
[[nodiscard]] inline Quat from_jolt(JPH::QuatArg q) { return {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}; }

// Jolt takes its arguments on trust. These throw INVALID_ARGUMENT, also for what is not a number.

using runtime::require_within;
void require(bool holds, std::string_view otherwise);
/// To either side, on each axis.
void require_each_within(std::string_view what, const Vec3& value, float most);
void require_pose(const Pose& pose);
/// The bound of masses, forces and the like. Their squares still fit a float.
inline constexpr float kHuge = 1e15F;

}  // namespace ludus::physics
