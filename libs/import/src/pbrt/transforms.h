#pragma once

#include <optional>

#include "ludus/core/math.h"

namespace ludus::pbrt {

class Tokenizer;

/// Each reads the arguments of the directive of its name, with or without brackets.
[[nodiscard]] Affine read_translate(Tokenizer& tokens);
[[nodiscard]] Affine read_scale(Tokenizer& tokens);
[[nodiscard]] Affine read_rotate(Tokenizer& tokens);

[[nodiscard]] Affine read_matrix(Tokenizer& tokens);

struct LookAt {
    Affine to_camera;
    double distance;  ///< From the eye to the target.
};

[[nodiscard]] LookAt read_look_at(Tokenizer& tokens);

/// Applies `second` after `first`.
[[nodiscard]] inline Affine compose(const Affine& second, const Affine& first) {
    const DMat3 basis(second);
    return {basis * first[0], basis * first[1], basis * first[2], basis * first[3] + second[3]};
}

[[nodiscard]] inline Affine scaling(const DVec3& factors, const DVec3& offset = DVec3(0)) {
    return {DVec3(factors.x, 0, 0), DVec3(0, factors.y, 0), DVec3(0, 0, factors.z), offset};
}

[[nodiscard]] bool is_finite(const Affine& transform);
/// Nothing for a transform that flattens space.
[[nodiscard]] std::optional<Affine> invert(const Affine& transform);

}  // namespace ludus::pbrt
