#pragma once

#include <memory>

#include "ludus/core/result.h"

namespace ludus {

/// An OpenGL context without a window or a display. It is current on the thread that made it until it is released.
using OffscreenContext = std::shared_ptr<void>;

/// On the first EGL device that has OpenGL 4.5; GPUs are listed before software.
[[nodiscard]] Result<OffscreenContext> open_offscreen_context();

}  // namespace ludus
