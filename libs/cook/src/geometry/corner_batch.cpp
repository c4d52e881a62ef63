#include "geometry/corner_batch.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace ludus {
namespace {

// Zero stays zero, without the branch that would keep the loop from being vectorised.
Vec3 unit_in_plane(const Vec3& vector, const Vec3& normal) {
    const Vec3 flat = vector - normal * dot(normal, vector);
    return flat * (1 / std::sqrt(dot(flat, flat) + std::numeric_limits<float>::min()));
}

// Abramowitz and Stegun's formula 4.4.46, good to 2e-8. Unlike the C library's, it has the same bits everywhere.
float arc_cosine(float cosine) {
    constexpr float kRightAngle = std::numbers::pi_v<float> / 2;
    constexpr std::array kCoefficients{-0.0012624911F, 0.0066700901F, -0.0170881256F, 0.0308918810F,
                                       -0.0501743046F, 0.0889789874F, -0.2145988016F, 1.5707963050F};
    const float x = std::abs(cosine);
    float polynomial = 0;
    for (const float coefficient : kCoefficients) polynomial = polynomial * x + coefficient;
    return kRightAngle - std::copysign(kRightAngle - std::sqrt(std::abs(1 - x)) * polynomial, cosine);
}

}  // namespace

void CornerBatch::weigh(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 normal = normals_.get(i);
        const float cosine = dot(unit_in_plane(one_edges_.get(i), normal), unit_in_plane(other_edges_.get(i), normal));
        tangents_.set(i, unit_in_plane(tangents_.get(i), normal) * arc_cosine(cosine));
    }
}

}  // namespace ludus
