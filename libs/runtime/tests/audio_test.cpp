#include "ludus/runtime/audio.h"

#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <thread>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "scratch.h"

namespace ludus::runtime {
namespace {

using Catch::Approx;
using test::Scratch;

/// OpenAL reads its files once, so all tests run under these, which would spoil each of them. They also make a file
/// stand in for the sound card.
const Scratch& users_folder() {
    static const Scratch folder;
    [[maybe_unused]] static const int written = [] {
        folder.write("alsoft.conf",
                     "drivers = wave\nchannels = stereo\nsample-type = float32\nvolume-adjust = -12\ndither-depth = 4\n"
                     "sources = 16\nsends = 0\nexcludefx = reverb\nstereo-encoding = uhj\nresampler = point\n"
                     "[Loopback]\nvolume-adjust = -6\n[game_compat]\nreverse-x = true\n[wave]\nfile = " +
                         (folder / "heard.wav").string() + "\n");
        return unsetenv("ALSOFT_CONF") + unsetenv("ALSOFT_DRIVERS") +
               setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1);
    }();
    return folder;
}

Audio open(const AudioSettings& settings = {.output = AudioOutput::Loopback, .limiter = false}) {
    users_folder();
    return unwrap(Audio::open(settings));
}

/// The last of so many frames.
Vec2 heard_after(Audio& audio, std::size_t frames) {
    std::vector<float> samples(2 * frames);
    unwrap(audio.render(samples));
    return {samples[samples.size() - 2], samples.back()};
}

Sound steady(Audio& audio, float level, int channels = 2) {
    return unwrap(audio.make_sound(std::vector(9600, level), channels, 48'000));
}

/// Of floats at 48 kHz.
std::string wav(const std::vector<float>& samples, std::uint32_t channels) {
    std::string file;
    const auto add = [&](std::string_view tag, const std::vector<std::uint32_t>& words) {
        file.append(tag).append(as_text(bytes_of(words)));
    };
    const auto size = static_cast<std::uint32_t>(4 * samples.size());
    add("RIFF", {36 + size});
    add("WAVEfmt ", {16, 3 | channels << 16U, 48'000, 192'000 * channels, 4 * channels | 32U << 16U});
    add("data", {size});
    return file.append(as_text(bytes_of(samples)));
}

TEST_CASE("the user's OpenAL configuration does not change the mix") {
    Audio audio = open();
    for (int i = 0; i < 40; ++i) unwrap(audio.play(steady(audio, 0.01F)));
    CHECK(heard_after(audio, 100).x == Approx(0.4));
    CHECK(audio.set_rooms(std::array{Room{{DVec3(50), DVec3(60)}}}));
    CHECK(std::getenv("ALSOFT_CONF") == nullptr);

    Audio second = open();
    unwrap(second.play(steady(second, 0.5F, 1), {.emitter = Emitter{{2, 0, 0}}}));
    const Vec2 heard = heard_after(second, 100);
    CHECK(heard.x == Approx(0).margin(1e-6));
    CHECK(heard.y == Approx(0.25));
}

TEST_CASE("a device plays by itself") {
    {
        Audio audio = open({.limiter = false});
        CHECK(audio.description().contains(unwrap(audio_devices()).at(0)));
        const Voice voice = unwrap(audio.stream(Scratch().write("a.wav", wav(std::vector(4800, 0.375F), 2))));
        for (int wait = 0; wait < 6000 && audio.is_playing(voice); ++wait) {
            CHECK(audio.update().entries().empty());
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        CHECK_FALSE(audio.render({}));
    }
    CHECK(users_folder().read("heard.wav").contains(as_text(bytes_of(std::vector(4800, 0.375F)))));
    CHECK(Audio::open({.device = "no such device"}).error().code == code::kDeviceUnavailable);
}

TEST_CASE("a voice can be paused and changed, and its sound outlives both handle and output") {
    std::optional<Sound> kept;
    Audio audio = open();
    const Scratch folder;
    for (const Voice voice : {unwrap(audio.play(steady(audio, 0.25F))),
                              unwrap(audio.stream(folder.write("a.wav", wav(std::vector(9600, 0.25F), 2))))})
        audio.set_paused(voice, true);
    CHECK(heard_after(audio, 9600).x == 0);
    CHECK(audio.update().entries().empty());
    for (const Voice voice : {Voice{1}, Voice{2}}) {
        audio.set_paused(voice, false);
        unwrap(audio.set_gain(voice, 3));
        unwrap(audio.set_master_gain(0.5F));
        CHECK(heard_after(audio, 480).x == Approx(0.375));
        unwrap(audio.set_pitch(voice, 2));
        heard_after(audio, 480);
        CHECK(audio.seconds_into(voice).value() == Approx(0.03));
        audio.stop(voice);
        CHECK_FALSE(audio.seconds_into(voice));
    }
    {
        Audio other = open();
        kept = steady(other, 1);
    }
    CHECK(kept->seconds() == 0.1);
    CHECK(audio.play(*kept).error().code == code::kInvalidArgument);
}

TEST_CASE("files that cannot be played are named, and take no voice") {
    const Scratch folder;
    Audio audio = open({.output = AudioOutput::Loopback, .max_voices = 1});
    const Voice playing = unwrap(audio.play(steady(audio, 0.5F)));
    const auto refusal = [&](const std::string& content) {
        const std::filesystem::path path = folder.write("bad.wav", content);
        const Result<Sound> loaded = audio.load(path);
        REQUIRE_FALSE(loaded);
        CHECK(loaded.error().location.file == path);
        CHECK_FALSE(audio.stream(path));
        return loaded.error().message;
    };
    const std::string whole = wav(std::vector(100, 0.5F), 2);
    CHECK(refusal("").contains("not a sound file"));
    CHECK(refusal("<html>Not found</html>").contains("not a sound file"));
    CHECK(refusal(whole.substr(0, 200)).contains("cut short"));
    CHECK(refusal(wav({}, 1)).contains("no samples"));
    CHECK(refusal(wav({0, std::nanf("")}, 1)).contains("nan"));
    CHECK(refusal(wav(std::vector(60, 0.5F), 6)).contains("6 channels"));
    CHECK(audio.load(folder / "absent.wav").error().location.file.ends_with("absent.wav"));
    CHECK(audio.is_playing(playing));

    const std::string piped = std::string(whole).replace(4, 4, 4, '\xFF').replace(40, 4, 4, '\xFF');
    CHECK(unwrap(audio.load(folder.write("piped.wav", piped))).seconds() == Approx(50 / 48'000.0));
}

TEST_CASE("audio values out of range are refused, and change nothing") {
    Audio audio = open();
    const Sound sound = steady(audio, 0.5F);
    const Voice voice = unwrap(audio.play(sound));
    CHECK_FALSE(audio.play(sound, {.pitch = 0}));
    const Sound fine = unwrap(audio.make_sound(std::vector(8, 0.0F), 1, 96'000));
    CHECK(audio.play(fine, {.pitch = 6}).error().message.contains("too fast"));
    CHECK_FALSE(audio.set_pitch(unwrap(audio.play(fine, {.pitch = 5})), 6));
    CHECK_FALSE(audio.set_gain(voice, std::nanf("")));
    CHECK_FALSE(audio.place(voice, {.position = DVec3(std::nan(""))}));
    CHECK_FALSE(audio.place(voice, {.near = 5, .far = 2}));
    CHECK_FALSE(audio.set_listener({.forward = {0, 1, 0}}));
    CHECK_FALSE(audio.set_rooms(std::vector<Room>(1)));
    CHECK_FALSE(audio.make_sound(std::vector(3, 0.0F), 2, 48'000));
    CHECK_FALSE(Audio::open({.max_voices = 0}));
    CHECK(heard_after(audio, 100).x == 0.5F);
}

}  // namespace
}  // namespace ludus::runtime
