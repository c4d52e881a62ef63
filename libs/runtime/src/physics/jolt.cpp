#include "physics/jolt.h"

#include <mutex>

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

namespace ludus::physics {

void start_jolt() {
    static std::once_flag once;
    std::call_once(once, [] {
        // A program that uses Jolt itself may have started it, with an allocator of its own.
        if (JPH::Factory::sInstance == nullptr) {
            JPH::RegisterDefaultAllocator();
            JPH::Factory::sInstance = new JPH::Factory;
            JPH::RegisterTypes();
        }
        register_two_sided();
    });
}

void require(bool holds, std::string_view otherwise) {
    if (!holds) fail(code::kInvalidArgument, {"physics"}, std::string(otherwise));
}

void require_each_within(std::string_view what, const Vec3& value, float most) {
    for (int axis = 0; axis < 3; ++axis) require_within(what, value[axis], -most, most);
}

void require_pose(const Pose& pose) {
    require_each_within("a position", pose.position, kFarthest);
    require_within("the length of a rotation's quaternion", length(pose.rotation), 0.5F, 2);
}

}  // namespace ludus::physics
