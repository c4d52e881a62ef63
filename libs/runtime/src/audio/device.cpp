#include "audio/device.h"

#include <cmath>

#include <fmt/format.h>

#include "audio/start_openal.h"
#include "require_within.h"

namespace ludus::runtime {
namespace {

/// Left to itself, OpenAL Soft prefers any .mhr file in the working folder or the user's data folder.
int built_in_hrtf(const AudioDevice& device) {
    for (int i = 0, count = device.integer(ALC_NUM_HRTF_SPECIFIERS_SOFT); i < count; ++i) {
        if (alcGetStringiSOFT(device.handle(), ALC_HRTF_SPECIFIER_SOFT, i) == std::string_view("Built-In HRTF"))
            return i;
    }
    fail(code::kDeviceUnavailable, {}, "this OpenAL Soft was built without its HRTF, which headphones need");
}

std::vector<ALCint> attributes_for(const AudioDevice& device, const AudioSettings& settings) {
    std::vector<ALCint> list;
    const auto add = [&](ALCint name, ALCint value) { list.insert(list.end(), {name, value}); };
    add(ALC_FREQUENCY, settings.sample_rate);
    add(ALC_MONO_SOURCES, static_cast<ALCint>(settings.max_voices));
    add(ALC_MAX_AUXILIARY_SENDS, 2);
    add(ALC_OUTPUT_LIMITER_SOFT, settings.limiter ? ALC_TRUE : ALC_FALSE);
    add(ALC_HRTF_SOFT, settings.headphones ? ALC_TRUE : ALC_FALSE);
    if (settings.headphones) add(ALC_HRTF_ID_SOFT, built_in_hrtf(device));
    if (settings.output == AudioOutput::Loopback) {
        add(ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT);
        add(ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT);
    }
    list.push_back(0);
    return list;
}

ALCdevice* open_device(const AudioSettings& settings) {
    if (settings.output == AudioOutput::Loopback) return alcLoopbackOpenDeviceSOFT(nullptr);
    return alcOpenDevice(settings.device.empty() ? nullptr : settings.device.c_str());
}

}  // namespace

Result<std::vector<std::string>> audio_devices() {
    return guarded([] {
        start_openal();
        std::vector<std::string> names;
        const char* name = alcGetString(nullptr, ALC_ALL_DEVICES_SPECIFIER);
        while (name != nullptr && *name != '\0') name += names.emplace_back(name).size() + 1;
        return names;
    });
}

AudioDevice::AudioDevice(const AudioSettings& settings) {
    require_within("the sample rate", settings.sample_rate, 8000, 192'000);
    require_within("max_voices", settings.max_voices, 1, kMaxVoices);
    require_within("stream_seconds", settings.stream_seconds, 0.05, 30);
    start_openal();
    device_.reset(open_device(settings));
    if (device_) context_.reset(alcCreateContext(handle(), attributes_for(*this, settings).data()));
    if (!context_) {
        fail(code::kDeviceUnavailable, {settings.device},
             "the audio output cannot be opened; choose one of audio_devices(), or the loopback");
    }
    if (settings.headphones && integer(ALC_HRTF_SOFT) == ALC_FALSE)
        fail(code::kDeviceUnavailable, {settings.device}, "the audio output is not stereo, which headphones need");
}

int AudioDevice::integer(ALCenum name) const {
    ALCint value = 0;
    alcGetIntegerv(handle(), name, 1, &value);
    return value;
}

void AudioDevice::play_after(ALuint source, double seconds) const {
    ALCint64SOFT now = 0;
    alcGetInteger64vSOFT(handle(), ALC_DEVICE_CLOCK_SOFT, 1, &now);
    // The library does not export it.
    static const auto play_at = reinterpret_cast<LPALSOURCEPLAYATTIMESOFT>(alGetProcAddress("alSourcePlayAtTimeSOFT"));
    play_at(source, now + std::llround(seconds * 1e9));
}

void check_openal() {
    const ALenum error = alGetError();
    if (error == AL_NO_ERROR) return;
    fail(error == AL_OUT_OF_MEMORY ? code::kOutOfMemory : code::kInternalError, {},
         fmt::format("OpenAL: {}", alGetString(error)));
}

int source_integer(ALuint source, ALenum name) {
    ALint value = 0;
    alGetSourcei(source, name, &value);
    return value;
}

void fill_buffer(ALuint buffer, std::span<const float> samples, int channels, int sample_rate) {
    alBufferData(buffer, channels == 1 ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, samples.data(),
                 static_cast<ALsizei>(samples.size_bytes()), sample_rate);
    check_openal();
}

}  // namespace ludus::runtime
