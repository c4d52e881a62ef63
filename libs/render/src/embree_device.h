#pragma once

#include <memory>
#include <new>
#include <string>

#include <embree4/rtcore.h>

#include "ludus/core/result.h"

namespace ludus {

using EmbreeDevice = std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)>;

/// Throws if a call on the device has failed.
inline void check_embree(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        fail(code::kInternalError, {}, std::string("Embree failed: ") + rtcGetErrorString(error));
}

/// It builds in the caller's TBB arena.
[[nodiscard]] inline EmbreeDevice new_embree_device() {
    EmbreeDevice device(rtcNewDevice(nullptr), rtcReleaseDevice);
    check_embree(device.get());
    return device;
}

}  // namespace ludus
