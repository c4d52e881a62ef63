#pragma once

#include <map>

#include "audio/stream.h"

namespace ludus::runtime {

/// What a Sound is. It keeps the device open, since the caller's copy may outlive the Audio.
struct SoundBuffer {
    std::shared_ptr<const AudioDevice> device;
    AlBuffer buffer;
    int channels = 0;
    int sample_rate = 0;
    double seconds = 0;
};

/// Either a sound or a stream.
struct VoiceInput {
    std::shared_ptr<const SoundBuffer> sound;
    std::unique_ptr<SoundStream> stream;

    [[nodiscard]] int sample_rate() const { return stream ? stream->sample_rate() : sound->sample_rate; }
};

struct LiveVoice {
    VoiceInput input;
    std::pair<int, bool> rank;  ///< The priority, and whether it is a loop or a stream.
    std::optional<Emitter> emitter;
    AlSource source;  ///< After its input, so that it lets go of the buffers before they are deleted.
    bool is_paused = false;

    [[nodiscard]] bool has_ended() const {
        return (!input.stream || input.stream->is_spent()) &&
               source_integer(source.name(), AL_SOURCE_STATE) == AL_STOPPED;
    }
};

/// The voices, oldest first, and the policy by which a new one gets its place.
class Voices {
public:
    Voices(const AudioDevice& device, std::size_t limit) : device_(&device), limit_(limit) {}

    /// Gives it a source that has yet to be set up and played, or returns Voice::None.
    [[nodiscard]] Voice admit(VoiceInput input, const Playback& playback);
    /// Null once it has ended.
    [[nodiscard]] LiveVoice* find(Voice voice);
    void drop_ended();

    std::map<Voice, LiveVoice> live;
    AudioCounts counts;

private:
    const AudioDevice* device_;
    std::size_t limit_;
    std::uint64_t admitted_ = 0;
};

}  // namespace ludus::runtime
