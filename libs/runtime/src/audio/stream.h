#pragma once

#include "audio/decoder.h"
#include "audio/device.h"

namespace ludus::runtime {

/// Keeps a source's queue of buffers filled from a file. It must outlive the source.
class SoundStream {
public:
    /// Decodes the first `seconds_ahead`.
    SoundStream(const AudioDevice& device, const std::filesystem::path& path, bool loops, float seconds_ahead);

    [[nodiscard]] int sample_rate() const { return decoder_.sample_rate(); }
    /// Whether all that there is has been queued.
    [[nodiscard]] bool is_spent() const { return is_spent_; }

    void attach(ALuint source);
    /// Replaces what has been played. Returns true if the source had run dry, and had to be started again.
    /// After a Failure the stream is spent.
    bool feed(ALuint source);
    [[nodiscard]] double seconds_into(ALuint source) const;

private:
    bool fill(ALuint buffer);

    Decoder decoder_;
    bool loops_;
    std::int64_t buffer_frames_;
    std::vector<AlBuffer> buffers_;
    std::vector<float> samples_;
    std::int64_t played_frames_ = 0;
    bool is_spent_ = false;
};

}  // namespace ludus::runtime
