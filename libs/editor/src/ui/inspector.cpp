// The inspector: of the selection, or else of the World.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "ludus/world/edits.h"
#include "panels.h"

namespace ludus::editor {
namespace {

bool vector_field(const char* label, DVec3& value, const DVec3& initial, double speed) {
    field(label);
    ImGui::PushID(label);
    // ImGui rounds a drag to the digits that it shows, and far from the origin five would not hold one step.
    const double steps = std::max({std::abs(value.x), std::abs(value.y), std::abs(value.z), speed}) / speed;
    const std::string format = fmt::format("%.{:.0f}g", std::clamp(std::ceil(std::log10(steps)) + 1, 5.0, 15.0));
    bool changed = ImGui::DragScalarN("##value", ImGuiDataType_Double, &value.x, 3, static_cast<float>(speed), nullptr,
                                      nullptr, format.c_str(), ImGuiSliderFlags_ColorMarkers);
    mark(label);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        value = initial;
        changed = true;
    }
    ImGui::PopID();
    return changed;
}

void transform_fields(Editor& editor, const world::NodeId& id) {
    section(id.path.empty() ? "Transform" : "Offset from the source");
    const world::Transform initial;
    world::Transform transform = world::transform_of(editor.document().world(), id);
    const double step = distance(editor.camera.eye, editor.camera.target) / 500;
    bool changed = vector_field("Position", transform.translation, initial.translation, step);
    changed |= vector_field("Rotation", transform.rotation, initial.rotation, 0.5);
    changed |= vector_field("Scale", transform.scale, initial.scale, length(transform.scale) / 400);
    if (changed) editor.edit([=](world::Document& document) { return world::set_transform(document, id, transform); });
}

void node_fields(Editor& editor, const world::NodeId& id) {
    std::string name = node_name(editor.scene().tables(), editor.selected_node());
    field("Name");
    if (ImGui::InputText("##name", &name) && !name.empty()) {
        editor.edit([=](world::Document& document) { return world::rename(document, id, name); });
    }
    mark("Name");
    field("Visible");
    if (bool visible = !world::is_hidden(editor.document().world(), id); checkbox("##visible", visible)) {
        editor.edit([=](world::Document& document) { return world::set_hidden(document, id, !visible); });
    }
    transform_fields(editor, id);
}

void source_fields(Editor& editor, const std::string& name, PanelState& state) {
    const auto& sources = editor.document().world().sources;
    const auto source = sources.find(name);
    if (source == sources.end()) return;
    ImGui::PushID(name.c_str());
    section(name.c_str());
    if (!source->second.entry.empty()) {
        paragraph(source->second.entry.string());
        if (button("Reimport")) editor.reimport(name);
        tooltip("Reads the source again, and keeps your edits");
    }
    source_report(editor, name, state);
    ImGui::PopID();
}

void world_summary(const Editor& editor) {
    const SceneTables& tables = editor.scene().tables();
    heading(editor.title(), 1.15F);
    paragraph(editor.session().path().empty() ? "Not saved yet" : editor.session().path().c_str());
    const DVec3 size = tables.info.bounds.empty() ? DVec3(0) : tables.info.bounds.size();
    for (const auto& [label, value] :
         {std::pair("Triangles", grouped(tables.info.placed_triangles)),
          std::pair("Placements", grouped(tables.placements.size())),
          std::pair("Materials", grouped(tables.materials.size())),
          std::pair("Size", fmt::format("{:.3g} × {:.3g} × {:.3g} m", size.x, size.y, size.z))}) {
        field(label);
        text(value);
    }
}

void world_fields(Editor& editor, PanelState& state) {
    constexpr std::size_t kMostProblems = 100;
    constexpr std::size_t kMostSources = 12;
    world_summary(editor);
    const std::span<const Diagnostic> problems = editor.problems().entries();
    if (!problems.empty()) section("Problems");
    for (const Diagnostic& problem : problems.first(std::min(problems.size(), kMostProblems))) show_diagnostic(problem);

    section("Camera");
    field("Field of view");
    if (auto degrees = static_cast<float>(editor.camera.vertical_fov_degrees);
        ImGui::SliderFloat("##fov", &degrees, 5, 120, "%.1f°", ImGuiSliderFlags_AlwaysClamp)) {
        editor.camera.vertical_fov_degrees = degrees;
    }
    const auto& sources = editor.document().world().sources;
    if (sources.size() <= kMostSources) {
        for (const auto& [name, source] : sources) source_fields(editor, name, state);
    } else {
        section(fmt::format("{} imports", grouped(sources.size())).c_str());
        paragraph("Select one in the hierarchy for its report, or to reimport it.");
    }
}

}  // namespace

void inspector_panel(Editor& editor, PanelState& state) {
    const Selection& selection = editor.selection();
    if (selection == Selection()) world_fields(editor, state);
    if (selection.node) {
        // A field that is being typed in belongs to one node.
        ImGui::PushID(static_cast<int>(editor.selected_node()));
        node_fields(editor, *selection.node);
        ImGui::PopID();
        const world::Item& item = editor.document().world().items.at(selection.node->item);
        if (item.kind == world::ItemKind::Scene && selection.node->path.empty())
            source_fields(editor, item.uses, state);
    }
    if (selection.light) light_fields(editor, *selection.light);
    if (selection.material) material_fields(editor, *selection.material);
}

}  // namespace ludus::editor
