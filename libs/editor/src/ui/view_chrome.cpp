// What surrounds the picture and lies over it.

#include <fmt/format.h>

#include "panels.h"

namespace ludus::editor {
namespace {

void tracer_controls(Editor& editor) {
    ViewOptions& view = editor.view;
    same_line_if_room(em(10.5F));
    ImGui::SetNextItemWidth(em(10.5F));
    if (ImGui::BeginCombo("##rays", kRayTemplates.at(view.ray_template).name)) {
        for (std::size_t i = 0; i < kRayTemplates.size(); ++i) {
            if (ImGui::Selectable(kRayTemplates[i].name, i == view.ray_template)) view.ray_template = i;
            tooltip(kRayTemplates[i].description);
        }
        ImGui::EndCombo();
    }
    same_line_if_room(em(5));
    ImGui::SetNextItemWidth(em(5));
    constexpr std::uint32_t kFewest = 1;
    ImGui::DragScalar("##samples", ImGuiDataType_U32, &view.samples, 4, &kFewest, &kMostSamples, "%u spp",
                      ImGuiSliderFlags_AlwaysClamp);
    tooltip("Samples for each pixel, after which the tracer stops");
    same_line_if_room(em(5.5F));
    checkbox("Denoise", view.denoise);
    same_line_if_room(em(6.5F));
    ImGui::BeginDisabled(editor.traced() == nullptr);
    if (button("Save frame…")) editor.browse(FilePurpose::SaveFrame);
    ImGui::EndDisabled();
}

/// A card over the picture, whose top edge is centred on `top`.
void card(const char* name, const ImVec2& top, float width, float padding, const std::function<void()>& contents) {
    ImGui::SetCursorScreenPos({top.x - width / 2, top.y});
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::kPanel);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, em(0.45F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding * 0.8F});
    const bool open =
        ImGui::BeginChild(name, {width, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_Borders | kSharesFocus);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    if (open) contents();
    ImGui::EndChild();
}

void welcome(Editor& editor) {
    if (const Task* task = editor.task()) {
        const Task::Status status = task->status();
        heading(task->title(), 1.3F);
        ImGui::ProgressBar(static_cast<float>(status.fraction), {-FLT_MIN, 0}, status.stage.c_str());
        if (button("Cancel##welcome")) editor.cancel_task();
        return;
    }
    heading("Drop a scene here", 1.7F);
    paragraph(
        "A pbrt, glTF, OBJ, PLY or .luscene.json file. You see a preview, with all that the import would change, "
        "before anything is written.");
    ImGui::Dummy({0, em(0.5F)});
    if (primary_button("Import a scene…")) editor.browse(FilePurpose::Import);
    same_line_if_room(em(8));
    if (button("Open a World…")) editor.browse(FilePurpose::Open);
    same_line_if_room(em(8));
    if (button("Start with a box")) editor.add(world::ItemKind::Box);
}

/// Returns whether its button was pressed.
bool notice(const std::string& words, ImU32 color, const char* remedy) {
    const bool pressed = primary_button(remedy);
    ImGui::SameLine();
    paragraph(words, color);
    return pressed;
}

void notices(Editor& editor) {
    const Outline& outline = editor.outline();
    if (outline.renders_black) {
        const bool has_disabled = world::first_disabled_light(editor.scene().tables()) != kNone;
        const std::string words = fmt::format("This World has no light and renders black. A neutral sky stands in.{}",
                                              has_disabled ? " A new sun is aimed like its first disabled light." : "");
        if (notice(words, theme::kWarning, "Add a sun")) editor.add(world::ItemKind::Sun);
    }
    if (!outline.unresolved.empty() &&
        notice(fmt::format("Unresolved materials show purple: {} left.", outline.unresolved.size()), theme::kPurple,
               "Map the first")) {
        editor.select({.material = editor.scene().material_id(outline.unresolved.front())});
    }
    const std::span<const Diagnostic> problems = editor.problems().entries();
    if (!problems.empty() && notice(problems.front().message, theme::kError, "Show problems")) editor.select({});
}

void tool_buttons(Editor& editor) {
    struct Button {
        Tool tool;
        const char* label;
        const char* help;
    };
    for (const auto& [tool, label, help] :
         {Button{Tool::Move, "Move", "Drag an arrow (W). Ctrl snaps."},
          Button{Tool::Rotate, "Rotate", "Drag along a ring (E). Ctrl snaps to 15°."},
          Button{Tool::Scale, "Scale##tool", "Drag a knob, or the middle one for all axes (R). Ctrl snaps."}}) {
        if (tool != Tool::Move) ImGui::SameLine(0, em(0.125F));
        if ((editor.view.tool == tool ? primary_button : button)(label, em(3.75F))) editor.view.tool = tool;
        tooltip(help);
    }
}

}  // namespace

void view_toolbar(Editor& editor) {
    ViewOptions& view = editor.view;
    play_button(editor);
    ImGui::SameLine(0, em(1));
    if ((view.path_trace ? button : primary_button)("Raster", 0)) view.path_trace = false;
    ImGui::SameLine(0, em(0.12F));
    if ((view.path_trace ? primary_button : button)("Path trace", 0)) view.path_trace = true;
    ImGui::SameLine(0, em(1));
    ImGui::SetNextItemWidth(em(8));
    ImGui::DragFloat("##exposure", &view.exposure_stops, 0.03F, -40, 40, "Exposure %+.1f",
                     ImGuiSliderFlags_AlwaysClamp);
    tooltip("In stops. Right-click to have it chosen.");
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) view.wants_auto_exposure = true;
    if (view.path_trace) {
        tracer_controls(editor);
    } else {
        same_line_if_room(em(6));
        checkbox("Fill light", view.fill_light);
        tooltip("An even light that stands for light that has bounced");
    }
}

void view_overlays(Editor& editor, const ImVec2& corner, const ImVec2& size) {
    if (editor.preview() != nullptr) return;
    if (editor.selection().node)
        card("tools", corner + ImVec2(em(6.5F), size.y - em(2.5F)), em(12), em(0.25F), [&] { tool_buttons(editor); });
    const Outline& outline = editor.outline();
    const float middle = corner.x + size.x / 2;
    const float room = size.x - em(2);
    if (editor.document().world().items.empty() && editor.problems().entries().empty()) {
        card("welcome", {middle, corner.y + size.y * 0.33F}, std::min(room, em(29)), em(1.8F),
             [&] { welcome(editor); });
    } else if (outline.renders_black || !outline.unresolved.empty() || !editor.problems().entries().empty()) {
        card("notices", {middle, corner.y + em(0.7F)}, std::min(room, em(36)), em(0.6F), [&] { notices(editor); });
    }
}

}  // namespace ludus::editor
