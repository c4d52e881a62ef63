#include "gltf/clips.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace ludus::gltf {
namespace {

using animation::Interpolation;
using animation::Property;

std::optional<Property> property_of(std::string_view path) {
    if (path == "translation") return Property::Translation;
    if (path == "rotation") return Property::Rotation;
    if (path == "scale") return Property::Scale;
    if (path == "weights") return Property::Weights;
    return std::nullopt;
}

Interpolation interpolation_of(JsonValue sampler) {
    const std::string_view name = string_or(sampler, "interpolation", "LINEAR");
    if (name == "STEP") return Interpolation::Step;
    if (name == "LINEAR") return Interpolation::Linear;
    if (name == "CUBICSPLINE") return Interpolation::CubicSpline;
    sampler.at("interpolation").refuse(R"(must be "STEP", "LINEAR" or "CUBICSPLINE")");
}

/// Quantised keys are not of unit length. Those that are, as far as floats go, keep their bits.
void normalize_rotations(std::span<float> values) {
    constexpr double kRounding = 1e-6;
    for (std::size_t i = 0; i < values.size(); i += 4) {
        const animation::Quaternion key(values[i], values[i + 1], values[i + 2], values[i + 3]);
        if (std::abs(length(key) - 1) <= kRounding) continue;
        const Vec4 unit = animation::unit_rotation(key);
        std::ranges::copy(std::array{unit.x, unit.y, unit.z, unit.w}, &values[i]);
    }
}

/// glTF has no events. Ours are the {"time", "name"} objects of an array "events" in an animation's extras, which
/// are the user's own data: whatever has another shape is no event, and no fault.
std::vector<animation::Event> read_events(JsonValue description, double duration, const Document& document) {
    const auto typed = [](const OptionalJson& object, std::string_view name, JsonType type) {
        const OptionalJson value = object && object->type() == JsonType::Object ? member(object, name) : std::nullopt;
        return value && value->type() == type ? value : std::nullopt;
    };
    std::vector<animation::Event> events;
    const OptionalJson listed = typed(member(description, "extras"), "events", JsonType::Array);
    if (!listed) return events;
    for (const JsonValue event : listed->elements()) {
        const OptionalJson time = typed(event, "time", JsonType::Number);
        if (time && typed(event, "name", JsonType::String))
            events.push_back({std::clamp(time->number(), 0.0, duration), document.name_of(event)});
    }
    std::ranges::stable_sort(events, {}, &animation::Event::time);
    return events;
}

class ClipReader {
public:
    ClipReader(Document& document, Buffers& buffers, Skeleton& skeleton, ir::Animation& out)
        : document_(document), buffers_(buffers), skeleton_(skeleton), out_(out) {}

    void read(JsonValue description) {
        const Table samplers(description, "samplers");
        animation::Clip clip;
        for (const JsonValue channel : list(description, "channels")) {
            document_.or_warn(code::kAnimationIgnored, "the channel is left out",
                              [&] { add_channel(channel, samplers, clip); });
        }
        if (clip.channels.empty()) {
            document_.warn(code::kAnimationIgnored, "an animation that moves nothing in the scene is left out");
            return;
        }
        clip.name = document_.name_of(description);
        clip.extras = document_.extras_of(description);
        clip.events = read_events(description, clip.duration, document_);
        out_.rig.clips.push_back(std::move(clip));
    }

private:
    enum class Use : std::uint8_t { Times, Values, Rotations };

    /// An accessor as it was last read.
    struct Keys {
        std::span<const float> values;
        unsigned width = 0;
        Use use = Use::Times;
    };

    std::span<const float> floats(JsonValue reference, unsigned width, Use use) {
        Keys& known = read_[document_.accessors.index(reference)];
        if (known.width == width && known.use == use) return known.values;
        const Accessor accessor = buffers_.accessor(reference, width, width);
        document_.charge(accessor.count);
        Array<float> values(std::size_t{accessor.count} * width);
        read_scalars(accessor, {}, width, 0.0F, std::span(values));
        // A count vectorises, where a search with its early exit would not.
        if (values.empty() || std::ranges::count_if(values, [](float value) { return !std::isfinite(value); }) > 0)
            reference.refuse("must have keys, and only finite ones");
        if (use == Use::Times && !std::ranges::is_sorted(values)) reference.refuse("has times that run backwards");
        if (use == Use::Rotations) normalize_rotations(values);
        known = {out_.keys.emplace_back(std::move(values)), width, use};
        return known.values;
    }

    void read_keys(JsonValue sampler, animation::Channel& channel) {
        const std::size_t width = out_.rig.width_of(channel);
        document_.charge(width);
        channel.interpolation = interpolation_of(sampler);
        // A spline's tangents have no length to keep.
        const bool are_units =
            channel.property == Property::Rotation && channel.interpolation != Interpolation::CubicSpline;
        channel.times = floats(sampler.at("input"), 1, Use::Times);
        channel.values =
            floats(sampler.at("output"), channel.property == Property::Weights ? 1 : static_cast<unsigned>(width),
                   are_units ? Use::Rotations : Use::Values);
        const std::size_t needed = channel.times.size() * values_per_key(channel.interpolation) * width;
        if (channel.values.size() != needed) {
            sampler.refuse(fmt::format("has {} numbers for {} keys, which need {}", channel.values.size(),
                                       channel.times.size(), needed));
        }
    }

    void leave_out(std::string_view why) const {
        document_.warn(code::kAnimationIgnored, fmt::format("a channel {} is left out", why));
    }

    void add_channel(JsonValue description, const Table& samplers, animation::Clip& clip) {
        const JsonValue target = description.at("target");
        const Index node = document_.nodes.index(target, "node");
        const std::string_view path = target.at("path").string();
        const std::optional<Property> property = property_of(path);
        if (node == kNone || !property) {
            leave_out(property
                          ? "for no node"
                          : fmt::format(R"(for "{}", which is not translation, rotation, scale or weights,)", path));
            return;
        }
        const Index row = skeleton_.row_of(node);
        const bool morphs = property == Property::Weights;
        animation::Channel channel{morphs ? out_.rig.actor_of(row) : row, *property};
        if (channel.target == kNone || out_.rig.width_of(channel) == 0) {
            leave_out(row == kNone ? "for a node outside the scene" : "of weights for a node without morph targets");
            return;
        }
        read_keys(samplers[samplers.index(description.at("sampler"))], channel);
        if (!morphs) skeleton_.add_animated(node);
        clip.duration = std::max<double>(clip.duration, channel.times.back());
        clip.channels.push_back(channel);
    }

    Document& document_;
    Buffers& buffers_;
    Skeleton& skeleton_;
    ir::Animation& out_;
    std::vector<Keys> read_ = std::vector<Keys>(document_.accessors.size());
};

}  // namespace

void read_clips(Document& document, Buffers& buffers, Skeleton& skeleton, ir::Animation& out) {
    ClipReader reader(document, buffers, skeleton, out);
    document.or_warn(code::kAnimationIgnored, "the animations are left out", [&] {
        for (const JsonValue description : list(document.root, "animations")) {
            document.job.progress.advance(0);
            document.or_warn(code::kAnimationIgnored, "the animation is left out", [&] { reader.read(description); });
        }
    });
}

}  // namespace ludus::gltf
