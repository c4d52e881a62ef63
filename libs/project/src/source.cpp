#include "source.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/json_reader.h"
#include "ludus/core/json_writer.h"

namespace ludus::project {
namespace {

constexpr std::array kFormats{SceneFormat::Pbrt, SceneFormat::Gltf, SceneFormat::Obj, SceneFormat::Ply,
                              SceneFormat::Luscene};

std::string options_text(const CookOptions& options) {
    JsonWriter json(JsonWriter::Layout::OneLine);
    json.object([&] {
        if (options.format) json.member("format", to_string(*options.format));
        if (options.profile == Profile::Budget) {
            json.key("budget").object([&] {
                for (const BudgetLimit& limit : kBudgetLimits) {
                    if (options.budget.*limit.amount != Budget{}.*limit.amount)
                        json.member(limit.name, options.budget.*limit.amount);
                }
            });
        }
        if (options.strict) json.member("strict", true);
        if (options.import.keep_coordinates) json.member("keep_coordinates", true);
    });
    // A World gives back its options minified.
    return json.text() == "{}" ? "" : JsonDocument(json.text(), {}).root().minified();
}

void read_option(CookOptions& options, std::string_view name, JsonValue value) {
    if (name == "format") {
        const auto* format =
            std::ranges::find(kFormats, value.string(), [](SceneFormat other) { return to_string(other); });
        if (format == kFormats.end()) value.refuse("is not a format of this release");
        options.format = *format;
    } else if (name == "budget") {
        options.profile = Profile::Budget;
        for (const BudgetLimit& limit : kBudgetLimits) {
            if (const auto amount = value.find(limit.name))
                options.budget.*limit.amount = static_cast<std::uint64_t>(amount->integer());
        }
    } else if (name == "strict") {
        options.strict = value.boolean();
    } else if (name == "keep_coordinates") {
        options.import.keep_coordinates = value.boolean();
    } else {
        value.refuse("is not an option of this release");
    }
}

}  // namespace

world::Source to_source(const Import& import) {
    const CookOptions& options = import.request.options;
    return {import.asset.id, import.request.entry, options.root, options.environment, options_text(options)};
}

ImportRequest to_request(const std::string& name, const world::Source& source) {
    ImportRequest request{source.entry, {.root = source.root, .environment = source.environment}, name};
    if (source.options.empty()) return request;
    const JsonDocument options(source.options, fmt::format("the options of '{}'", name));
    for (const auto& [option, value] : options.root().members()) read_option(request.options, option, value);
    return request;
}

std::string source_name(const std::filesystem::path& entry) {
    std::filesystem::path name = entry.filename();
    if (name.extension() == ".gz" || name.extension() == ".json") name = name.stem();
    std::string stem = name.stem();
    const std::string folder = entry.parent_path().filename();
    const bool is_vague = stem.empty() || stem == "scene" || stem.starts_with("scene-v");
    if (!is_vague) return stem;
    return folder.empty() ? "scene" : folder;
}

}  // namespace ludus::project
