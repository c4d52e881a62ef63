#include "ludus/cook/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "budget/budget.h"
#include "output/describe.h"

namespace ludus {
namespace {

constexpr int kSchema = 1;
constexpr auto kOneLine = JsonWriter::Layout::OneLine;

void write_inputs(JsonWriter& json, std::span<const Input> inputs) {
    for (const Input& input : inputs) {
        json.object(
            [&] {
                json.member("file", input.name);
                json.member("bytes", input.size);
                json.member("digest", to_string(input.digest));
            },
            kOneLine);
    }
}

void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
    json.object(
        [&] {
            json.member("code", diagnostic.code.name);
            json.member("severity", to_string(diagnostic.severity));
            json.member("file", diagnostic.location.file);
            json.member("line", diagnostic.location.line);
            json.member("count", diagnostic.count);
            json.member("message", diagnostic.message);
        },
        kOneLine);
}

void write_scene(JsonWriter& json, const SceneTables* tables) {
    if (tables == nullptr) {
        json.key("camera").raw("null");
        json.key("environment").raw("[]");
        json.key("materials").raw("[]");
        return;
    }
    std::vector<Light> skies;
    std::ranges::copy_if(tables->lights, std::back_inserter(skies),
                         [](const Light& light) { return light.kind == LightKind::Environment; });
    describe_start_view(json, *tables);
    describe_rows(json.key("environment"), *tables, skies);
    describe_rows(json.key("materials"), *tables, tables->materials);
}

}  // namespace

std::string_view to_string(CookStatus status) {
    switch (status) {
        case CookStatus::Complete: return "complete";
        case CookStatus::Incomplete: return "incomplete";
        default: return "failed";
    }
}

CookStatus Report::status() const {
    if (failure) return CookStatus::Failed;
    return diagnostics.has(Severity::Error) ? CookStatus::Incomplete : CookStatus::Complete;
}

std::string report_json(const Report& report, const SceneTables* tables) {
    JsonWriter json;
    json.object([&] {
        json.member("schema", kSchema);
        json.member("importer", report.importer);
        json.member("entry", report.entry);
        json.member("dry_run", report.dry_run);
        json.member("status", to_string(report.status()));
        json.key("source").object([&] { describe(json, report.source); });
        json.key("cooked").object([&] {
            describe(json, report.cooked);
            json.member("bundle_bytes", report.bundle_bytes);
        });
        json.key("inputs").array([&] { write_inputs(json, report.inputs); });
        write_scene(json, tables);
        if (report.budget) json.key("budget").object([&] { budget::describe(json, *report.budget); });
        json.key("diagnostics").array([&] {
            for (const Diagnostic& diagnostic : report.diagnostics.entries()) write_diagnostic(json, diagnostic);
            if (report.failure) write_diagnostic(json, *report.failure);
        });
    });
    return json.text();
}

std::string summarize(const Report& report) {
    const std::string subject = printable(report.entry);
    if (report.failure) return fmt::format("The import of {} failed\n", subject);
    const std::string headline =
        report.status() == CookStatus::Complete
            ? fmt::format("Imported {} ({})", subject, report.importer)
            : fmt::format("The import of {} is incomplete: part of its geometry could not be read", subject);
    const std::string size = report.dry_run ? "" : "; " + size_text(report.bundle_bytes);
    const std::string use = report.budget ? fmt::format("  {}\n", budget::summarize(*report.budget)) : "";
    return fmt::format("{}\n  {}{}\n{}", headline, to_string(report.cooked), size, use);
}

}  // namespace ludus
