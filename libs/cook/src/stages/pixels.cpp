#include "stages/pixels.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"

namespace ludus {
namespace {

constexpr double kPi = std::numbers::pi;

// Works on IEEE 754 bit patterns, which order as the positive numbers do. So one vector maximum clears a sound image,
// and halves need no conversion.
template <class Bits>
PixelRepairs repair_samples(std::span<Bits> samples, Bits infinity, bool is_radiance) {
    constexpr Bits kMagnitude = std::numeric_limits<Bits>::max() >> 1U;
    const Bits mask = is_radiance ? std::numeric_limits<Bits>::max() : kMagnitude;
    Bits worst = 0;
    for (const Bits sample : samples) worst = std::max<Bits>(worst, sample & mask);
    if (worst < infinity) return {};

    Bits brightest = 0;
    for (const Bits sample : samples) brightest = std::max(brightest, sample < infinity ? sample : Bits{0});
    PixelRepairs repairs;
    for (Bits& sample : samples) {
        if ((sample & mask) < infinity || (sample & kMagnitude) == 0) continue;
        ++((sample & kMagnitude) >= infinity ? repairs.non_finite : repairs.negative);
        sample = sample == infinity ? brightest : Bits{0};
    }
    return repairs;
}

Image linear_row(const ImageView& image, std::size_t y, Transfer transfer) {
    const ImageShape shape{image.shape.width, 1, image.shape.format};
    return to_float({shape, image.pixels.subspan(y * shape.bytes(), shape.bytes())}, transfer, 3);
}

// A latitude-longitude row's integral of the cosine: π sin²θ between its edges, as far as the horizon.
double row_weight(std::size_t y, const ImageShape& shape) {
    const auto cap = [&](std::size_t edge) {
        const double sine = std::sin(std::min(static_cast<double>(edge) / shape.height, 0.5) * kPi);
        return kPi * sine * sine;
    };
    return cap(y + 1) - cap(y);
}

// Clarberg's map gives each pixel the same solid angle, and a cosine of 1 − r², where r = |u| + |v|.
double equal_area_weight(std::size_t x, std::size_t y, const ImageShape& shape) {
    const auto from_centre = [](std::size_t i, double size) {
        return std::abs(2 * static_cast<double>(i) + 1 - size) / size;
    };
    const double radius = from_centre(x, shape.width) + from_centre(y, shape.height);
    return std::max(0.0, 1 - radius * radius);
}

}  // namespace

PixelRepairs repair_pixels(Image& image, bool is_radiance) {
    constexpr std::uint16_t kHalfInfinity = 0x7C00;
    constexpr std::uint32_t kFloatInfinity = 0x7F800000;
    switch (image.shape.format.type) {
        case SampleType::F16: return repair_samples(image.samples<std::uint16_t>(), kHalfInfinity, is_radiance);
        case SampleType::F32: return repair_samples(image.samples<std::uint32_t>(), kFloatInfinity, is_radiance);
        default: return {};
    }
}

Vec3 northern_irradiance(const ImageView& sky, SkyMapping mapping, Encoding encoding) {
    struct Sum {
        DVec3 radiance{0};
        double weight = 0;
    };
    std::vector<Sum> rows(sky.shape.height);
    parallel_for(rows.size(), [&](std::size_t y) {
        Image row = linear_row(sky, y, encoding == Encoding::Srgb ? Transfer::Srgb : Transfer::Linear);
        const std::span<const Vec3> pixels = row.samples<Vec3>();
        const double band = row_weight(y, sky.shape);
        Sum sum;
        for (std::size_t x = 0; x < pixels.size(); ++x) {
            const double weight = mapping == SkyMapping::LatLong ? band : equal_area_weight(x, y, sky.shape);
            sum = {sum.radiance + weight * DVec3(pixels[x]), sum.weight + weight};
        }
        rows[y] = sum;
    });
    Sum total;
    for (const Sum& row : rows) total = {total.radiance + row.radiance, total.weight + row.weight};
    // Normalised weights make a uniform sky exact at any resolution.
    return total.radiance * (kPi / total.weight);
}

bool holds_normals(const ImageView& image) {
    // Grey pixels tell nothing: they are heights, or an atlas's background. The others must be many, be near unit
    // length, and face outwards on average. The margins allow for JPEG and for maps that were never renormalised.
    constexpr std::size_t kSamplesPerSide = 64;
    constexpr float kGrey = 0.15F;
    constexpr float kLengthMargin = 0.3F;
    constexpr float kMeanSlope = 0.35F;
    double samples = 0;
    double coloured = 0;
    double unit = 0;
    Vec3 sum(0);
    for (std::size_t y = 0; y < image.shape.height; y += 1 + image.shape.height / kSamplesPerSide) {
        Image row = linear_row(image, y, Transfer::Linear);
        for (std::size_t x = 0; x < image.shape.width; x += 1 + image.shape.width / kSamplesPerSide) {
            const Vec3 normal = row.samples<Vec3>()[x] * 2.0F - 1.0F;
            ++samples;
            if (std::abs(normal.z - normal.x) + std::abs(normal.z - normal.y) < kGrey) continue;
            ++coloured;
            if (normal.z > 0 && std::abs(length(normal) - 1) < kLengthMargin) ++unit;
            sum += normal;
        }
    }
    return coloured > 0.1 * samples && unit > 0.8 * coloured && length(Vec2(sum)) < kMeanSlope * sum.z;
}

}  // namespace ludus
