#include "analysis.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ludus::bench::audio_suite {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

double dot(Samples a, Samples b) {
    const Samples common = a.first(std::min(a.size(), b.size()));
    return std::inner_product(common.begin(), common.end(), b.begin(), 0.0);
}

}  // namespace

std::size_t frames_in(double seconds, int rate) { return static_cast<std::size_t>(std::llround(seconds * rate)); }
double seconds_in(std::size_t frames, int rate) { return static_cast<double>(frames) / rate; }
double sine(double hertz, double seconds) { return std::sin(kTurn * hertz * seconds); }

std::vector<float> sampled(const Signal& signal, std::size_t frames, int rate) {
    std::vector<float> samples(frames);
    for (std::size_t i = 0; i < frames; ++i) samples[i] = static_cast<float>(signal(seconds_in(i, rate)));
    return samples;
}

double decibels(double ratio) { return 20 * std::log10(std::max(ratio, 1e-10)); }

double peak(Samples samples) {
    return std::abs(std::ranges::max(samples, {}, [](float sample) { return std::abs(sample); }));
}

double rms(Samples samples) { return std::sqrt(dot(samples, samples) / static_cast<double>(samples.size())); }

double error_db(Samples observed, Samples expected) {
    std::vector<float> difference(expected.size());
    std::ranges::transform(observed, expected, difference.begin(), std::minus());
    return decibels(peak(difference) / peak(expected));
}

double amplitude(Samples samples, double hertz) {
    double real = 0;
    double imaginary = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double phase = kTurn * hertz * seconds_in(i);
        real += samples[i] * std::cos(phase);
        imaginary += samples[i] * std::sin(phase);
    }
    return 2 * std::hypot(real, imaginary) / static_cast<double>(samples.size());
}

double frequency(Samples samples) {
    std::vector<double> crossings;
    for (std::size_t i = 1; i < samples.size(); ++i) {
        if (samples[i - 1] < 0 && samples[i] >= 0)
            crossings.push_back(seconds_in(i) - double{samples[i]} / (samples[i] - samples[i - 1]) / kRate);
    }
    if (crossings.size() < 2) return 0;
    return static_cast<double>(crossings.size() - 1) / (crossings.back() - crossings.front());
}

double onset(Samples response) {
    const double threshold = peak(response) / 10;
    const auto first = std::ranges::find_if(response, [&](float sample) { return std::abs(sample) >= threshold; });
    return seconds_in(static_cast<std::size_t>(first - response.begin()));
}

double likeness(Samples a, Samples b) {
    double best = 0;
    for (std::size_t lag = 0; lag < std::min(a.size(), b.size()); ++lag)
        best = std::max({best, dot(a.subspan(lag), b), dot(a, b.subspan(lag))});
    return best / std::sqrt(dot(a, a) * dot(b, b));
}

std::vector<double> decay_curve(Samples response) {
    std::vector<double> curve(response.size());
    double energy = 0;
    for (std::size_t i = response.size(); i-- > 0;) curve[i] = energy += double{response[i]} * response[i];
    for (double& value : curve) value = decibels(energy > 0 ? std::sqrt(value / energy) : 0);
    return curve;
}

double decay_seconds(std::span<const double> curve, double from_db) {
    const auto below = [&](double db) { return std::ranges::lower_bound(curve, -db, std::greater()); };
    const std::span<const double> fall(below(from_db), below(from_db + 20));
    double rise = 0;
    double spread = 0;
    for (std::size_t i = 0; i < fall.size(); ++i) {
        const double from_middle = seconds_in(i) - seconds_in(fall.size() - 1) / 2;
        rise += from_middle * fall[i];
        spread += from_middle * from_middle;
    }
    return rise < 0 ? -60 * spread / rise : 0;
}

}  // namespace ludus::bench::audio_suite
