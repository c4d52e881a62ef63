#include "file/format.h"
#include "ludus/core/json_writer.h"
#include "ludus/world/world_file.h"
#include "rules.h"

namespace ludus::world {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::OneLine;

/// Writes the members of entries, without those that have their default values.
class EntryWriter {
public:
    EntryWriter(JsonWriter& json, const std::filesystem::path& project) : json_(json), project_(project) {}

    void write(const Camera& view) {
        json_.member("eye", view.eye);
        json_.member("target", view.target);
        json_.member("up", view.up);
        json_.member("vertical_fov_degrees", view.vertical_fov_degrees);
        unless(false, "orthographic", view.projection == Projection::Orthographic);
        unless(Vec2(0), "shift", view.shift);
        for (const auto& [name, setting] : kLensSettings) unless(Camera{}.*setting, name, view.*setting);
    }

    void write(const std::string& name, const Source& source) {
        json_.member("name", name);
        json_.member("asset", source.asset);
        unless("", "entry", portable(source.entry));
        unless("", "root", portable(source.root));
        unless("", "environment", source.environment.string());
        if (!source.options.empty()) json_.key("options").raw(source.options);
    }

    void write(ItemId id, const Item& item) {
        json_.member("id", id);
        json_.member("kind", to_string(item.kind));
        json_.member("name", item.name);
        unless("", is_shape(item.kind) ? "material" : "source", item.uses);
        write(item.transform);
        unless(false, "hidden", item.hidden);
    }

    void write(const NodeId& id, const NodeEdit& edit) {
        json_.member("item", id.item);
        json_.member("node", id.path);
        unless("", "name", edit.name);
        write(edit.transform);
        unless(false, "hidden", edit.hidden);
    }

    void write(const LightId& id, const LightEdit& edit) {
        json_.member("item", id.item);
        unless("", "light", id.key);
        write(edit.settings, light_parameters());
        unless(false, "off", edit.off);
    }

    void write(const MaterialId& id, const MaterialEdit& edit) {
        write(id);
        if (edit.model) json_.member("model", to_string(*edit.model));
        write(edit.settings, material_parameters());
        unless(false, "emission_off", edit.emission_off);
        if (edit.mapped_to) json_.key("mapped_to").object([&] { write(*edit.mapped_to); });
    }

private:
    void unless(const auto& usual, std::string_view name, const auto& value) {
        if (value != usual) json_.member(name, value);
    }

    // What lies in the project moves with it.
    [[nodiscard]] std::string portable(const std::filesystem::path& path) const {
        const std::filesystem::path inside = path.lexically_relative(project_);
        return inside.empty() || *inside.begin() == ".." ? path.string() : inside.string();
    }

    void write(const Transform& transform) {
        unless(DVec3(0), "translation", transform.translation);
        unless(DVec3(0), "rotation", transform.rotation);
        unless(DVec3(1), "scale", transform.scale);
    }

    void write(const MaterialId& id) {
        unless("", "source", id.source);
        json_.member("material", id.key);
    }

    template <class Record>
    void write(const Settings& settings, std::span<const Parameter<Record>> table) {
        for (const auto& [name, value] : settings) {
            const Parameter<Record>* parameter = find_parameter(table, name);
            if (parameter != nullptr && parameter->kind == ValueKind::Scalar) {
                json_.member(name, value.x);
            } else {
                json_.member(name, value);
            }
        }
    }

    JsonWriter& json_;
    const std::filesystem::path& project_;
};

}  // namespace

std::string format_world(const World& world, const std::filesystem::path& project) {
    JsonWriter json;
    EntryWriter writer(json, project);
    const auto list = [&](std::string_view section, const auto& entries) {
        json.key(section).array([&] {
            for (const auto& entry : entries) json.object([&] { writer.write(entry.first, entry.second); }, kOneLine);
            for (const UnreadEntry& entry : world.unread) {
                if (entry.section == section) json.raw(entry.json);
            }
        });
    };
    json.object([&] {
        json.member("format", kFormat);
        json.member("version", kVersion);
        if (world.view) json.key(kView).object([&] { writer.write(*world.view); }, kOneLine);
        list(kSources, world.sources);
        list(kItems, world.items);
        list(kNodes, world.nodes);
        list(kLights, world.lights);
        list(kMaterials, world.materials);
        for (const UnreadEntry& entry : world.unread) {
            if (!std::ranges::contains(kLists, entry.section)) json.key(entry.section).raw(entry.json);
        }
    });
    return json.text();
}

}  // namespace ludus::world
