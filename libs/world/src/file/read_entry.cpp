#include "file/read_entry.h"

#include "file/format.h"
#include "ludus/world/asset.h"
#include "rules.h"

namespace ludus::world {
namespace {

/// An entry's members, each of which must be taken once. A handful are quicker to scan than to look up.
class Members {
public:
    explicit Members(JsonValue entry) : entry_(entry), left_(entry.members()) {}

    std::optional<JsonValue> find(std::string_view name) {
        const auto member = std::ranges::find(left_, name, &JsonMember::name);
        if (member == left_.end()) return {};
        const JsonValue value = member->value;
        *member = left_.back();
        left_.pop_back();
        return value;
    }
    JsonValue at(std::string_view name) {
        const std::optional<JsonValue> value = find(name);
        return value ? *value : entry_.at(name);
    }
    std::string text(std::string_view name) {
        const std::optional<JsonValue> value = find(name);
        return value ? std::string(value->string()) : std::string();
    }
    bool flag(std::string_view name) {
        const std::optional<JsonValue> value = find(name);
        return value && value->boolean();
    }

    void require(const Fault& fault) const {
        if (fault) entry_.refuse(*fault);
    }
    void finish() const {
        if (!left_.empty()) left_.front().value.refuse("is unknown here, or is given twice");
    }
    template <class Map>
    void finish(Map& map, Map::key_type key, Map::mapped_type value) const {
        finish();
        // A saved file is in order, so the hint holds.
        const std::size_t before = map.size();
        map.emplace_hint(map.end(), std::move(key), std::move(value));
        if (map.size() == before) entry_.refuse("repeats an earlier entry");
    }

private:
    JsonValue entry_;
    std::vector<JsonMember> left_;
};

/// Three numbers, or one for all three.
template <class Vector>
Vector read_triple(JsonValue value) {
    if (value.type() != JsonType::Number) return value.vector<Vector>();
    return Vector(static_cast<Vector::value_type>(value.number()));
}

template <class Choice>
Choice read_choice(JsonValue value, std::span<const Choice> choices) {
    const auto choice = std::ranges::find(choices, value.string(), [](Choice other) { return to_string(other); });
    if (choice != choices.end()) return *choice;
    std::string names;
    for (const Choice other : choices) names.append(names.empty() ? "" : ", ").append(to_string(other));
    value.refuse("must be one of " + names);
}

ItemId read_id(World& world, JsonValue value) {
    const auto id = static_cast<ItemId>(value.integer(1, kMaxItemId));
    world.next_item = std::max(world.next_item, id + 1);
    return id;
}

std::string read_name(JsonValue value) {
    if (value.string().empty()) value.refuse("must not be empty");
    return std::string(value.string());
}

Transform read_transform(Members& members) {
    Transform transform;
    if (const auto value = members.find("translation")) transform.translation = value->vector<DVec3>();
    if (const auto value = members.find("rotation")) transform.rotation = value->vector<DVec3>();
    if (const auto value = members.find("scale")) transform.scale = read_triple<DVec3>(*value);
    members.require(transform_fault(transform));
    return transform;
}

template <class Record>
Settings read_settings(Members& members, std::span<const Parameter<Record>> table,
                       Fault (*fault)(std::string_view, const Vec3&)) {
    Settings settings;
    for (const Parameter<Record>& parameter : table) {
        const std::optional<JsonValue> value = members.find(parameter.name);
        if (!value) continue;
        const Vec3 triple = read_triple<Vec3>(*value);
        members.require(fault(parameter.name, triple));
        settings.emplace(parameter.name, triple);
    }
    return settings;
}

MaterialId read_material_id(Members& members) { return {members.text("source"), read_name(members.at("material"))}; }

void read_view(World& world, Members& members) {
    Camera view{.eye = members.at("eye").vector<DVec3>(), .target = members.at("target").vector<DVec3>()};
    if (const auto value = members.find("up")) view.up = value->vector<DVec3>();
    if (const auto value = members.find("vertical_fov_degrees")) view.vertical_fov_degrees = value->number();
    if (members.flag("orthographic")) view.projection = Projection::Orthographic;
    if (const auto value = members.find("shift")) view.shift = value->vector<Vec2>();
    for (const auto& [name, setting] : kLensSettings) {
        if (const auto value = members.find(name)) view.*setting = value->real();
    }
    members.require(world.view ? "repeats an earlier view" : view_fault(view));
    members.finish();
    world.view = view;
}

void read_source(World& world, Members& members, const std::filesystem::path& project) {
    const auto path = [&](std::string_view name) {
        const std::string text = members.text(name);
        return text.empty() ? std::filesystem::path() : (project / text).lexically_normal();
    };
    Source source{std::string(members.at("asset").string()), path("entry"), path("root"), members.text("environment")};
    if (!is_asset_id(source.asset)) members.require("its asset must be 32 hexadecimal digits in lower case");
    if (const auto value = members.find("options")) source.options = value->minified();
    members.finish(world.sources, read_name(members.at("name")), std::move(source));
}

void read_item(World& world, Members& members) {
    const ItemId id = read_id(world, members.at("id"));
    Item item{.kind = read_choice<ItemKind>(members.at("kind"), kItemKinds), .name = read_name(members.at("name"))};
    if (!is_light(item.kind)) item.uses = read_name(members.at(is_shape(item.kind) ? "material" : "source"));
    item.transform = read_transform(members);
    item.hidden = members.flag("hidden");
    members.finish(world.items, id, std::move(item));
}

void read_node(World& world, Members& members) {
    NodeId id{read_id(world, members.at("item")), read_name(members.at("node"))};
    members.finish(world.nodes, std::move(id), {read_transform(members), members.text("name"), members.flag("hidden")});
}

void read_light(World& world, Members& members) {
    LightId id{read_id(world, members.at("item")), members.text("light")};
    members.finish(world.lights, std::move(id),
                   {read_settings(members, light_parameters(), light_fault), members.flag("off")});
}

void read_material(World& world, Members& members) {
    MaterialEdit edit{.settings = read_settings(members, material_parameters(), material_fault),
                      .emission_off = members.flag("emission_off")};
    if (const auto value = members.find("model")) edit.model = read_choice(*value, assignable_models());
    if (const auto value = members.find("mapped_to")) {
        Members target(*value);
        edit.mapped_to = read_material_id(target);
        target.finish();
    }
    members.finish(world.materials, read_material_id(members), std::move(edit));
}

}  // namespace

void read_entry(World& world, std::string_view section, JsonValue entry, const std::filesystem::path& project) {
    Members members(entry);
    if (section == kItems) read_item(world, members);
    if (section == kNodes) read_node(world, members);
    if (section == kLights) read_light(world, members);
    if (section == kMaterials) read_material(world, members);
    if (section == kSources) read_source(world, members, project);
    if (section == kView) read_view(world, members);
}

}  // namespace ludus::world
