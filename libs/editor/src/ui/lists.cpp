// The hierarchy, and the lists of lights and materials.

#include <algorithm>

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "ludus/core/color.h"
#include "ludus/world/edits.h"
#include "panels.h"

namespace ludus::editor {
namespace {

/// A line as wide as the list, over which other items may lie.
bool list_row(std::string_view name, bool selected) {
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                          ImGui::GetColorU32(selected ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
    const bool pressed =
        ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowOverlap | ImGuiSelectableFlags_SelectOnNav);
    ImGui::PopStyleColor();
    mark(fmt::format("row {}", name));
    trim_focus_to_list();
    return pressed;
}

/// Puts the next item on the same line, at `x`. SameLine() takes 0 for no place at all.
void back_to(float x) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(x);
}

bool expander(bool expanded) {
    const ImVec2 centre = ImGui::GetCursorScreenPos() + ImVec2(em(0.5F), em(0.5F));
    const bool pressed = ImGui::InvisibleButton("expand", {em(1), em(1)});
    const ImVec2 ahead = expanded ? ImVec2(0, em(0.22F)) : ImVec2(em(0.22F), 0);
    const ImVec2 aside(ahead.y * 1.3F, -ahead.x * 1.3F);
    ImGui::GetWindowDrawList()->AddTriangleFilled(centre + ahead, centre - ahead - aside, centre - ahead + aside,
                                                  ImGui::IsItemHovered() ? theme::kText : theme::kMuted);
    return pressed;
}

void hierarchy_row(Editor& editor, const world::HierarchyRow& row) {
    constexpr std::uint32_t kDeepestIndent = 12;
    const world::NodeId id = editor.scene().node_id(row.node);
    const std::string name = node_name(editor.scene().tables(), row.node);
    const float indent = ImGui::GetCursorPosX() + em(0.9F) * static_cast<float>(std::min(row.depth, kDeepestIndent));
    if (list_row(name, editor.selection().node == id)) editor.select({.node = id});
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) editor.frame_selection();
    if (row.has_children && editor.outline().search.empty()) {
        const bool expanded = editor.outline().is_expanded(row.node);
        const bool by_arrow = takes_arrow(expanded ? ImGuiDir_Left : ImGuiDir_Right);
        back_to(indent);
        if (expander(expanded) || by_arrow) editor.set_expanded(id, !expanded);
    }
    back_to(indent + em(1.2F));
    const bool hidden = world::is_hidden(editor.document().world(), id);
    text(hidden ? name + "  (hidden)" : name, hidden ? theme::kMuted : theme::kText);
}

void light_row(Editor& editor, const world::LightSwitch& light) {
    const auto* lamp = std::get_if<world::LightId>(&light.id);
    const auto* emitter = std::get_if<world::MaterialId>(&light.id);
    const bool selected = lamp != nullptr ? editor.selection().light == *lamp : editor.selection().material == *emitter;
    const float left = ImGui::GetCursorPosX();
    if (list_row(light.name, selected)) {
        lamp != nullptr ? editor.select_light(light.row) : editor.select({.material = *emitter});
    }
    back_to(left);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    if (bool on = light.on; ImGui::Checkbox("##on", &on)) {
        editor.edit([id = light.id, on](world::Document& document) {
            return std::visit([&](const auto& target) { return world::set_on(document, target, on); }, id);
        });
    }
    ImGui::PopStyleVar();
    mark(fmt::format("switch {}", light.name));
    ImGui::SameLine();
    text(light.name, light.shines ? theme::kText : theme::kMuted);
    tooltip(fmt::format("{}: {}{}", light.name, light.kind,
                        light.on && !light.shines ? ", hidden or without intensity" : "")
                .c_str());
}

void material_row(Editor& editor, Index row) {
    const Material& material = editor.scene().tables().materials[row];
    const world::MaterialId id = editor.scene().material_id(row);
    const std::string name = material_name(editor.scene(), row);
    const bool unresolved = material.model == MaterialModel::Unresolved;
    const ImVec2 centre = ImGui::GetCursorScreenPos() + ImVec2(em(0.5F), em(0.5F));
    const float left = ImGui::GetCursorPosX();
    if (list_row(name, editor.selection().material == id)) editor.select({.material = id});
    const Vec3 color = material.base_color.factor;
    const ImU32 swatch = ImColor(linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b));
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, em(0.42F), unresolved ? theme::kPurple : swatch);
    back_to(left + em(1.5F));
    text(name, unresolved ? theme::kPurple : theme::kText);
    if (editor.document().world().sources.size() < 2) return;
    ImGui::SameLine();
    text(id.source, theme::kMuted);
}

bool search_field(const char* hint, std::string& words) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool changed = ImGui::InputTextWithHint("##search", hint, &words, ImGuiInputTextFlags_EscapeClearsAll);
    mark(hint);
    return changed;
}

}  // namespace

std::string node_name(const SceneTables& tables, Index node) {
    const std::string_view name = tables.text(tables.nodes[node].name);
    return name.empty() ? fmt::format("Node {}", node) : std::string(name);
}

std::string material_name(const world::Assembly& scene, Index material) {
    const std::string key = scene.material_id(material).key;
    return key.starts_with('#') ? "Material " + key.substr(1) : key;
}

void hierarchy_panel(Editor& editor, PanelState& state) {
    const Outline& outline = editor.outline();
    if (std::string words = outline.search; search_field("Search the hierarchy", words)) editor.search(words);
    if (ImGui::BeginChild("rows", {}, kSharesFocus)) {
        std::size_t target = outline.rows.size();
        if (std::exchange(state.scrolled_to, editor.selection().node) != editor.selection().node) {
            const auto row = std::ranges::find(outline.rows, editor.selected_node(), &world::HierarchyRow::node);
            target = static_cast<std::size_t>(row - outline.rows.begin());
        }
        const auto row = [&](std::size_t i) {
            if (i == target && !ImGui::IsRectVisible({1, em(1)})) {
                ImGui::SetScrollFromPosY(ImGui::GetCursorPosY() - ImGui::GetScrollY());
            }
            hierarchy_row(editor, outline.rows[i]);
        };
        clipped_rows(outline.rows.size(), row, target);
        if (outline.rows.empty()) paragraph(outline.search.empty() ? "The World is empty." : "No node has that name.");
    }
    ImGui::EndChild();
}

void lights_panel(Editor& editor) {
    const std::vector<world::LightSwitch>& lights = editor.outline().lights;
    if (ImGui::BeginChild("rows", {}, kSharesFocus)) {
        clipped_rows(lights.size(), [&](std::size_t i) { light_row(editor, lights[i]); });
        if (lights.empty()) paragraph("There are no lights. The Add menu has some.");
    }
    ImGui::EndChild();
}

void materials_panel(Editor& editor, PanelState& state) {
    search_field("Search the materials", state.material_search);
    const SceneTables& tables = editor.scene().tables();
    const ImGuiTextFilter filter(state.material_search.c_str());
    std::vector<Index> rows;
    for (Index i = 0; i < tables.materials.size(); ++i) {
        if (!filter.IsActive() || filter.PassFilter(material_name(editor.scene(), i).c_str())) rows.push_back(i);
    }
    if (ImGui::BeginChild("rows", {}, kSharesFocus))
        clipped_rows(rows.size(), [&](std::size_t i) { material_row(editor, rows[i]); });
    ImGui::EndChild();
}

}  // namespace ludus::editor
