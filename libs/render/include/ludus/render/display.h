#pragma once

// The renderer's pictures are shown with the image library's tone mapping.

#include "ludus/image/display.h"  // IWYU pragma: export
