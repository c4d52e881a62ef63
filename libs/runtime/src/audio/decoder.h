#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include <sndfile.h>

#include "ludus/core/result.h"

namespace ludus::runtime {

/// From `begin` up to `end`.
struct FrameRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

/// These refuse what the mixer cannot take. One sample that is not a number would silence every voice.
void check_format(int channels, int sample_rate, const Location& origin);
void check_samples(std::span<const float> samples, const Location& origin);

/// Reads a sound file in blocks, and throws a Failure that names it where it is damaged.
class Decoder {
public:
    explicit Decoder(const std::filesystem::path& path);

    [[nodiscard]] int channels() const { return info_.channels; }
    [[nodiscard]] int sample_rate() const { return info_.samplerate; }
    /// The one that the file marks, or else all of it. The end is exact once it has been read.
    [[nodiscard]] FrameRange loop() const { return loop_; }

    /// Appends up to `frames` frames, and returns how many: 0 only at the end.
    std::int64_t read(std::vector<float>& samples, std::int64_t frames);
    /// The same, but goes on from the loop's beginning at its end, and so never returns 0.
    std::int64_t read_looping(std::vector<float>& samples, std::int64_t frames);
    [[nodiscard]] std::vector<float> read_all();

private:
    [[noreturn]] void refuse(std::string_view cause) const;
    void find_loop();

    Location origin_;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, decltype(&sf_close)> file_{nullptr, sf_close};
    FrameRange loop_;
    std::int64_t position_ = 0;
    bool is_length_known_ = false;
};

}  // namespace ludus::runtime
