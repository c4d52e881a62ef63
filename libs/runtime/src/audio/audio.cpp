#include "ludus/runtime/audio.h"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/format.h>

#include "audio/acoustics.h"
#include "audio/voices.h"
#include "require_within.h"

namespace ludus::runtime {
namespace {

void check_gain(float gain) { require_within("the gain", gain, 0, kMaxSoundGain); }

void check_playback(const Playback& playback) {
    constexpr double kDay = 86'400;
    check_gain(playback.gain);
    require_within("delay_seconds", playback.delay_seconds, 0, kDay);
    if (playback.emitter) check_emitter(*playback.emitter);
}

}  // namespace

double Sound::seconds() const { return buffer_->seconds; }
int Sound::channels() const { return buffer_->channels; }

struct Audio::State {
    AudioSettings settings;
    std::shared_ptr<const AudioDevice> device = std::make_shared<const AudioDevice>(settings);
    Acoustics acoustics{*device};
    Voices voices{*device, settings.max_voices};
    bool is_lost = false;

    /// Runs `work` on the device. A mixing thread hears all of its changes at once.
    template <class Work>
    auto call(Work&& work) const {
        const UsingDevice use(*device);
        alcSuspendContext(device->context());
        auto result = guarded(std::forward<Work>(work));
        alcProcessContext(device->context());
        return result;
    }

    [[nodiscard]] Sound upload(std::span<const float> samples, int channels, int sample_rate) const {
        const double seconds = static_cast<double>(samples.size()) / channels / sample_rate;
        auto sound = std::make_shared<const SoundBuffer>(device, AlBuffer(*device), channels, sample_rate, seconds);
        fill_buffer(sound->buffer.name(), samples, channels, sample_rate);
        return Sound(std::move(sound));
    }

    void check_pitch(float pitch, int sample_rate) const {
        constexpr double kMostSamplesAFrame = 10;  // OpenAL Soft would play what is faster at this speed.
        require_within("the pitch", pitch, 0.125, 8);
        const int output_rate = device->integer(ALC_FREQUENCY);
        if (double{pitch} * sample_rate <= kMostSamplesAFrame * output_rate) return;
        fail(code::kInvalidArgument, {},
             fmt::format("a sound of {} Hz at a pitch of {} is too fast for an output of {} Hz; resample it",
                         sample_rate, pitch, output_rate));
    }

    Voice start(VoiceInput input, const Playback& playback) {
        check_pitch(playback.pitch, input.sample_rate());
        const Voice id = voices.admit(std::move(input), playback);
        if (id == Voice::None) return id;
        const LiveVoice& voice = voices.live.at(id);
        const ALuint source = voice.source.name();
        if (voice.input.stream) {
            voice.input.stream->attach(source);
        } else {
            alSourcei(source, AL_BUFFER, voice.input.sound->buffer.as_value());
            alSourcei(source, AL_LOOPING, playback.loop ? AL_TRUE : AL_FALSE);
        }
        alSourcef(source, AL_MAX_GAIN, kMaxSoundGain);
        alSourcef(source, AL_GAIN, playback.gain);
        alSourcef(source, AL_PITCH, playback.pitch);
        alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_FALSE);
        alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_REMIX_UNMATCHED_SOFT);
        if (voice.emitter) acoustics.place(source, *voice.emitter);
        device->play_after(source, playback.delay_seconds);
        check_openal();
        return id;
    }

    void place_all() const {
        for (const auto& [id, voice] : voices.live) {
            if (voice.emitter) acoustics.place(voice.source.name(), *voice.emitter);
        }
    }
};

Audio::Audio(std::unique_ptr<State> state) : state_(std::move(state)) {}
Audio::Audio(Audio&& other) noexcept = default;
Audio& Audio::operator=(Audio&& other) noexcept = default;
Audio::~Audio() = default;

Result<Audio> Audio::open(const AudioSettings& settings) {
    return guarded([&] { return Audio(std::make_unique<State>(settings)); });
}

std::string Audio::description() const {
    const AudioDevice& device = *state_->device;
    const UsingDevice use(device);
    const bool is_loopback = state_->settings.output == AudioOutput::Loopback;
    return fmt::format("OpenAL {} and {}, on {} at {} Hz", alGetString(AL_VERSION), sf_version_string(),
                       is_loopback ? "the loopback" : alcGetString(device.handle(), ALC_ALL_DEVICES_SPECIFIER),
                       device.integer(ALC_FREQUENCY));
}

Result<Sound> Audio::load(const std::filesystem::path& path) {
    return guarded([&] {
        Decoder decoder(path);
        const std::vector<float> samples = decoder.read_all();
        const UsingDevice use(*state_->device);
        Sound sound = state_->upload(samples, decoder.channels(), decoder.sample_rate());
        const std::array loop{static_cast<ALint>(decoder.loop().begin), static_cast<ALint>(decoder.loop().end)};
        alBufferiv(sound.buffer_->buffer.name(), AL_LOOP_POINTS_SOFT, loop.data());
        check_openal();
        return sound;
    });
}

Result<Sound> Audio::make_sound(std::span<const float> samples, int channels, int sample_rate) {
    return state_->call([&] {
        const Location origin{"the sound"};
        check_format(channels, sample_rate, origin);
        require_within("the number of samples", static_cast<double>(samples.size()), 1, kMaxSoundSamples);
        if (std::ssize(samples) % channels != 0) fail(code::kInvalidArgument, origin, "ends within a frame");
        check_samples(samples, origin);
        return state_->upload(samples, channels, sample_rate);
    });
}

Result<Voice> Audio::play(const Sound& sound, const Playback& playback) {
    return state_->call([&] {
        check_playback(playback);
        if (!sound.buffer_ || sound.buffer_->device != state_->device)
            fail(code::kInvalidArgument, {}, "a sound plays only on the Audio that loaded it");
        return state_->start({.sound = sound.buffer_}, playback);
    });
}

Result<Voice> Audio::stream(const std::filesystem::path& path, const Playback& playback) {
    return state_->call([&] {
        check_playback(playback);
        const float ahead = state_->settings.stream_seconds;
        return state_->start({.stream = std::make_unique<SoundStream>(*state_->device, path, playback.loop, ahead)},
                             playback);
    });
}

void Audio::stop(Voice voice) { state_->voices.live.erase(voice); }

void Audio::set_paused(Voice voice, bool paused) {
    const UsingDevice use(*state_->device);
    LiveVoice* live = state_->voices.find(voice);
    if (live == nullptr) return;
    live->is_paused = paused;
    const ALuint source = live->source.name();
    if (paused) {
        alSourcePause(source);
    } else if (source_integer(source, AL_SOURCE_STATE) == AL_PAUSED) {
        alSourcePlay(source);
    }
}

Result<> Audio::set_gain(Voice voice, float gain) {
    return state_->call([&] {
        check_gain(gain);
        if (const LiveVoice* live = state_->voices.find(voice)) alSourcef(live->source.name(), AL_GAIN, gain);
    });
}

Result<> Audio::set_pitch(Voice voice, float pitch) {
    return state_->call([&] {
        const LiveVoice* live = state_->voices.find(voice);
        state_->check_pitch(pitch, live ? live->input.sample_rate() : 0);
        if (live) alSourcef(live->source.name(), AL_PITCH, pitch);
    });
}

Result<> Audio::place(Voice voice, const Emitter& emitter) {
    return state_->call([&] {
        check_emitter(emitter);
        LiveVoice* live = state_->voices.find(voice);
        if (live == nullptr) return;
        live->emitter = emitter;
        state_->acoustics.place(live->source.name(), emitter);
    });
}

bool Audio::is_playing(Voice voice) const {
    const UsingDevice use(*state_->device);
    return state_->voices.find(voice) != nullptr;
}

std::optional<double> Audio::seconds_into(Voice voice) const {
    const UsingDevice use(*state_->device);
    const LiveVoice* live = state_->voices.find(voice);
    if (live == nullptr) return std::nullopt;
    if (live->input.stream) return live->input.stream->seconds_into(live->source.name());
    double seconds = 0;
    alGetSourcedSOFT(live->source.name(), AL_SEC_OFFSET, &seconds);
    return seconds;
}

Result<> Audio::set_listener(const Listener& listener) {
    return state_->call([&] {
        state_->acoustics.set_listener(listener);
        state_->place_all();
    });
}

Result<> Audio::set_rooms(std::span<const Room> rooms) {
    return state_->call([&] {
        const std::vector<Acoustics::Reverb> earlier = state_->acoustics.set_rooms(rooms);
        state_->place_all();
    });
}

Result<> Audio::set_master_gain(float gain) {
    return state_->call([&] {
        check_gain(gain);
        alListenerf(AL_GAIN, gain);
    });
}

Diagnostics Audio::update() {
    const UsingDevice use(*state_->device);
    Diagnostics problems;
    Voices& voices = state_->voices;
    if (state_->device->integer(ALC_CONNECTED) == ALC_FALSE) {
        voices.live.clear();
        if (!std::exchange(state_->is_lost, true))
            problems.error(code::kDeviceUnavailable, {state_->settings.device},
                           "the audio output is gone; open another");
    }
    for (const auto& entry : voices.live) {
        const LiveVoice& voice = entry.second;
        if (!voice.input.stream || voice.is_paused) continue;
        const Result<bool> ran_dry = guarded([&] { return voice.input.stream->feed(voice.source.name()); });
        if (!ran_dry) problems.add(ran_dry.error());
        if (ran_dry.value_or(false)) ++voices.counts.underruns;
    }
    voices.drop_ended();
    return problems;
}

Result<> Audio::render(std::span<float> stereo) {
    return guarded([&] {
        if (state_->settings.output != AudioOutput::Loopback)
            fail(code::kInvalidArgument, {}, "only the loopback output is rendered by its caller");
        if (stereo.size() % 2 != 0 || std::cmp_greater(stereo.size(), std::numeric_limits<ALCsizei>::max()))
            fail(code::kInvalidArgument, {}, "the number of samples must be even, and below 2³¹");
        alcRenderSamplesSOFT(state_->device->handle(), stereo.data(), static_cast<ALCsizei>(stereo.size() / 2));
    });
}

AudioCounts Audio::counts() const {
    const UsingDevice use(*state_->device);
    AudioCounts counts = state_->voices.counts;
    for (const auto& [id, voice] : state_->voices.live) counts.playing += voice.has_ended() ? 0 : 1;
    return counts;
}

}  // namespace ludus::runtime
