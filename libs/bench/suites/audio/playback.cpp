#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <sndfile.h>

#include "cases.h"
#include "ludus/runtime/random.h"
#include "studio.h"

namespace ludus::bench::audio_suite {
namespace {

using runtime::Playback;
using runtime::Voice;

constexpr Check kSum{"overlapping effects against their sum", at_most(-80), "dB"};
constexpr Check kLimited{"peak of a loud mix through the limiter", at_most(1.01)};
constexpr Check kAudible{"level of each voice under the voice policy", within(0.001)};
constexpr Check kCounted{"voices stolen and refused", exactly()};
constexpr Check kLifetime{"a voice's lifetime", within(kBlockSeconds), "s"};
constexpr Check kEnded{"voices that have ended are silent and free, and their handles are dead"};
constexpr Check kSeam{"a loop against the continuous signal", at_most(-60), "dB"};
constexpr Check kStream{"streamed music against its score", at_most(-80), "dB"};
constexpr Check kProgress{"a stream's position", within(1e-6), "s"};
constexpr Check kUnderruns{"underruns against the gaps in the signal", exactly()};
constexpr Check kResumed{"music that is heard across underruns", within_percent(1), "s"};
constexpr Check kDecoded{"level of a decoded tone", within(0.5), "dB"};
constexpr Check kTuned{"pitch of a decoded tone", within_percent(0.1), "Hz"};
constexpr Check kNamed{"a damaged file is named"};
constexpr Check kUndisturbed{"the music beside damaged files", at_most(-80), "dB"};

constexpr int kFloatWav = SF_FORMAT_WAV | SF_FORMAT_FLOAT;
constexpr int kFlac = SF_FORMAT_FLAC | SF_FORMAT_PCM_24;

/// It repeats every 0.1 s, and is steepest there, where a slip shows most.
double chord(double t) { return 0.3 * sine(440, t) + 0.2 * sine(1110, t) + 0.1 * sine(5030, t); }
/// It never repeats, and is never silent.
double music(double t) { return 0.3 + 0.2 * sine(330 + 7 * t, t) * sine(1.3, t); }

void overlap_effects(Run& run) {
    constexpr double kEffectSeconds = 0.2;
    const auto count = run.size("effects", 12U, 60U);
    Studio studio(run, {.max_voices = run.planted("too-few-voices") ? 3 : count, .limiter = false});
    Studio loud(run, {.max_voices = count, .limiter = true});
    runtime::Random random(run.seed());
    std::vector<float> sum(frames_in(3 * kEffectSeconds));
    for (unsigned i = 0; i < count; ++i) {
        const double hertz = random.uniform(100, 8000);
        const auto ring = [&](double t) { return sine(hertz, t) * std::pow(sine(0.5 / kEffectSeconds, t), 2); };
        const std::vector<float> effect = sampled(ring, frames_in(kEffectSeconds));
        const std::size_t start = frames_in(random.uniform(0, 2 * kEffectSeconds));
        const Playback playback{.gain = static_cast<float>(random.uniform(0.2, 2)), .delay_seconds = seconds_in(start)};
        unwrap(studio.audio.play(studio.stereo(effect), playback));
        unwrap(loud.audio.play(loud.stereo(effect), playback));
        for (std::size_t j = 0; j < effect.size(); ++j) sum[start + j] += playback.gain * effect[j];
    }
    run.input("the effects' sum", bytes_of(sum));
    const Take take = studio.record(3 * kEffectSeconds);
    run.check(kSum, error_db(take.left, sum), "left");
    run.check(kSum, error_db(take.right, sum), "right");
    run.check(kLimited, peak(loud.record(3 * kEffectSeconds).left), fmt::format("from a peak of {:.1f}", peak(sum)));
}

void hold_voice_policy(Run& run) {
    struct Turn {
        std::string_view what;
        std::size_t tone;
        Playback playback;
        std::string_view heard;  ///< Afterwards: how many voices each tone has.
    };
    const std::array<Turn, 9> turns{{{"a loop", 0, {.loop = true}, "100000"},
                                     {"an effect", 1, {}, "110000"},
                                     {"a second", 2, {}, "111000"},
                                     {"a third fills the voices", 3, {}, "111100"},
                                     {"a fourth takes the oldest effect, not the loop", 4, {}, "101110"},
                                     {"a lower priority is refused", 5, {.priority = -1}, "101110"},
                                     {"a higher one is not", 5, {.priority = 1}, "100111"},
                                     {"a limited copy takes its own kind", 4, {.max_copies = 1}, "100111"},
                                     {"an unlimited one takes the oldest", 4, {}, "100021"}}};
    constexpr std::size_t kTones = 6;
    constexpr double kLevel = 0.1;
    const auto hertz_of = [](std::size_t tone) { return 300 + 200 * static_cast<double>(tone); };
    Studio studio(run, {.max_voices = run.planted("too-few-voices") ? 3U : 4U, .limiter = false});
    std::vector<runtime::Sound> tones;
    tones.reserve(kTones);
    for (std::size_t i = 0; i < kTones; ++i)
        tones.push_back(studio.stereo(sampled([&](double t) { return kLevel * sine(hertz_of(i), t); }, kRate / 2)));
    for (const Turn& turn : turns) {
        unwrap(studio.audio.play(tones[turn.tone], turn.playback));
        studio.record(0.01);  // A stolen voice fades out.
        const Take take = studio.record(0.02);
        for (std::size_t i = 0; i < tones.size(); ++i)
            run.compare(kAudible, amplitude(take.left, hertz_of(i)), kLevel * (turn.heard[i] - '0'), turn.what);
    }
    run.compare(kCounted, static_cast<double>(studio.audio.counts().stolen), 4, "stolen");
    run.compare(kCounted, static_cast<double>(studio.audio.counts().refused), 1, "refused");
}

void end_lifetimes(Run& run) {
    Studio studio(run, {.max_voices = 1, .limiter = false});
    const runtime::Sound sound = studio.stereo(sampled(chord, frames_in(0.05)));
    runtime::Random random(run.seed());
    Voice earlier = Voice::None;
    for (int i = run.size("lifetimes", 10, 1000); i > 0; --i) {
        const Playback playback{.pitch = static_cast<float>(random.uniform(0.5, 2)),
                                .loop = run.planted("bad-loops"),
                                .delay_seconds = random.uniform(0, 0.02)};
        const Voice voice = unwrap(studio.audio.play(sound, playback));
        studio.audio.stop(earlier);
        double lived = 0;
        studio.record(0.14, [&](double t) { lived = studio.audio.is_playing(voice) ? t + kBlockSeconds / 2 : lived; });
        run.compare(kLifetime, lived, playback.delay_seconds + sound.seconds() / playback.pitch);
        const runtime::AudioCounts counts = studio.audio.counts();
        run.require(kEnded, peak(studio.record(0.01).left) == 0 && counts.playing + counts.stolen == 0 &&
                                !studio.audio.is_playing(earlier));
        earlier = voice;
    }
}

void join_loops(Run& run) {
    const double seconds = run.size("loop-seconds", 0.5, 10.0);
    const std::size_t slip = run.planted("bad-loops") ? 1 : 0;
    const std::size_t period = frames_in(0.1);
    const std::vector<float> continuous = sampled(chord, frames_in(seconds));
    const auto heard = [&](const std::function<Result<Voice>(Studio&)>& start) {
        Studio studio(run);
        unwrap(start(studio));
        return studio.record(seconds).left;
    };
    const auto played = [&](Samples samples, int rate, const Playback& playback) {
        return heard([&](Studio& studio) { return studio.audio.play(studio.stereo(samples, rate), playback); });
    };

    const std::vector<float> looped = played(sampled(chord, period + slip), kRate, {.loop = true});
    run.check(kSeam, error_db(looped, continuous), "in memory");
    const auto around_seam = [&](Samples samples) { return samples.subspan(period - 48, 96); };
    run.plot({"A loop's seam, at 1 ms",
              {"ms"},
              {"sample"},
              {waveform("continuous signal", around_seam(continuous)),
               waveform("loop", around_seam(looped), Series::Style::Points)}});

    // The mixer rounds its ratio of rates, so here the continuous signal must pass through it too.
    constexpr int kDiscRate = 44'100;
    const std::vector<float> unbroken = sampled(chord, frames_in(2 * seconds, kDiscRate), kDiscRate);
    const Samples one_period = Samples(unbroken).first(frames_in(0.1, kDiscRate) + slip);
    run.check(kSeam,
              error_db(played(one_period, kDiscRate, {.pitch = 1.3F, .loop = true}),
                       played(unbroken, kDiscRate, {.pitch = 1.3F})),
              "resampled and pitched");

    std::vector<float> marked = sampled(chord, 1000 + period + slip);
    const SoundFile file{"marked-loop.wav", kFloatWav, kRate, 1000, marked.size()};
    marked.resize(marked.size() + 1000);  // A tail, which must never be heard.
    const Path path = write_sound(run, file, marked);
    const auto load = [&](Studio& studio) {
        return studio.audio.play(unwrap(studio.audio.load(path)), {.loop = true});
    };
    const auto stream = [&](Studio& studio) { return studio.audio.stream(path, {.loop = true}); };
    run.check(kSeam, error_db(heard(load), continuous), "marked in a file");
    run.check(kSeam, error_db(heard(stream), continuous), "marked and streamed");
}

void stream_music(Run& run, const Path& path, Samples score) {
    const std::size_t blocks_between_updates = run.planted("careless-files") ? 80 : 40;  // 40 are 0.21 s.
    Studio studio(run, {.limiter = false, .stream_seconds = 0.25F});
    const Voice voice = unwrap(studio.audio.stream(path));
    double worst_position = 0;
    const Take take = studio.record(seconds_in(score.size()), [&](double t) {
        studio.is_stalled = frames_in(t) / kBlockFrames % blocks_between_updates != 0;
        worst_position = std::max(worst_position, std::abs(studio.audio.seconds_into(voice).value_or(-1) - t));
    });
    run.check(kStream, error_db(take.left, score));
    run.compare(kProgress, worst_position, 0);
    run.compare(kUnderruns, static_cast<double>(studio.audio.counts().underruns), 0, "fed in time");
}

void count_underruns(Run& run, const Path& path) {
    constexpr double kSeconds = 1.5;
    constexpr int kStalls = 3;
    Studio studio(run, {.limiter = false, .stream_seconds = 0.1F});
    const Voice voice = unwrap(studio.audio.stream(path));
    const Take take = studio.record(
        kSeconds, [&](double t) { studio.is_stalled = std::fmod(t, 0.5) > 0.1 && std::fmod(t, 0.5) < 0.35; });
    int gaps = 0;
    std::size_t sounding = 0;
    Series level{"music"};
    for (std::size_t i = 1; i < take.left.size(); ++i) {
        gaps += take.left[i] == 0 && take.left[i - 1] != 0 ? 1 : 0;
        sounding += take.left[i] != take.left[i - 1] ? 1 : 0;  // A dry voice holds its last sample to the block's end.
        if (i % 16 == 0) level.points.push_back({seconds_in(i), take.left[i]});
    }

    run.compare(kUnderruns, static_cast<double>(studio.audio.counts().underruns), gaps, "counted");
    run.compare(kUnderruns, gaps, kStalls, "one for each stall");
    run.compare(kResumed, seconds_in(sounding), studio.audio.seconds_into(voice).value_or(0));
    run.plot({"A stream of 0.1 s ahead, whose caller stalls three times for 0.25 s", {"s"}, {"sample"}, {level}});
}

void decode_gallery(Run& run, const Path& music_path, Samples score) {
    constexpr std::array<SoundFile, 7> kGallery{{{"16-bit.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 22'050},
                                                 {"float.wav", kFloatWav, 96'000},
                                                 {"24-bit.aiff", SF_FORMAT_AIFF | SF_FORMAT_PCM_24, 44'100},
                                                 {"24-bit.flac", kFlac, 44'100},
                                                 {"vorbis.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS, 44'100},
                                                 {"opus.ogg", SF_FORMAT_OGG | SF_FORMAT_OPUS, 48'000},
                                                 {"layer-3.mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, 44'100}}};
    constexpr double kLevel = 0.5;
    constexpr double kHertz = 1000;
    const bool is_careless = run.planted("careless-files");
    Studio studio(run);
    Studio beside(run);
    unwrap(beside.audio.stream(music_path));
    for (const SoundFile& file : kGallery) {
        const int rate = is_careless ? kRate : file.rate;
        const Path path = write_sound(
            run, file, sampled([](double t) { return kLevel * sine(kHertz, t); }, frames_in(0.4, rate), rate));
        const Voice voice = unwrap(studio.audio.play(unwrap(studio.audio.load(path))));
        studio.record(0.1);
        const Take take = studio.record(0.1);
        studio.audio.stop(voice);
        run.compare(kDecoded, decibels(amplitude(take.left, kHertz)), decibels(kLevel), file.name);
        run.compare(kTuned, frequency(take.right), kHertz, file.name);

        // An MP3's last frame may hold nothing but padding.
        resize_file(path, file_size(path) - (path.extension() == ".mp3" ? 1000 : 100));
        const Result<runtime::Sound> cut = beside.audio.load(path);
        run.require(kNamed, !cut && cut.error().location.file == path, fmt::format("{}, cut short", file.name));
    }

    const Path damaged = write_sound(run, {"damaged-music.flac", kFlac}, score.first(frames_in(2)));
    resize_file(damaged, file_size(damaged) * 3 / 4);
    const Voice voice = unwrap(beside.audio.stream(damaged, {.gain = 0}));
    const Take take = beside.record(1.9);
    const auto problems = beside.problems.entries();
    run.require(kNamed, problems.size() == 1 && problems[0].location.file == damaged && !beside.audio.is_playing(voice),
                "in the midst of a stream");
    run.check(kUndisturbed, error_db(take.left, score.first(take.left.size())));
}

/// The costliest kind of voice: resampled, moving, muffled, through an HRTF and into a room.
void meet_deadlines(Run& run, const Path& music_path) {
    const auto count = run.size("voices", 16U, 64U);
    Studio studio(run, {.max_voices = count, .headphones = true});
    unwrap(studio.audio.set_rooms(std::array{runtime::Room{{DVec3(-10), DVec3(10)}}}));
    unwrap(studio.audio.stream(music_path, {.loop = true}));
    const runtime::Sound sound = studio.mono(sampled(chord, 4410, 44'100), 44'100);
    std::vector<Voice> voices;
    while (voices.size() + 1 < count) voices.push_back(unwrap(studio.audio.play(sound, {.gain = 0.1F, .loop = true})));
    std::vector<double> times(run.size<std::size_t>("blocks", 40, 4000));
    double angle = 0;
    for (double& time : times) {
        time = 1000 * seconds_of([&] {
                   for (const Voice voice : voices) {
                       angle += 0.1;
                       unwrap(studio.audio.place(voice, {.position = {std::cos(angle), 0, std::sin(angle)},
                                                         .velocity = {1, 0, 0},
                                                         .occlusion = 0.5F}));
                   }
                   studio.record(kBlockSeconds);
               });
    }
    const auto late = std::ranges::count_if(times, [](double time) { return time > 1000 * kBlockSeconds; });
    run.measure({"block of 256 frames", "ms", Better::Lower, 1000 * kBlockSeconds}, times);
    run.measure({"blocks past their deadline", "", Better::Neither, 0}, static_cast<double>(late));
}

void play(Run& run) {
    overlap_effects(run);
    hold_voice_policy(run);
    end_lifetimes(run);
    join_loops(run);
    const std::vector<float> score = sampled(music, frames_in(std::max(2.0, run.size("music-seconds", 2.0, 60.0))));
    const Path path = write_sound(run, {"music.flac", kFlac}, score);
    stream_music(run, path, score);
    count_underruns(run, path);
    decode_gallery(run, path, score);
    meet_deadlines(run, path);
}

}  // namespace

Case playback() {
    return {.id = "audio/playback",
            .topic = Topic::AudioPlayback,
            .contract =
                "What the loopback output gives is the sum of what was played. Voices give way by the stated "
                "policy and end on time, loops have no seam, a stream has no gap unless it counts an underrun, "
                "and a damaged file is named while the rest plays on.",
            .inputs = "Generated tones, compared with their closed forms. libsndfile writes the files.",
            .workload =
                "60 effects, 1,000 lifetimes, 100 turns of four loops, 60 s of FLAC, seven formats, and 4,000 "
                "blocks of 64 voices.",
            .checks = {kSum, kLimited, kAudible, kCounted, kLifetime, kEnded, kSeam, kStream, kProgress, kUnderruns,
                       kResumed, kDecoded, kTuned, kNamed, kUndisturbed},
            .faults = {{"too-few-voices", {kSum, kAudible, kCounted}},
                       {"bad-loops", {kSeam, kLifetime, kEnded}},
                       {"careless-files", {kStream, kProgress, kUnderruns, kDecoded, kTuned}}},
            .limitations = {"The deadline depends on the machine, so it is a target and not a check. No sound card's "
                            "latency is measured."},
            .run = play};
}

}  // namespace ludus::bench::audio_suite
