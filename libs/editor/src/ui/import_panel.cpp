// The preview of an import, and the report of one that was made.

#include <fmt/format.h>

#include "ludus/core/json_reader.h"
#include "panels.h"

namespace ludus::editor {
namespace {

ReportSheet read_sheet(std::string_view json) {
    const JsonDocument document(json, std::string(kReportFile));
    const JsonValue root = document.root();
    const auto count = [](const JsonValue& value) { return static_cast<std::uint64_t>(value.integer()); };
    ReportSheet sheet{.status = std::string(root.at("status").string())};
    for (const auto& [name, value] : root.at("source").members()) {
        const ReportSheet::Count row{spoken(name), count(value), count(root.at("cooked").at(name))};
        if (name != "indices" && row.source + row.cooked > 0) sheet.counts.push_back(row);
    }
    for (const JsonValue& entry : root.at("diagnostics").elements()) {
        Severity severity = Severity::Info;
        for (const Severity other : {Severity::Warning, Severity::Error}) {
            if (entry.at("severity").string() == to_string(other)) severity = other;
        }
        const Location location{std::string(entry.at("file").string()), count(entry.at("line"))};
        (severity == Severity::Info ? sheet.notes : sheet.losses)
            .emplace_back(
                std::string(entry.at("code").string()),
                Diagnostic{
                    {}, severity, location, std::string(entry.at("message").string()), count(entry.at("count"))});
    }
    return sheet;
}

const ReportSheet& sheet_of(const world::AssetId& asset, std::string_view json, PanelState& state) {
    const auto [place, is_new] = state.reports.try_emplace(asset);
    if (is_new) place->second = guarded([&] { return read_sheet(json); }).value_or(ReportSheet{.status = "unreadable"});
    return place->second;
}

void right_aligned(const std::string& words, ImU32 color) {
    ImGui::TableNextColumn();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                         ImGui::CalcTextSize(words.c_str()).x);
    text(words, color);
}

void counts_table(const ReportSheet& sheet) {
    if (!ImGui::BeginTable("counts", 3, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    right_aligned("Source", theme::kMuted);
    right_aligned("Cooked", theme::kMuted);
    for (const auto& [name, source, cooked] : sheet.counts) {
        ImGui::TableNextColumn();
        text(name, theme::kMuted);
        right_aligned(grouped(source), theme::kText);
        right_aligned(grouped(cooked), theme::kText);
    }
    ImGui::EndTable();
}

void show_entries(std::span<const ReportSheet::Entry> entries) {
    for (const auto& [code, entry] : entries) {
        Diagnostic diagnostic = entry;
        diagnostic.code = {code};
        show_diagnostic(diagnostic);
    }
}

void show_sheet(const ReportSheet& sheet) {
    if (sheet.status == "incomplete") paragraph("Incomplete: part of the geometry could not be read.", theme::kError);
    if (sheet.status == "unreadable") {
        paragraph("This source has no report that can be read.");
        return;
    }
    counts_table(sheet);
    section(fmt::format("Warnings ({})", sheet.losses.size()).c_str());
    if (sheet.losses.empty()) paragraph("Nothing was approximated or left out.");
    show_entries(sheet.losses);
    if (!sheet.notes.empty() &&
        collapsible(fmt::format("Changes that lose nothing ({})", sheet.notes.size()).c_str())) {
        show_entries(sheet.notes);
    }
}

/// What an unfitted scene would take of a budget. A limit that only a plan can measure stays at 0.
Budget unfitted_use(const project::Preview& preview) {
    const SceneTables& tables = preview.asset.bundle.tables();
    Budget used;
    for (const BudgetLimit& limit : kBudgetLimits) used.*limit.amount = 0;
    used.meshes = tables.meshes.size();
    used.materials = tables.materials.size();
    used.objects = tables.placements.size();
    used.textures = preview.report.cooked.images;
    used.bundle_bytes = preview.report.bundle_bytes;
    for (const ImageLevel& level : tables.image_levels) used.texture_bytes += level.bytes;
    for (const Light& light : tables.lights) ++(light.kind == LightKind::Environment ? used.environments : used.lights);
    return used;
}

void budget_fields(Editor& editor, const project::Preview& preview) {
    section("Runtime budget");
    const std::optional<BudgetReport>& plan = preview.report.budget;
    if (bool fit = plan.has_value(); checkbox("Fit the scene into it", fit)) {
        project::ImportRequest request = preview.request;
        request.options.profile = fit ? Profile::Budget : Profile::Full;
        editor.import_scene(request);
    }
    tooltip("Merges materials, flattens instances and halves textures as needed. Without it, nothing is lost.");
    const Budget used = plan ? plan->used : unfitted_use(preview);
    for (const BudgetLimit& limit : kBudgetLimits) {
        const std::uint64_t amount = used.*limit.amount;
        const std::uint64_t most = preview.request.options.budget.*limit.amount;
        if (amount == 0) continue;
        const std::string figures = fmt::format("{} of {}", limit.text(amount), limit.text(most));
        text(limit.label, theme::kMuted);
        ImGui::SameLine(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                        ImGui::CalcTextSize(figures.c_str()).x);
        text(figures, amount > most ? theme::kWarning : theme::kText);
        ImGui::ProgressBar(static_cast<float>(amount) / static_cast<float>(most), {-FLT_MIN, em(0.2F)}, "");
    }
}

void lighting_fields(Editor& editor, const project::Preview& preview) {
    section("Lighting");
    const std::filesystem::path& environment = preview.request.options.environment;
    if (!environment.empty()) {
        paragraph(fmt::format("Environment: {}", environment.filename().string()), theme::kText);
    } else if (world::renders_black(preview.asset.bundle.tables())) {
        paragraph("The source has no light. Choose an environment, or add lights after the import.");
    }
    if (button("Choose environment…")) editor.browse(FilePurpose::Environment);
    same_line_if_room(em(9));
    ImGui::BeginDisabled(environment.empty());
    if (button("Use source lighting")) editor.choose_environment({});
    ImGui::EndDisabled();
}

}  // namespace

void preview_panel(Editor& editor, PanelState& state) {
    const project::Preview& preview = *editor.preview();
    heading(preview.report.entry, 1.15F);
    paragraph(
        fmt::format("{} preview. Nothing has been written.", preview.request.replaces.empty() ? "Import" : "Reimport"));
    ImGui::BeginDisabled(editor.task() != nullptr);
    if (primary_button("Import previewed scene")) editor.commit_preview();
    ImGui::EndDisabled();
    same_line_if_room(em(7.5F));
    if (button("Discard preview")) editor.discard_preview();
    ImGui::Spacing();
    if (ImGui::BeginChild("details")) {
        lighting_fields(editor, preview);
        section("Contents");
        show_sheet(sheet_of(preview.asset.id, preview.report.json, state));
        budget_fields(editor, preview);
    }
    ImGui::EndChild();
}

void source_report(const Editor& editor, const std::string& source, PanelState& state) {
    const project::Provenance* provenance = editor.session().provenance(source);
    if (provenance == nullptr) return;
    const ReportSheet& sheet = sheet_of(editor.document().world().sources.at(source).asset, provenance->report, state);
    if (sheet.status == "incomplete") paragraph("The import was incomplete.", theme::kError);
    const std::size_t warnings = sheet.losses.size();
    const std::string label = warnings == 0
                                  ? "Import report"
                                  : fmt::format("Import report ({} warning{})", warnings, warnings > 1 ? "s" : "");
    if (collapsible(label.c_str())) show_sheet(sheet);
    if (!provenance->licence.empty() && collapsible("Licence")) paragraph(provenance->licence);
}

}  // namespace ludus::editor
