#include "pbrt/transforms.h"

#include <array>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "pbrt/tokenizer.h"

namespace ludus::pbrt {
namespace {

template <std::size_t Count>
std::array<double, Count> read_arguments(Tokenizer& tokens) {
    const bool is_list = tokens.accept('[');
    std::array<double, Count> values{};
    for (double& value : values) value = tokens.number();
    if (is_list && !tokens.accept(']')) tokens.expected("]");
    return values;
}

}  // namespace

Affine read_translate(Tokenizer& tokens) {
    const auto [x, y, z] = read_arguments<3>(tokens);
    return scaling(DVec3(1), {x, y, z});
}

Affine read_scale(Tokenizer& tokens) {
    const auto [x, y, z] = read_arguments<3>(tokens);
    return scaling({x, y, z});
}

Affine read_rotate(Tokenizer& tokens) {
    const auto [degrees, x, y, z] = read_arguments<4>(tokens);
    if (degrees == 0) return Affine{1};
    if (DVec3(x, y, z) == DVec3(0)) tokens.refuse("the axis of Rotate has no length");
    const DVec3 axis = normalize(DVec3(x, y, z));
    // Quarter turns are made exact, so that what was level stays level.
    const bool is_square = std::fmod(degrees, 90) == 0;
    const auto tidy = [&](double value) { return is_square ? std::round(value) : value; };
    const double sine = tidy(std::sin(glm::radians(degrees)));
    const double cosine = tidy(std::cos(glm::radians(degrees)));
    // Rodrigues' formula.
    const auto turn = [&](const DVec3& v) {
        return v * cosine + cross(axis, v) * sine + axis * dot(axis, v) * (1 - cosine);
    };
    return {turn({1, 0, 0}), turn({0, 1, 0}), turn({0, 0, 1}), DVec3(0)};
}

LookAt read_look_at(Tokenizer& tokens) {
    const std::array<double, 9> v = read_arguments<9>(tokens);
    const DVec3 eye(v[0], v[1], v[2]);
    const DVec3 target(v[3], v[4], v[5]);
    const DVec3 ahead = normalize(target - eye);
    const DVec3 right = normalize(cross(DVec3(v[6], v[7], v[8]), ahead));
    const std::optional<Affine> to_camera = invert({right, cross(ahead, right), ahead, eye});
    if (!to_camera)
        tokens.refuse("LookAt needs a target apart from its eye, and an up vector that is not along the view");
    return {*to_camera, distance(eye, target)};
}

Affine read_matrix(Tokenizer& tokens) {
    const std::array<double, 16> m = read_arguments<16>(tokens);
    // Exporters that invert a matrix in single precision leave about this much in its last row.
    constexpr double kRoundOff = 1e-4;
    if (m[15] == 0 || length(DVec3(m[3], m[7], m[11])) > kRoundOff * std::abs(m[15])) {
        tokens.refuse("the matrix is not affine: pbrt lists it by columns, so the translation is values 13 to 15");
    }
    return Affine(m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]) / m[15];
}

bool is_finite(const Affine& transform) {
    return std::isfinite(dot(transform[0] + transform[1] + transform[2] + transform[3], DVec3(1)));
}

std::optional<Affine> invert(const Affine& transform) {
    const DMat3 basis = inverse(DMat3(transform));
    const Affine result(basis[0], basis[1], basis[2], -(basis * transform[3]));
    return is_finite(result) ? std::optional(result) : std::nullopt;
}

}  // namespace ludus::pbrt
