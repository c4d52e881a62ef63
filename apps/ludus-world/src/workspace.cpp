#include "workspace.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/core/json_writer.h"
#include "ludus/world/edits.h"
#include "ludus/world/lighting.h"

namespace ludus::app {
namespace {

using namespace world;

[[noreturn]] void refuse(const std::string& message) { fail(code::kInvalidArgument, {}, message); }

/// `lister` is the command that shows the choices.
template <class Match>
Match only(const std::vector<Match>& matches, std::string_view noun, const std::string& text, std::string_view lister) {
    if (matches.size() == 1) return matches.front();
    if (matches.empty())
        refuse(fmt::format("there is no {} '{}'; `ludus-world {}` shows what there is", noun, text, lister));
    refuse(fmt::format("'{}' could mean {} {}s; name one in full, as `ludus-world {}` does", text, matches.size(), noun,
                       lister));
}

/// Each way to read `text` as an item, alone or with a slash and more. An id goes before a name.
std::vector<NodeId> readings(const World& world, const std::string& text) {
    std::vector<NodeId> by_name;
    const auto starts = [&](const std::string& head) {
        return text.starts_with(head) && (text.size() == head.size() || text[head.size()] == '/');
    };
    const auto rest = [&](const std::string& head) { return text.substr(std::min(head.size() + 1, text.size())); };
    for (const auto& [id, item] : world.items) {
        if (const std::string number = std::to_string(id); starts(number)) return {{id, rest(number)}};
        if (starts(item.name)) by_name.push_back({id, rest(item.name)});
    }
    return by_name;
}

}  // namespace

project::Session open_quietly(const Arguments& arguments) {
    project::Session session = unwrap(project::Session::open(arguments.world));
    if (exists(session.path())) return session;
    std::string names;
    for (const std::filesystem::path& path : session.project()->worlds()) {
        names += fmt::format("{}{}", names.empty() ? "" : ", ", proximate(path).string());
    }
    if (!names.empty()) refuse("the project has no main World; name one of " + names);
    return session;
}

project::Session open_session(const Arguments& arguments) {
    project::Session session = open_quietly(arguments);
    print(session.problems());
    return session;
}

Diagnostics findings(const project::Session& session) {
    Diagnostics log = session.problems();
    if (renders_black(session.document().scene().tables())) {
        log.warn(code::kLightDisabled, {},
                 "nothing lights the World, so it renders black unless a neutral sky stands in; "
                 "`ludus-world add WORLD sun` adds a sun");
    }
    return log;
}

int change_world(const Arguments& arguments, project::Session session,
                 const std::function<Outcome(project::Session&)>& change) {
    // Each round that is lost is one that another program has won, so every program gets its turn.
    for (; !interrupted(); session = open_quietly(arguments)) {
        const Outcome outcome = change(session);
        const bool changed = session.document().dirty();
        Result<> saved = changed ? session.save() : Result<>();
        if (!saved && saved.error().code == code::kConflict) continue;
        unwrap(std::move(saved));
        if (arguments.json) {
            JsonWriter json;
            json.object([&] {
                json.member("changed", changed);
                if (outcome.item != 0) json.member("item", outcome.item);
                json.member("message", outcome.line);
            });
            print_result(json.text());
        } else {
            print_line(changed ? outcome.line : "Nothing changed");
        }
        print(findings(session));
        return kDone;
    }
    fail(code::kCancelled, {}, "cancelled");
}

NodeId find_node(const Document& document, const std::string& text) {
    const Assembly& scene = document.scene();
    std::vector<NodeId> matches = readings(document.world(), text);
    std::erase_if(matches, [&](const NodeId& id) { return scene.find(id) == kNone; });
    if (!matches.empty()) return only(matches, "node", text, "list WORLD --all");
    const SceneTables& tables = scene.tables();
    std::vector<Index> namesakes;
    for (Index node = 0; node < tables.nodes.size(); ++node) {
        if (tables.text(tables.nodes[node].name) == text) namesakes.push_back(node);
    }
    return scene.node_id(only(namesakes, "node", text, "list WORLD --all"));
}

ItemId find_item(const Document& document, const std::string& text) {
    const NodeId id = find_node(document, text);
    if (!id.path.empty())
        refuse(fmt::format("'{}' is a node of a source, and no item; it can be moved, renamed or hidden", text));
    return id.item;
}

MaterialId find_material(const Document& document, const std::string& text) {
    const Assembly& scene = document.scene();
    std::vector<MaterialId> matches;
    for (Index row = 0; row < scene.tables().materials.size(); ++row) {
        MaterialId id = scene.material_id(row);
        if (to_string(id) == text) return id;
        if (id.key == text) matches.push_back(std::move(id));
    }
    return only(matches, "material", text, "materials WORLD");
}

std::variant<LightId, MaterialId> find_light(const Document& document, const std::string& text) {
    using Id = std::variant<LightId, MaterialId>;
    std::vector<Id> matches;
    for (const NodeId& reading : readings(document.world(), text)) {
        if (const LightId id{reading.item, reading.path}; document.scene().find(id) != kNone) matches.emplace_back(id);
    }
    if (matches.empty()) {
        for (const LightSwitch& light : list_lights(document)) {
            if (light.name == text) return light.id;
            if (std::visit([](const auto& id) { return id.key; }, light.id) == text) matches.push_back(light.id);
        }
    }
    return only(matches, "light", text, "lights WORLD");
}

std::string find_source(const World& world, const std::string& text) {
    if (world.sources.contains(text)) return text;
    if (text.empty() && world.sources.size() == 1) return world.sources.begin()->first;
    if (world.sources.empty()) refuse("the World has no source; `ludus-world import` adds one");
    constexpr std::size_t kMostNames = 12;
    std::string names;
    for (const auto& [name, source] : world.sources | std::views::take(kMostNames))
        names += fmt::format("{}'{}'", names.empty() ? "" : ", ", name);
    if (world.sources.size() > kMostNames) names += ", and more that `ludus-world assets` shows";
    refuse("name one of the World's sources: " + names);
}

void place(Document& document, const NodeId& node, const Arguments& arguments) {
    const Transform old = transform_of(document.world(), node);
    unwrap(set_transform(document, node,
                         {arguments.at.value_or(old.translation), arguments.rotate.value_or(old.rotation),
                          arguments.scale.value_or(old.scale)}));
}

void print_line(std::string_view text) { print_result(printable(text) + '\n'); }

}  // namespace ludus::app
