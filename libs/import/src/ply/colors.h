#pragma once

#include "ludus/core/math.h"
#include "ply/header.h"

namespace ludus::ply {

/// How a file stores its colours.
struct ColorTypes {
    Type color = Type::U8;
    std::optional<Type> alpha;
};

/// Turns colours as they were read into linear RGBA, or removes them if all are opaque white.
void decode_colors(Array<Vec4>& colors, const ColorTypes& types);

}  // namespace ludus::ply
