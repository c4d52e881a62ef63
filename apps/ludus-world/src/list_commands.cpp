#include <cmath>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/core/json_writer.h"
#include "ludus/world/edits.h"
#include "ludus/world/hierarchy.h"
#include "ludus/world/lighting.h"
#include "ludus/world/world_file.h"
#include "workspace.h"

namespace ludus::app {
namespace {

using namespace world;

/// Four significant digits, or for a survey's coordinates down to the hundredths.
std::string brief(double value) {
    return std::abs(value) < 100 ? fmt::format("{:.4g}", value + 0.0) : fmt::to_string(std::round(value * 100) / 100);
}

/// Rows that are printed as lines for a person, or as a JSON array of objects. A row's fields are said once for both.
class Table {
public:
    explicit Table(const Arguments& arguments) : as_json_(arguments.json) {}

    template <class Rows, class Describe>
    int print(const Rows& rows, const Describe& describe) {
        if (as_json_) {
            json_.array([&] {
                for (const auto& row : rows) json_.object([&] { describe(row); }, JsonWriter::Layout::OneLine);
            });
            print_result(json_.text());
            return kDone;
        }
        constexpr std::size_t kBytesAtOnce = 65536;
        std::string lines;
        for (const auto& row : rows) {
            line_.clear();
            describe(row);
            lines.append(printable(line_)).push_back('\n');
            if (lines.size() >= kBytesAtOnce) print_result(std::exchange(lines, {}));
        }
        print_result(lines);
        return kDone;
    }

    /// For programs only.
    void datum(std::string_view name, const auto& value) {
        if (as_json_) json_.member(name, value);
    }

    /// For people only.
    template <class... Values>
    void text(fmt::format_string<Values...> form, Values&&... values) {
        if (!as_json_) line_ += fmt::format(form, std::forward<Values>(values)...);
    }

    void word(std::string_view name, std::string_view value) {
        datum(name, value);
        text("{}{}", line_.empty() ? "" : "  ", value);
    }

    void flag(std::string_view name, bool value) {
        datum(name, value);
        if (value) text("  {}", name);
    }

    void number(std::string_view name, float value) {
        datum(name, value);
        text("  {}={}", name, brief(value));
    }

    template <class Vector>
    void vector(std::string_view name, const Vector& value, bool is_shown = true) {
        datum(name, value);
        if (is_shown && !as_json_) text("  {}={},{},{}", name, brief(value.x), brief(value.y), brief(value.z));
    }

    /// A person is spared those that hold their default values.
    template <class Record>
    void parameters(std::span<const Parameter<Record>> table, const Record& record, auto reader, bool all) {
        for (const Parameter<Record>& parameter : table) {
            const Vec3 value = parameter.get(record);
            const bool is_usual = &parameter != &table.front() && value == parameter.get(Record{});
            if (!parameter.is_read_by(reader) || (is_usual && !all && !as_json_)) continue;
            if (parameter.kind == ValueKind::Scalar) {
                number(parameter.name, value.x);
            } else {
                vector(parameter.name, value);
            }
        }
    }

private:
    bool as_json_;
    JsonWriter json_;
    std::string line_;
};

void describe_node(Table& table, const Document& document, const HierarchyRow& row) {
    const SceneTables& tables = document.scene().tables();
    const NodeId id = document.scene().node_id(row.node);
    const Item& item = document.world().items.at(id.item);
    const std::string_view name = tables.text(tables.nodes[row.node].name);
    table.datum("item", id.item);
    table.datum("node", id.path);
    table.datum("depth", row.depth);
    table.datum("name", name);
    if (id.path.empty()) {
        table.text("{}  {}", id.item, name);
        table.word("kind", to_string(item.kind));
        if (!item.uses.empty()) table.datum(item.kind == ItemKind::Scene ? "source" : "material", item.uses);
    } else {
        table.text("  {}/{}", id.item, id.path);
        const auto edit = document.world().nodes.find(id);
        if (edit != document.world().nodes.end() && !edit->second.name.empty()) table.text("  \"{}\"", name);
    }
    const Transform transform = transform_of(document.world(), id);
    table.vector("at", transform.translation, transform.translation != DVec3(0));
    table.vector("rotate", transform.rotation, transform.rotation != DVec3(0));
    table.vector("scale", transform.scale, transform.scale != DVec3(1));
    table.flag("hidden", is_hidden(document.world(), id));
    if (!id.path.empty()) return;
    if (const DBounds bounds = document.scene().bounds_of(row.node); !bounds.empty()) {
        table.vector("lower", bounds.lower);
        table.vector("upper", bounds.upper);
    }
}

}  // namespace

int run_list(const Arguments& arguments) {
    const project::Session session = open_session(arguments);
    const SceneTables& tables = session.document().scene().tables();
    const std::vector<HierarchyRow> rows = arguments.search.empty()
                                               ? list_hierarchy(tables, [&](Index /*node*/) { return arguments.all; })
                                               : search_hierarchy(tables, arguments.search);
    Table table(arguments);
    return table.print(rows, [&](const HierarchyRow& row) { describe_node(table, session.document(), row); });
}

int run_materials(const Arguments& arguments) {
    const project::Session session = open_session(arguments);
    const Document& document = session.document();
    const SceneTables& tables = document.scene().tables();
    Table table(arguments);
    return table.print(tables.materials, [&](const Material& shown) {
        const auto row = static_cast<Index>(&shown - tables.materials.data());
        const MaterialId id = document.scene().material_id(row);
        const Material material = edited_material(document, row);
        table.word("material", to_string(id));
        table.word("model", to_string(material.model));
        if (material.model == MaterialModel::Unresolved) table.word("source_model", tables.text(material.source_model));
        table.parameters(material_parameters(), material, material.model, arguments.all);
        const auto edit = document.world().materials.find(id);
        table.flag("edited", edit != document.world().materials.end() && !id.source.empty());
        if (edit == document.world().materials.end() || !edit->second.mapped_to) return;
        table.text("  ->");
        table.word("mapped_to", to_string(*edit->second.mapped_to));
    });
}

int run_lights(const Arguments& arguments) {
    const project::Session session = open_session(arguments);
    const Document& document = session.document();
    Table table(arguments);
    return table.print(list_lights(document), [&](const LightSwitch& light) {
        table.word("light", light.name);
        table.word("kind", light.kind);
        if (std::holds_alternative<LightId>(light.id)) {
            const Light edited = edited_light(document, light.row);
            table.parameters(light_parameters(), edited, edited.kind, arguments.all);
        } else {
            table.vector("emission", edited_material(document, light.row).emission.factor);
        }
        table.flag("off", !light.on);
        table.flag("dark", light.on && !light.shines);
    });
}

int run_assets(const Arguments& arguments) {
    const project::Project project = unwrap(project::Project::open(arguments.world));
    std::map<AssetId, std::string> users;
    // Users delete what is marked as unused, and what cannot be read may use any asset.
    bool all_were_read = true;
    for (const std::filesystem::path& path : project.worlds()) {
        const Result<ParsedWorld> parsed = read_world(path, project.folder());
        all_were_read = all_were_read && parsed && parsed->damage.entries().empty();
        if (!parsed) {
            print(parsed.error());
            continue;
        }
        print(parsed->damage);
        for (const auto& [name, source] : parsed->world.sources) {
            std::string& list = users[source.asset];
            list += fmt::format("{}{} in {}", list.empty() ? "" : ", ", name,
                                path.lexically_relative(project.folder()).string());
        }
    }
    Table table(arguments);
    return table.print(project.assets(), [&](const AssetId& id) {
        std::error_code absent;
        const std::uintmax_t bytes = file_size(asset_folder(project.folder(), id) / kBundleFile, absent);
        table.word("asset", id);
        table.datum("bytes", absent ? 0 : bytes);
        table.text("  {}", absent ? "no bundle" : fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1U << 20U)));
        if (users.contains(id)) table.word("used_by", users[id]);
        table.flag("unused", all_were_read && !users.contains(id));
    });
}

int run_report(const Arguments& arguments) {
    const project::Session session = open_session(arguments);
    const std::string source = find_source(session.document().world(), arguments.target);
    const project::Provenance* provenance = session.provenance(source);
    if (provenance == nullptr || provenance->report.empty()) {
        fail(code::kAssetMissing, {}, fmt::format("the project has no import report for '{}'", source));
    }
    print_result(provenance->report);
    return kDone;
}

int run_check(const Arguments& arguments) {
    const project::Session session = open_quietly(arguments);
    Diagnostics log = findings(session);
    for (const auto& [id, asset] : session.document().assets()) {
        if (!asset || !session.project()) continue;
        if (Result<> sound = session.project()->verify(id, asset->bundle()); !sound) log.add(std::move(sound.error()));
    }
    Table table(arguments);
    table.print(log.entries(), [&](const Diagnostic& entry) {
        table.text("{}", to_string(entry));
        table.datum("code", entry.code.name);
        table.datum("severity", to_string(entry.severity));
        table.datum("file", entry.location.file);
        table.datum("line", entry.location.line);
        table.datum("count", entry.count);
        table.datum("message", entry.message);
    });
    if (log.entries().empty() && !arguments.json) print_line("No problems");
    return log.has(Severity::Error) ? kFailed : kDone;
}

}  // namespace ludus::app
