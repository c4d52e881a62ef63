#include "spectra/spectrum.h"

#include <algorithm>
#include <cmath>

#include "spectra/cie_tables.h"
#include "spectra/color_space.h"

namespace ludus::spectra {
namespace {

double wavelength(std::size_t sample) { return kFirstWavelength + kWavelengthStep * static_cast<double>(sample); }
DVec3 observer(std::size_t sample) { return {kCieX[sample], kCieY[sample], kCieZ[sample]}; }

/// What each sample of a reflectance adds to its colour.
const std::array<DVec3, kSampleCount>& reflection_weights() {
    static const auto weights = [] {
        std::array<DVec3, kSampleCount> result{};
        DVec3 white(0);
        for (std::size_t i = 0; i < kSampleCount; ++i) {
            result[i] = xyz_to_rec709(observer(i) * static_cast<double>(kD65[i]));
            white += result[i];
        }
        for (DVec3& weight : result) weight /= white;
        return result;
    }();
    return weights;
}

// The model of Jakob and Hanika, "A Low-Dimensional Function Space for Efficient Spectral Upsampling" (2019): a
// sigmoid of a parabola in the wavelength.
DVec3 powers(std::size_t sample) {
    const double t = 2 * static_cast<double>(sample) / (kSampleCount - 1) - 1;
    return {1, t, t * t};
}

double sigmoid(double x) { return 0.5 + x / (2 * std::sqrt(1 + x * x)); }

/// One step of Newton's method towards the parabola whose colour is `target`.
DVec3 refine(const DVec3& parabola, const DVec3& target) {
    DVec3 error = -target;
    DMat3 jacobian(0);
    for (std::size_t i = 0; i < kSampleCount; ++i) {
        const double x = dot(parabola, powers(i));
        const double slope = 0.5 / ((1 + x * x) * std::sqrt(1 + x * x));
        error += reflection_weights()[i] * sigmoid(x);
        jacobian += outerProduct(reflection_weights()[i] * slope, powers(i));
    }
    const DVec3 next = parabola - inverse(jacobian) * error;
    return std::isfinite(dot(next, next)) ? next : parabola;
}

}  // namespace

Spectrum from_samples(std::span<const Vec2> samples) {
    // Each value goes to its two neighbouring samples, so that a line narrower than their spacing keeps its energy.
    constexpr int kSubsteps = 20;
    Spectrum sums{};
    Spectrum weights{};
    std::size_t next = 0;
    for (std::size_t i = 0; i + 1 < kSampleCount; ++i) {
        for (int step = 0; step < kSubsteps; ++step) {
            const float share = (static_cast<float>(step) + 0.5F) / kSubsteps;
            const float at = static_cast<float>(wavelength(i)) + share * kWavelengthStep;
            while (next < samples.size() && samples[next].x <= at) ++next;
            weights[i] += 1 - share;
            weights[i + 1] += share;
            if (next == 0 || next == samples.size()) continue;
            const float t = (at - samples[next - 1].x) / (samples[next].x - samples[next - 1].x);
            const float value = std::lerp(samples[next - 1].y, samples[next].y, t);
            sums[i] += (1 - share) * value;
            sums[i + 1] += share * value;
        }
    }
    for (std::size_t i = 0; i < kSampleCount; ++i) sums[i] /= weights[i];
    return sums;
}

Spectrum blackbody(float kelvin) {
    // The second radiation constant and Wien's displacement constant, in nanometre kelvins (CODATA 2018).
    constexpr double kSecondRadiation = 1.438776877e7;
    constexpr double kWien = 2.897771955e6;
    const auto planck = [&](double at) { return 1 / (std::pow(at, 5) * std::expm1(kSecondRadiation / (at * kelvin))); };
    Spectrum spectrum{};
    for (std::size_t i = 0; i < kSampleCount && kelvin > 0; ++i) {
        spectrum[i] = static_cast<float>(planck(wavelength(i)) / planck(kWien / kelvin));
    }
    return spectrum;
}

Spectrum from_color(const Vec3& color) {
    // The target moves out from grey in stages, which keeps Newton's method near its solution.
    constexpr int kStages = 16;
    constexpr int kFinalSteps = 4;
    Spectrum spectrum{};
    const double scale = 2.0 * std::max({color.r, color.g, color.b});
    if (scale <= 0) return spectrum;
    DVec3 parabola(0);
    for (int step = 1; step <= kStages + kFinalSteps; ++step) {
        const double rest = 1 - std::min(1.0, static_cast<double>(step) / kStages);
        parabola = refine(parabola, mix(DVec3(color) / scale, DVec3(0.5), rest * rest));
    }
    for (std::size_t i = 0; i < kSampleCount; ++i) {
        spectrum[i] = static_cast<float>(scale * sigmoid(dot(parabola, powers(i))));
    }
    return spectrum;
}

Vec3 emitted_color(const Spectrum& spectrum) {
    DVec3 xyz(0);
    for (std::size_t i = 0; i < kSampleCount; ++i) xyz += observer(i) * static_cast<double>(spectrum[i]);
    return xyz.y > 0 ? xyz_to_rec709(xyz / xyz.y) : Vec3(0);
}

Vec3 reflected_color(const Spectrum& spectrum) {
    DVec3 color(0);
    for (std::size_t i = 0; i < kSampleCount; ++i) color += reflection_weights()[i] * static_cast<double>(spectrum[i]);
    return color;
}

}  // namespace ludus::spectra
