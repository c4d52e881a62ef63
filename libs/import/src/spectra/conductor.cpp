// A normal reflectance leaves a conductor one degree of freedom (Gulbrandsen, "Artist Friendly Metallic Fresnel",
// 2014). The fit spends it on the oblique angles.

#include <algorithm>
#include <cmath>

#include "spectra/spectrum.h"

namespace ludus::spectra {
namespace {

constexpr std::array<double, 5> kObliqueCosines{0.8, 0.6, 0.4, 0.25, 0.1};
// Gold's red is above 1 in Rec. 709, which no index gives.
constexpr double kLeastReflectance = 1e-4;
constexpr double kMostReflectance = 0.9999;
constexpr double kLeastEta = 1e-5;
// Above any real material's. A perfect mirror would otherwise fit as well with an index of thousands.
constexpr double kMostEta = 8;

/// Fresnel's reflectance for unpolarised light.
double reflectance(double eta, double k, double cosine) {
    const double sine2 = 1 - cosine * cosine;
    const double real = eta * eta - k * k - sine2;
    const double modulus = std::sqrt(real * real + 4 * eta * eta * k * k);
    const double twice_a_cosine = std::sqrt(std::max(0.0, 2 * (modulus + real))) * cosine;
    const double s_sum = modulus + cosine * cosine;
    const double p_sum = modulus * cosine * cosine + sine2 * sine2;
    const double s = (s_sum - twice_a_cosine) / (s_sum + twice_a_cosine);
    return s * (1 + (p_sum - twice_a_cosine * sine2) / (p_sum + twice_a_cosine * sine2)) / 2;
}

double k_for(double normal, double eta) {
    return std::sqrt(std::max(0.0, (normal * (eta + 1) * (eta + 1) - (eta - 1) * (eta - 1)) / (1 - normal)));
}

/// The error has more than one minimum, so the whole range is scanned, and then the neighbourhood of the best.
double best_eta(double normal, const std::array<double, kObliqueCosines.size()>& oblique) {
    constexpr int kSteps = 32;
    constexpr int kRounds = 3;
    const double bound = std::log((1 + std::sqrt(normal)) / (1 - std::sqrt(normal)));
    double best = 0;
    double least_error = std::numeric_limits<double>::infinity();
    double reach = bound;
    for (int round = 0; round < kRounds; ++round, reach *= 2.0 / kSteps) {
        const double centre = best;
        for (int step = 0; step <= kSteps; ++step) {
            const double log_eta =
                std::clamp(centre + reach * (2.0 * step / kSteps - 1), -bound, std::min(bound, std::log(kMostEta)));
            const double eta = std::exp(log_eta);
            double error = 0;
            for (std::size_t i = 0; i < oblique.size(); ++i) {
                const double miss = reflectance(eta, k_for(normal, eta), kObliqueCosines[i]) - oblique[i];
                error += miss * miss * kObliqueCosines[i];
            }
            if (error < least_error) best = log_eta;
            least_error = std::min(least_error, error);
        }
    }
    return std::exp(best);
}

}  // namespace

Conductor fit_conductor(const Spectrum& eta, const Spectrum& k, float outside) {
    const auto color_at = [&](double cosine) {
        Spectrum reflected{};
        for (std::size_t i = 0; i < kSampleCount; ++i) {
            const double relative_eta = std::max<double>(eta[i] / outside, kLeastEta);
            reflected[i] = static_cast<float>(reflectance(relative_eta, k[i] / outside, cosine));
        }
        return clamp(DVec3(reflected_color(reflected)), kLeastReflectance, kMostReflectance);
    };
    const DVec3 normal = color_at(1);
    std::array<DVec3, kObliqueCosines.size()> colors{};
    std::ranges::transform(kObliqueCosines, colors.begin(), color_at);

    Conductor conductor{.reflectance = normal};
    for (int channel = 0; channel < 3; ++channel) {
        std::array<double, kObliqueCosines.size()> oblique{};
        std::ranges::transform(colors, oblique.begin(), [&](const DVec3& color) { return color[channel]; });
        const double fitted = best_eta(normal[channel], oblique);
        conductor.eta[channel] = static_cast<float>(fitted) * outside;
        conductor.k[channel] = static_cast<float>(k_for(normal[channel], fitted)) * outside;
    }
    return conductor;
}

}  // namespace ludus::spectra
