#include "ludus/viewport/offscreen.h"

#include <array>

#include <epoxy/egl.h>

namespace ludus {
namespace {

OffscreenContext context_on(EGLDeviceEXT device) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE || eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) return {};
    constexpr auto kAttributes =
        std::to_array<EGLint>({EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                               EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE});
    EGLContext context = eglCreateContext(display, nullptr, nullptr, kAttributes.data());
    if (context == nullptr) return {};
    const OffscreenContext owner(context, [display](EGLContext owned) {
        eglMakeCurrent(display, nullptr, nullptr, nullptr);
        eglDestroyContext(display, owned);
    });
    return eglMakeCurrent(display, nullptr, nullptr, context) == EGL_TRUE ? owner : nullptr;
}

}  // namespace

Result<OffscreenContext> open_offscreen_context() {
    return guarded([] {
        std::array<EGLDeviceEXT, 32> devices{};
        EGLint count = 0;
        if (epoxy_has_egl() && epoxy_has_egl_extension(nullptr, "EGL_EXT_platform_device")) {
            eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        }
        for (EGLDeviceEXT device : std::span(devices).first(static_cast<std::size_t>(count))) {
            if (OffscreenContext context = context_on(device)) return context;
        }
        fail(code::kDeviceUnavailable, {}, "No EGL device has OpenGL 4.5. Install the GPU's graphics driver, or Mesa.");
    });
}

}  // namespace ludus
