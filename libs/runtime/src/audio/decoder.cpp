#include "audio/decoder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "ludus/core/file.h"
#include "ludus/runtime/sound.h"

namespace ludus::runtime {
namespace {

constexpr int kMaxSampleRate = 384'000;
constexpr float kLoudestSample = 1000;  // 60 dB above full scale.
constexpr std::int64_t kBlockFrames = 16'384;

/// Whether a WAV or AIFF file is shorter than its header says.
bool is_chunk_cut(const InputFile& file) {
    constexpr std::uint32_t kUnknownSize = 0x7F00'0000;  // Programs that write to a pipe put a size above this.
    constexpr std::uint64_t kSlack = 1;                  // The last byte of padding is often left out.
    std::array<std::byte, 8> head{};
    if (file.size() < head.size()) return false;
    file.read(0, head);
    std::uint32_t size = 0;
    std::memcpy(&size, &head[4], sizeof size);
    if (as_text(head).starts_with("FORM") || as_text(head).starts_with("RIFX")) {
        size = std::byteswap(size);
    } else if (!as_text(head).starts_with("RIFF")) {
        return false;
    }
    // The size should leave out the head, but some programs count it.
    return size < kUnknownSize && size > file.size() + kSlack;
}

/// Whether an Ogg file lacks a whole page that ends its stream (RFC 3533).
bool is_ogg_cut(const InputFile& file) {
    constexpr std::uint64_t kLongestPage = 65'307;
    constexpr std::size_t kHeadBytes = 27;
    Bytes bytes(std::min(file.size(), 2 * kLongestPage));
    file.read(file.size() - bytes.size(), bytes);
    const std::string_view tail = as_text(bytes);
    const std::size_t page = tail.rfind(std::string_view("OggS\0", 5));
    if (page == std::string_view::npos || tail.size() - page < kHeadBytes) return true;
    const auto segments = static_cast<unsigned char>(tail[page + kHeadBytes - 1]);
    std::size_t end = page + kHeadBytes + segments;
    for (const char length : tail.substr(page + kHeadBytes, segments)) end += static_cast<unsigned char>(length);
    const bool is_last = (static_cast<unsigned char>(tail[page + 5]) & 4U) != 0;
    return !is_last || end > tail.size();
}

/// Whether an MP3 is shorter than the Xing or Info header in its first frame says, which nearly all encoders write.
bool is_mp3_short(const InputFile& file) {
    const auto text_at = [&](std::uint64_t offset, std::uint64_t most) {
        std::string text(std::min(most, file.size() - std::min(offset, file.size())), '\0');
        file.read(offset, std::as_writable_bytes(std::span(text)));
        text.resize(most);
        return text;
    };
    const auto number = [](std::string_view digits, unsigned bits) {
        return std::ranges::fold_left(digits, std::uint64_t{0}, [&](std::uint64_t high, char digit) {
            return high << bits | static_cast<unsigned char>(digit);
        });
    };
    constexpr std::uint64_t kId3HeadBytes = 10;
    const std::string id3 = text_at(0, kId3HeadBytes);
    const std::uint64_t start = id3.starts_with("ID3") ? kId3HeadBytes + number(id3.substr(6), 7) : 0;
    // It follows the frame's side information, with four bytes each for its flags, its frames and its bytes.
    constexpr std::size_t kLatestHeader = 38;
    constexpr std::uint64_t kHasBothCounts = 3;
    const std::string frame = text_at(start, kLatestHeader + 16);
    const std::size_t header = std::min(frame.find("Xing"), frame.find("Info"));
    return header <= kLatestHeader && (number(frame.substr(header + 4, 4), 8) & kHasBothCounts) == kHasBothCounts &&
           start + number(frame.substr(header + 12, 4), 8) > file.size();
}

}  // namespace

void check_format(int channels, int sample_rate, const Location& origin) {
    if (channels < 1 || channels > 2)
        fail(code::kUnsupportedFormat, origin, fmt::format("has {} channels; mix it down to one or two", channels));
    if (sample_rate < 1 || sample_rate > kMaxSampleRate) {
        fail(code::kUnsupportedFormat, origin,
             fmt::format("has a sample rate of {} Hz; resample it to at most {}", sample_rate, kMaxSampleRate));
    }
}

void check_samples(std::span<const float> samples, const Location& origin) {
    const auto bad = std::ranges::find_if_not(samples, [](float sample) { return std::abs(sample) <= kLoudestSample; });
    if (bad != samples.end())
        fail(code::kMalformedInput, origin, fmt::format("holds a sample of {}, where full scale is 1", *bad));
}

Decoder::Decoder(const std::filesystem::path& path) : origin_{path.string()} {
    const InputFile input(path);
    file_.reset(sf_open(absolute(path).c_str(), SFM_READ, &info_));
    if (!file_) refuse(sf_strerror(nullptr));
    check_format(channels(), sample_rate(), origin_);
    // libsndfile would play what is left of these as if it were all.
    if ((info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG ? is_ogg_cut(input) : is_chunk_cut(input))
        refuse("it is cut short");
    if (info_.frames <= 0) refuse("it holds no samples");
    // A FLAC file may give no length. An MP3's may be a guess, so it counts only where bytes are missing too.
    is_length_known_ =
        (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG ? is_mp3_short(input) : info_.frames != SF_COUNT_MAX;
    find_loop();
}

void Decoder::refuse(std::string_view cause) const {
    if (cause.ends_with('.')) cause.remove_suffix(1);
    fail(code::kMalformedInput, origin_, fmt::format("is damaged or not a sound file: {}; export it again", cause));
}

void Decoder::find_loop() {
    loop_ = {0, info_.frames};
    SF_INSTRUMENT instrument{};
    if (sf_command(file_.get(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument) == SF_FALSE) return;
    // Editors disagree on whether the end is part of a loop, so it may lie one frame beyond the sound.
    const FrameRange marked{instrument.loops[0].start, std::min<std::int64_t>(instrument.loops[0].end, info_.frames)};
    if (instrument.loop_count > 0 && marked.begin < marked.end) loop_ = marked;
}

std::int64_t Decoder::read(std::vector<float>& samples, std::int64_t frames) {
    const std::size_t filled = samples.size();
    samples.resize(filled + static_cast<std::size_t>(frames * channels()));
    const std::int64_t count = sf_readf_float(file_.get(), &samples[filled], frames);
    samples.resize(filled + static_cast<std::size_t>(count * channels()));
    position_ += count;
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR) refuse(sf_strerror(file_.get()));
    check_samples(std::span(samples).subspan(filled), origin_);
    if (count > 0) return count;

    if (position_ <= loop_.begin || (is_length_known_ && position_ < info_.frames))
        refuse(fmt::format("it gives only {} of its {} frames", position_, info_.frames));
    loop_.end = std::min(loop_.end, position_);
    return 0;
}

std::int64_t Decoder::read_looping(std::vector<float>& samples, std::int64_t frames) {
    while (true) {
        if (position_ == loop_.end) {
            position_ = sf_seek(file_.get(), loop_.begin, SEEK_SET);
            if (position_ != loop_.begin) refuse("it cannot be read again from the beginning of its loop");
        }
        if (const std::int64_t count = read(samples, std::min(frames, loop_.end - position_))) return count;
    }
}

std::vector<float> Decoder::read_all() {
    std::vector<float> samples;  // It grows with what is there, whatever the header promises.
    while (read(samples, kBlockFrames) > 0) {
        if (samples.size() > kMaxSoundSamples)
            fail(code::kLimitExceeded, origin_, fmt::format("has more than {} samples; stream it", kMaxSoundSamples));
    }
    return samples;
}

}  // namespace ludus::runtime
