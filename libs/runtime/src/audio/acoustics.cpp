#include "audio/acoustics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <glm/vector_relational.hpp>

#include "require_within.h"

namespace ludus::runtime {
namespace {

constexpr double kFarthest = 1e12;  // Its square is still a float.
constexpr float kWallLossDb = 9;
constexpr float kWallTrebleLossDb = 24;  // On top of that, at EFX's reference of 5 kHz.

void check_motion(const DVec3& position, const Vec3& velocity) {
    require_within("the distance from the origin", length(position), 0, kFarthest);
    require_within("the speed", length(velocity), 0, kFarthest);
}

float gain_of_loss(float decibels) { return std::pow(10.0F, -decibels / 20); }

/// The time in which sound crosses a room's mean free path, 4 V / S.
float crossing_seconds(const DBounds& bounds) {
    const DVec3 size = bounds.size();
    return static_cast<float>(2 / (1 / size.x + 1 / size.y + 1 / size.z)) / kSpeedOfSound;
}

/// What to ask OpenAL Soft for, so that a tone takes `seconds` to decay. It leaves out of its account that its delay
/// lines are read through a low-pass filter, by which 5 kHz would die away a fifth too soon in a church.
float decay_to_ask_for(double seconds, double hertz, int sample_rate) {
    constexpr double kSideTap = 0.1809;      // Of that filter's three.
    constexpr double kLoopSeconds = 0.1578;  // The mean of the lines, at full density.
    const double gain = 1 - 2 * kSideTap * (1 - std::cos(2 * std::numbers::pi * std::min(hertz / sample_rate, 0.5)));
    const double decibels_a_second = 60 / seconds + 20 * std::log10(gain) / kLoopSeconds;
    return static_cast<float>(60 / std::max(decibels_a_second, 60.0 / AL_REVERB_MAX_DECAY_TIME));
}

AlEffectSlot reverberate(const AudioDevice& device, const Room& room) {
    for (int axis = 0; axis < 3; ++axis) require_within("a room's side", room.bounds.size()[axis], 0.01, kFarthest);
    require_within("decay_seconds", room.decay_seconds, AL_REVERB_MIN_DECAY_TIME, AL_REVERB_MAX_DECAY_TIME);
    require_within("treble_decay", room.treble_decay, AL_REVERB_MIN_DECAY_HFRATIO, AL_REVERB_MAX_DECAY_HFRATIO);
    require_within("a room's gain", room.gain, AL_REVERB_MIN_GAIN, AL_REVERB_MAX_GAIN);

    const int sample_rate = device.integer(ALC_FREQUENCY);
    const float middle = decay_to_ask_for(room.decay_seconds, 1000, sample_rate);
    const float treble = decay_to_ask_for(room.decay_seconds * room.treble_decay, 5000, sample_rate);
    const AlEffect effect(device);
    const float crossing = std::min(crossing_seconds(room.bounds), AL_REVERB_MAX_LATE_REVERB_DELAY);
    alEffecti(effect.name(), AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alEffectf(effect.name(), AL_REVERB_GAIN, room.gain);
    alEffectf(effect.name(), AL_REVERB_DECAY_TIME, middle);
    alEffectf(effect.name(), AL_REVERB_DECAY_HFRATIO,
              std::clamp(treble / middle, AL_REVERB_MIN_DECAY_HFRATIO, AL_REVERB_MAX_DECAY_HFRATIO));
    alEffecti(effect.name(), AL_REVERB_DECAY_HFLIMIT, AL_FALSE);
    alEffectf(effect.name(), AL_REVERB_REFLECTIONS_DELAY, crossing);
    alEffectf(effect.name(), AL_REVERB_LATE_REVERB_DELAY, crossing);
    AlEffectSlot slot(device);
    alAuxiliaryEffectSloti(slot.name(), AL_EFFECTSLOT_EFFECT, effect.as_value());
    check_openal();
    return slot;
}

}  // namespace

void check_emitter(const Emitter& emitter) {
    check_motion(emitter.position, emitter.velocity);
    require_within("near", emitter.near, 0.001, kFarthest);
    require_within("far", emitter.far, emitter.near, kFarthest);
    require_within("the rolloff", emitter.rolloff, 0, 10);
    require_within("the occlusion", emitter.occlusion, 0, 1);
}

Acoustics::Acoustics(const AudioDevice& device) : device_(&device), muffle_(device) {
    const UsingDevice use(device);
    alEnable(AL_SOURCE_DISTANCE_MODEL);
    alSpeedOfSound(kSpeedOfSound);
    alFilteri(muffle_.name(), AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    check_openal();
}

void Acoustics::set_listener(const Listener& listener) {
    check_motion(listener.position, listener.velocity);
    const Vec3 forward = normalize(listener.forward);
    const Vec3 up = normalize(cross(cross(forward, listener.up), forward));  // OpenAL takes them to be square.
    if (any(isnan(up)) || any(isinf(up)))
        fail(code::kInvalidArgument, {}, "the listener's forward and up must be two different directions");
    listener_ = listener.position;
    alListenerfv(AL_ORIENTATION, std::array{forward.x, forward.y, forward.z, up.x, up.y, up.z}.data());
    alListener3f(AL_VELOCITY, listener.velocity.x, listener.velocity.y, listener.velocity.z);
}

std::vector<Acoustics::Reverb> Acoustics::set_rooms(std::span<const Room> rooms) {
    if (rooms.size() > kMaxRooms) {
        fail(code::kLimitExceeded, {},
             fmt::format("there can be {} rooms at a time; give those near the listener", kMaxRooms));
    }
    std::vector<Reverb> fresh;
    for (const Room& room : rooms) fresh.emplace_back(room.bounds, reverberate(*device_, room));
    return std::exchange(rooms_, std::move(fresh));
}

ALint Acoustics::room_at(const DVec3& point) const {
    const auto room = std::ranges::find_if(rooms_, [&](const Reverb& reverb) {
        return all(lessThanEqual(reverb.bounds.lower, point)) && all(lessThanEqual(point, reverb.bounds.upper));
    });
    return room == rooms_.end() ? AL_EFFECTSLOT_NULL : room->slot.as_value();
}

void Acoustics::place(ALuint source, const Emitter& emitter) const {
    // OpenAL's listener stays at the origin, so that floats are precise enough anywhere in a large world.
    const Vec3 offset(emitter.position - listener_);
    const bool is_linear = emitter.falloff == Falloff::Linear;
    alSourcei(source, AL_SOURCE_RELATIVE, AL_FALSE);
    alSourcei(source, AL_SOURCE_SPATIALIZE_SOFT, AL_TRUE);
    alSourcei(source, AL_DIRECT_CHANNELS_SOFT, AL_FALSE);
    alSource3f(source, AL_POSITION, offset.x, offset.y, offset.z);
    alSource3f(source, AL_VELOCITY, emitter.velocity.x, emitter.velocity.y, emitter.velocity.z);
    alSourcei(source, AL_DISTANCE_MODEL, is_linear ? AL_LINEAR_DISTANCE_CLAMPED : AL_INVERSE_DISTANCE_CLAMPED);
    alSourcef(source, AL_REFERENCE_DISTANCE, emitter.near);
    alSourcef(source, AL_MAX_DISTANCE, emitter.far);
    alSourcef(source, AL_ROLLOFF_FACTOR, emitter.rolloff);
    // Reverberation fades more slowly than the direct sound, unless both must end in silence.
    alSourcei(source, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
    alSourcef(source, AL_ROOM_ROLLOFF_FACTOR, is_linear ? emitter.rolloff : emitter.rolloff / 2);

    alFilterf(muffle_.name(), AL_LOWPASS_GAIN, gain_of_loss(kWallLossDb * emitter.occlusion));
    alFilterf(muffle_.name(), AL_LOWPASS_GAINHF, gain_of_loss(kWallTrebleLossDb * emitter.occlusion));
    alSourcei(source, AL_DIRECT_FILTER, muffle_.as_value());
    const ALint there = room_at(emitter.position);
    const ALint here = room_at(listener_);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, there, 0, muffle_.as_value());
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, here == there ? AL_EFFECTSLOT_NULL : here, 1, muffle_.as_value());
}

}  // namespace ludus::runtime
