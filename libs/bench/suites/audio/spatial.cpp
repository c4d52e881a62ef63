#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "cases.h"
#include "studio.h"

namespace ludus::bench::audio_suite {
namespace {

using runtime::Emitter;
using runtime::Falloff;
using runtime::Listener;
using runtime::Room;
using runtime::Voice;

constexpr Check kSide{"a source is louder on its own side, and more so as it moves there"};
constexpr Check kMirrored{"balance against that of the mirrored source", within(0.01)};
constexpr Check kTurned{"balance for a listener who has turned, 10,000 km away", within(0.01)};
constexpr Check kAttenuation{"attenuation against the model", within(0.5), "dB"};
constexpr Check kDoppler{"pitch against Doppler's formula", within_percent(1), "Hz"};
// The HRTF's own table is 0.17 ms from the sphere at 90°, so the orbit is taken as a whole.
constexpr Check kEarDelay{"delay between the ears: RMS distance from Woodworth's formula", at_most(0.1), "ms"};
constexpr Check kHeadShadow{"the head's shadow for a source at the right", at_least(6), "dB"};
constexpr Check kPinna{"likeness of the responses from ahead and from behind or above", at_most(0.95)};
constexpr Check kOcclusion{"loss through a wall, or none through the door", within(1), "dB"};
constexpr Check kDecay{"reverberation time at 1 and 5 kHz, against Sabine's formula", within_percent(10), "s"};
constexpr Check kDry{"the tail in the open air", at_most(-100), "dB"};

constexpr double kHertz = 1000;
constexpr double kSoundSpeed = 343.3;
constexpr auto kDashed = Series::Style::Dashed;
constexpr auto kPoints = Series::Style::Points;

Voice start_tone(Studio& studio, const Signal& tone = [](double t) { return sine(kHertz, t); }) {
    return unwrap(studio.audio.play(studio.mono(sampled(tone, kRate / 10)), {.loop = true, .emitter = Emitter{}}));
}

/// Once the gains and filters have followed a change.
Take settled(Studio& studio) {
    studio.record(0.02);
    return studio.record(0.02);
}

/// Clockwise from straight ahead, as seen from above.
DVec3 bearing(Run& run, double degrees) {
    const double right = std::sin(glm::radians(degrees));
    return {run.planted("left-handed") ? -right : right, 0, -std::cos(glm::radians(degrees))};
}

void orbit(Run& run) {
    Studio studio(run);
    const Voice voice = start_tone(studio);
    const auto balance = [&](const Listener& listener, const DVec3& offset) {
        unwrap(studio.audio.set_listener(listener));
        unwrap(studio.audio.place(voice, {listener.position + offset}));
        const Take take = settled(studio);
        return (rms(take.right) - rms(take.left)) / (rms(take.right) + rms(take.left));
    };
    Series series{"balance"};
    double before = 0;
    for (int degrees = 0, step = run.size("orbit-step", 15, 3); degrees <= 180; degrees += std::max(step, 1)) {
        const std::string where = fmt::format("{}°", degrees);
        const DVec3 offset = bearing(run, degrees);
        const double seen = balance({}, offset);
        const double mirrored = balance({}, bearing(run, -degrees));
        if (degrees % 180 != 0) run.require(kSide, seen > 0 && (degrees > 90 || seen > before - 1e-6), where);
        run.compare(kMirrored, seen, -mirrored, where);
        // Facing +x, the right ear is towards +z.
        const DVec3 turned(-offset.z, 0, std::sin(glm::radians<double>(degrees)));
        run.compare(kTurned, balance({.position = {1e7, 0, 1e7}, .forward = {1, 0, 0}}, turned), seen, where);
        series.points.insert(series.points.begin(), {-static_cast<double>(degrees), mirrored});
        series.points.push_back({static_cast<double>(degrees), before = seen});
    }
    run.plot(
        {"Orbit, on loudspeakers", {"bearing, degrees to the right"}, {"(right − left) / (right + left)"}, {series}});
}

void approach(Run& run) {
    struct Law {
        std::string name;
        Emitter emitter;
        Signal gain;  ///< Of the distance, by OpenAL 1.1's clamped models.
    };
    const std::array<Law, 3> laws{{{"inverse", {}, [](double d) { return 1 / std::max(d, 1.0); }},
                                   {"inverse from 2 to 20 m, rolloff 3",
                                    {.near = 2, .far = 20, .rolloff = 3},
                                    [](double d) { return 2 / (2 + 3 * (std::clamp(d, 2.0, 20.0) - 2)); }},
                                   {"linear to 50 m", {.falloff = Falloff::Linear, .far = 50}, [](double d) {
                                        return 1 - (std::max(d, 1.0) - 1) / 49;
                                    }}}};
    const double units = run.planted("wrong-units") ? 1 / 0.3048 : 1;
    const auto blocks = run.size("approach-blocks", 40, 200);
    Plot plot{"Approach", {"distance, m", true}, {"level, dB"}, {{"model", {}, kDashed}}};
    for (const Law& law : laws) {
        Studio studio(run);
        const Voice voice = start_tone(studio);
        const auto level_at = [&](double distance) {
            Emitter emitter = law.emitter;
            emitter.position = {0, 0, -distance * units};
            unwrap(studio.audio.place(voice, emitter));
            const Take take = studio.record(kBlockSeconds);
            return amplitude(Samples(take.left).last(frames_in(4 / kHertz)), kHertz);  // After the gain's ramp.
        };
        const double full = level_at(0.1);
        plot.series.push_back({law.name, {}, kPoints});
        for (int block = blocks; block >= 0; --block) {
            const double distance = 0.5 * std::pow(80, static_cast<double>(block) / blocks);
            const double level = decibels(level_at(distance) / full);
            run.compare(kAttenuation, level, decibels(law.gain(distance)),
                        fmt::format("{}, {:.2f} m", law.name, distance));
            plot.series.back().points.push_back({distance, level});
            plot.series.front().points.push_back({distance, decibels(law.gain(distance))});
        }
        plot.series.front().points.push_back({1, std::nan("")});
    }
    run.plot(plot);
}

/// Source and listener meet at half time, 10 m apart.
void pass_by(Run& run, double source_speed, double listener_speed, Plot& plot) {
    constexpr double kWindow = 4 * kBlockSeconds;
    const double seconds = run.size("pass-seconds", 1.0, 4.0);
    const double units = run.planted("wrong-units") ? kBlockSeconds : 1;
    Studio studio(run);
    const Voice voice = start_tone(studio);
    Series heard{fmt::format("source at {} m/s, listener at {} m/s", source_speed, listener_speed), {}, kPoints};
    for (int window = 0; window * kWindow < seconds; ++window) {
        const double begin = window * kWindow - seconds / 2;
        const Take take = studio.record(kWindow, [&](double since) {
            const double t = begin + since + kBlockSeconds / 2;
            unwrap(studio.audio.set_listener({{listener_speed * t, 0, 0}, Vec3(listener_speed * units, 0, 0)}));
            unwrap(studio.audio.place(voice, {{source_speed * t, 0, -10}, Vec3(source_speed * units, 0, 0)}));
        });
        const double t = begin + kWindow / 2;
        const double along = (listener_speed - source_speed) * t;
        const double cosine = along / std::hypot(along, 10);  // Between +x and the way that the sound goes.
        const double expected =
            kHertz * (kSoundSpeed - listener_speed * cosine) / (kSoundSpeed - source_speed * cosine);
        const double hertz = frequency(rms(take.left) > rms(take.right) ? take.left : take.right);
        run.compare(kDoppler, hertz, expected, fmt::format("{}, {:.2f} s", heard.name, t));
        heard.points.push_back({t, hertz});
        plot.series.front().points.push_back({t, expected});
    }
    plot.series.front().points.push_back({0, std::nan("")});
    plot.series.push_back(std::move(heard));
}

std::vector<float> click() {
    std::vector<float> samples(kBlockFrames);
    samples[kBlockFrames / 2] = 1;  // After the fade with which an HRTF comes in.
    return samples;
}

void hear_by_hrtf(Run& run) {
    constexpr double kHeadRadius = 0.0875;
    Studio studio(run, {.headphones = !run.planted("plain-mix"), .limiter = false});
    const auto response = [&](const DVec3& position) {
        unwrap(studio.audio.play(studio.mono(click()), {.emitter = Emitter{position}}));
        return studio.record(0.015);
    };
    Plot plot{"Orbit, on headphones",
              {"bearing, degrees to the right"},
              {"delay of the left ear, ms"},
              {{"Woodworth's sphere of 8.75 cm", {}, kDashed}, {"heard", {}, kPoints}}};
    std::vector<float> errors;
    for (int degrees = -180; degrees < 180; degrees += 15) {
        const Take take = response(bearing(run, degrees));
        const double lateral = std::asin(std::sin(glm::radians<double>(degrees)));
        const double expected = 1000 * kHeadRadius / kSoundSpeed * (lateral + std::sin(lateral));
        const double delay = 1000 * (onset(take.left) - onset(take.right));
        errors.push_back(static_cast<float>(delay - expected));
        if (degrees == 90) run.check(kHeadShadow, decibels(rms(take.right) / rms(take.left)));
        plot.series[0].points.push_back({static_cast<double>(degrees), expected});
        plot.series[1].points.push_back({static_cast<double>(degrees), delay});
    }
    run.plot(plot);
    run.check(kEarDelay, rms(errors));
    run.measure({"delay between the ears: greatest distance from Woodworth's formula", "ms", Better::Neither},
                peak(errors));
    const Take ahead = response({0, 0, -1});
    run.check(kPinna, likeness(ahead.left, response({0, 0, 1}).left), "behind");
    run.check(kPinna, likeness(ahead.left, response({0, 1, 0}).left), "above");
}

/// The wall between the rooms is the plane z = 0, and its door is 1 m wide around x = 0.
float occlusion_between(const DVec3& a, const DVec3& b) {
    return a.z * b.z < 0 && std::abs(std::lerp(a.x, b.x, a.z / (a.z - b.z))) > 0.5 ? 1 : 0;
}

void walk_past_door(Run& run) {
    struct Tone {
        double hertz;
        double wall_db;
    };
    constexpr std::array<Tone, 2> kTones{{{200, -9}, {5000, -33}}};
    const DVec3 source(0, 1.5, -3);
    Studio studio(run);
    const Voice voice =
        start_tone(studio, [&](double t) { return sine(kTones[0].hertz, t) + sine(kTones[1].hertz, t); });
    Plot plot{"Past the door of the room with the source", {"x, m"}, {"loss, dB"}, {{"200 Hz"}, {"5 kHz"}}};
    for (int step = -12; step <= 12; ++step) {
        const DVec3 ear(step / 5.0, 1.5, 1.5);
        unwrap(studio.audio.set_listener({.position = ear, .forward = source - ear}));
        unwrap(studio.audio.place(voice, {source}));
        const Take open = settled(studio);
        const float occlusion = run.planted("plain-mix") ? 0 : occlusion_between(source, ear);
        unwrap(studio.audio.place(voice, {.position = source, .occlusion = occlusion}));
        const Take take = settled(studio);
        for (std::size_t i = 0; i < kTones.size(); ++i) {
            const double loss = decibels(amplitude(take.left, kTones[i].hertz) / amplitude(open.left, kTones[i].hertz));
            run.compare(kOcclusion, loss, std::abs(ear.x) < 0.75 ? 0 : kTones[i].wall_db,
                        fmt::format("{} Hz, x = {} m", kTones[i].hertz, ear.x));
            plot.series[i].points.push_back({ear.x, loss});
        }
    }
    run.plot(plot);
}

/// Sabine's formula: 0.161 s/m · V / (S α).
Room furnished(const DBounds& bounds, double absorption) {
    const DVec3 size = bounds.size();
    const double surface = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    return {bounds, static_cast<float>(0.161 * size.x * size.y * size.z / (surface * absorption)), 1};
}

/// A room has a time for each band, as in ISO 3382. A pip of 3 ms spans about 700 Hz.
std::vector<float> pip(double hertz) {
    constexpr double kSeconds = 0.003;
    return sampled([&](double t) { return sine(hertz, t) * std::pow(sine(0.5 / kSeconds, t), 2); },
                   frames_in(kSeconds));
}

void ring_in_rooms(Run& run) {
    const Room hall = furnished({{-6, 0, -14}, {6, 6, 0}}, 0.15);
    const Room study = furnished({{-3, 0, 0}, {3, 3, 4}}, 0.22);
    const Room church = furnished({{30, 0, 0}, {50, 12, 40}}, 0.13);
    const std::array rooms{run.planted("plain-mix") ? Room{{DVec3(-99), DVec3(99)}} : hall, study, church};
    const auto hear = [&](Samples sound, const DVec3& source, const DVec3& ear, double seconds) {
        Studio studio(run);
        unwrap(studio.audio.set_rooms(rooms));
        unwrap(studio.audio.set_listener({ear}));
        studio.record(0.05);  // A reverb fades to its settings.
        const Emitter emitter{.position = source, .occlusion = occlusion_between(source, ear)};
        unwrap(studio.audio.play(studio.mono(sound), {.emitter = emitter}));
        return studio.record(seconds);
    };
    const std::size_t direct = 2 * kBlockFrames;
    Plot plot{"Decay after a pip, without the direct sound", {"s"}, {"energy to come, dB"}};
    const auto ring = [&](const std::string& name, const DVec3& source, const DVec3& ear, const Room& room,
                          double from) {
        const auto decay_of = [&](Samples sound) {
            return decay_curve(Samples(hear(sound, source, ear, 1.2 * room.decay_seconds).left).subspan(direct));
        };
        for (const double hertz : {kHertz, 5 * kHertz}) {
            const std::string where = fmt::format("{}, at {} Hz", name, hertz);
            const std::vector<double> curve = decay_of(pip(hertz));
            run.compare(kDecay, decay_seconds(curve, from), room.decay_seconds, where);
            plot.series.push_back({fmt::format("{}: {:.2f} s by Sabine", where, room.decay_seconds)});
            for (std::size_t i = 0; i < curve.size() && curve[i] > -60; i += 200)
                plot.series.back().points.push_back({seconds_in(i), curve[i]});
        }
        run.measure({"a click's reverberation time over Sabine's, " + name, "×", Better::Neither},
                    decay_seconds(decay_of(click()), from) / room.decay_seconds);
    };
    ring("in the hall", {0, 1.5, -8}, {0, 1.5, -4}, hall, 5);
    ring("in the church", {40, 1.5, 10}, {40, 1.5, 14}, church, 5);
    ring("in the study", {0, 1.5, 1}, {0, 1.5, 3}, study, 5);
    ring("in the hall, heard from the study", {0, 1.5, -3}, {2, 1.5, 2}, hall, 15);  // Once the study has died away.
    run.plot(plot);
    const Take outside = hear(pip(kHertz), {20, 1.5, 0}, {20, 1.5, 2}, 0.2);
    run.check(kDry, decibels(peak(Samples(outside.left).subspan(direct)) / peak(outside.left)));
}

void listen(Run& run) {
    orbit(run);
    approach(run);
    Plot doppler{"Pass-by of a 1 kHz tone", {"s"}, {"Hz"}, {{"Doppler's formula", {}, kDashed}}};
    pass_by(run, 30, 0, doppler);
    pass_by(run, 0, -15, doppler);
    pass_by(run, 60, -40, doppler);
    run.plot(doppler);
    hear_by_hrtf(run);
    walk_past_door(run);
    ring_in_rooms(run);
}

}  // namespace

Case spatial() {
    return {.id = "audio/spatial",
            .topic = Topic::SpatialAudio,
            .contract =
                "A source that orbits, approaches and passes is heard on its own side, at the model's level and "
                "at Doppler's pitch, and on headphones with a head's shadow and, in the RMS over an orbit, a sphere's "
                "delay. A wall muffles it, and each of three rooms rings for its own time at 1 and at 5 kHz.",
            .inputs =
                "Generated tones and clicks. The references are OpenAL 1.1's distance models, Doppler's formula, "
                "Woodworth's spherical head and Sabine's reverberation time.",
            .workload = "121 bearings, three distance laws, three passes of 4 s, a door and three rooms.",
            .checks = {kSide, kMirrored, kTurned, kAttenuation, kDoppler, kEarDelay, kHeadShadow, kPinna, kOcclusion,
                       kDecay, kDry},
            .faults = {{"left-handed", {kSide, kTurned, kEarDelay, kHeadShadow}},
                       {"wrong-units", {kAttenuation, kDoppler}},
                       {"plain-mix", {kEarDelay, kPinna, kOcclusion, kDecay, kDry}}},
            .limitations = {"Rooms are given their reverberation time and sources their occlusion: no sound is traced "
                            "through the geometry.",
                            "The ears' delay at its worst bearing, and the decay of a click, most of whose energy lies "
                            "above 5 kHz, are measured and not checked."},
            .run = listen};
}

}  // namespace ludus::bench::audio_suite
