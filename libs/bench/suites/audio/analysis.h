#pragma once

// What can be told from a recording at kRate.

#include <functional>
#include <span>
#include <vector>

namespace ludus::bench::audio_suite {

inline constexpr int kRate = 48'000;

using Samples = std::span<const float>;
/// A value for each time, in seconds.
using Signal = std::function<double(double)>;

[[nodiscard]] std::size_t frames_in(double seconds, int rate = kRate);
[[nodiscard]] double seconds_in(std::size_t frames, int rate = kRate);
[[nodiscard]] double sine(double hertz, double seconds);
[[nodiscard]] std::vector<float> sampled(const Signal& signal, std::size_t frames, int rate = kRate);

/// Of an amplitude. Silence is −200 dB.
[[nodiscard]] double decibels(double ratio);
[[nodiscard]] double peak(Samples samples);
[[nodiscard]] double rms(Samples samples);
/// The peak of the difference, in decibels below the peak of `expected`.
[[nodiscard]] double error_db(Samples observed, Samples expected);
/// Of one tone. Others do not disturb it if all have whole periods in the samples.
[[nodiscard]] double amplitude(Samples samples, double hertz);
/// Of a pure tone, from its rising zero crossings.
[[nodiscard]] double frequency(Samples samples);
/// When an impulse response first reaches a tenth of its peak, in seconds.
[[nodiscard]] double onset(Samples response);
/// The largest normalised cross-correlation: 1 if they differ only in delay and level.
[[nodiscard]] double likeness(Samples a, Samples b);

/// Schroeder's (1965) backward integral: the energy still to come at each frame, in decibels below all of it.
[[nodiscard]] std::vector<double> decay_curve(Samples response);
/// The time for 60 dB, by the least-squares line through a fall of 20 dB that begins `from_db` below the start. ISO
/// 3382's T20 begins at 5.
[[nodiscard]] double decay_seconds(std::span<const double> curve, double from_db);

}  // namespace ludus::bench::audio_suite
