// The menu bar, its shortcuts, and the status bar.

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>

#include "ludus/world/edits.h"
#include "panels.h"

namespace ludus::editor {
namespace {

struct Command {
    std::string_view menu;
    const char* label;
    const char* keys;
    ImGuiKeyChord chord;
    void (*run)(Editor&);
    bool (*enabled)(const Editor&) = [](const Editor& /*editor*/) { return true; };
};

bool editable(const Editor& editor) { return editor.preview() == nullptr; }
bool has_geometry(const Editor& editor) { return !editor.shown().tables.placements.empty(); }
bool has_node(const Editor& editor) { return editable(editor) && editor.selection().node; }

void toggle_hidden(Editor& editor) {
    editor.edit([node = *editor.selection().node](world::Document& document) {
        return world::set_hidden(document, node, !world::is_hidden(document.world(), node));
    });
}

void keep_view(Editor& editor) {
    Camera camera = editor.camera;
    camera.exposure = editor.exposure();
    editor.edit([camera](world::Document& document) { return world::set_view(document, camera); });
}

template <FilePurpose Purpose>
void browse(Editor& editor) {
    editor.browse(Purpose);
}

template <Tool Chosen>
void choose(Editor& editor) {
    editor.view.tool = Chosen;
}

/// In Play, the tools' keys walk and throw.
bool has_tools(const Editor& editor) { return editor.play() == nullptr; }

constexpr ImGuiKeyChord kCtrl = ImGuiMod_Ctrl;
constexpr ImGuiKeyChord kCtrlShift = ImGuiMod_Ctrl | ImGuiMod_Shift;

/// Those of no menu are second shortcuts.
constexpr auto kCommands = std::to_array<Command>({
    {"File", "New World", "Ctrl+N", kCtrl | ImGuiKey_N, [](Editor& e) { e.new_world(); }},
    {"File", "Open…", "Ctrl+O", kCtrl | ImGuiKey_O, browse<FilePurpose::Open>},
    {"File", "Save World", "Ctrl+S", kCtrl | ImGuiKey_S, [](Editor& e) { e.save(); }},
    {"File", "Save World as…", "Ctrl+Shift+S", kCtrlShift | ImGuiKey_S, browse<FilePurpose::SaveWorld>},
    {"File", "Import scene…", "Ctrl+I", kCtrl | ImGuiKey_I, browse<FilePurpose::Import>},
    {"File", "Export bundle…", "Ctrl+E", kCtrl | ImGuiKey_E, browse<FilePurpose::ExportBundle>,
     [](const Editor& e) { return editable(e) && has_geometry(e); }},
    {"File", "Save traced frame…", "F12", ImGuiKey_F12, browse<FilePurpose::SaveFrame>,
     [](const Editor& e) { return e.traced() != nullptr; }},
    {"File", "Quit", "Ctrl+Q", kCtrl | ImGuiKey_Q, [](Editor& e) { e.quit(); }},
    {"Edit", "Undo", "Ctrl+Z", kCtrl | ImGuiKey_Z, [](Editor& e) { e.undo(); },
     [](const Editor& e) { return editable(e) && !e.document().undo_label().empty(); }},
    {"Edit", "Redo", "Ctrl+Shift+Z", kCtrlShift | ImGuiKey_Z, [](Editor& e) { e.redo(); },
     [](const Editor& e) { return editable(e) && !e.document().redo_label().empty(); }},
    {"", "Redo", "Ctrl+Y", kCtrl | ImGuiKey_Y, [](Editor& e) { e.redo(); }, editable},
    {"Edit", "Duplicate", "Ctrl+D", kCtrl | ImGuiKey_D, [](Editor& e) { e.duplicate_selection(); },
     [](const Editor& e) { return has_node(e) && e.selection().node->path.empty(); }},
    {"Edit", "Hide or show", "H", ImGuiKey_H, toggle_hidden, has_node},
    {"Edit", "Delete", "Del", ImGuiKey_Delete, [](Editor& e) { e.remove_selection(); }, has_node},
    {"Edit", "Deselect", "Esc", ImGuiKey_Escape, [](Editor& e) { e.play() != nullptr ? e.stop_play() : e.select({}); }},
    {"Edit", "Move tool", "W", ImGuiKey_W, choose<Tool::Move>, has_tools},
    {"Edit", "Rotate tool", "E", ImGuiKey_E, choose<Tool::Rotate>, has_tools},
    {"Edit", "Scale tool", "R", ImGuiKey_R, choose<Tool::Scale>, has_tools},
    {"View", "Play or stop", "F5", ImGuiKey_F5, [](Editor& e) { e.play() != nullptr ? e.stop_play() : e.start_play(); },
     [](const Editor& e) { return e.play() != nullptr || e.can_play(); }},
    {"View", "Frame selection", "F", ImGuiKey_F, [](Editor& e) { e.frame_selection(); }, has_geometry},
    {"View", "Go to start view", "Home", ImGuiKey_Home, [](Editor& e) { e.go_to_start_view(); }, has_geometry},
    {"View", "Make this the start view", "Ctrl+Home", kCtrl | ImGuiKey_Home, keep_view, editable},
    {"View", "Switch renderer", "P", ImGuiKey_P, [](Editor& e) { e.view.path_trace = !e.view.path_trace; }},
    {"View", "Fullscreen", "F11", ImGuiKey_F11, [](Editor& e) { e.view.fullscreen = !e.view.fullscreen; }},
});

void command_menu(Editor& editor, const char* name) {
    if (!menu(name)) return;
    for (const Command& command : kCommands) {
        if (command.menu == name && menu_item(command.label, command.keys, command.enabled(editor)))
            command.run(editor);
    }
    ImGui::EndMenu();
}

void help_menu() {
    constexpr auto kControls = std::to_array<std::pair<const char*, const char*>>({
        {"Select", "Click"},
        {"Transform", "W, E or R, and drag a handle; Ctrl snaps"},
        {"Orbit", "Drag, or middle drag"},
        {"Pan", "Shift and drag"},
        {"Zoom", "Wheel"},
        {"Fly", "Hold the right button: W A S D, Q E, Shift"},
        {"Go to a control", "Tab and the arrows; F10 for the menus"},
        {"Type a value", "Click its field, or Ctrl-click a slider"},
        {"Restore a value", "Right-click its field"},
    });
    if (!menu("Help")) return;
    for (const auto& [what, how] : kControls) {
        text(what, theme::kMuted);
        ImGui::SameLine(em(8));
        text(how);
    }
    ImGui::EndMenu();
}

void task_progress(Editor& editor, const Task& task) {
    const Task::Status status = task.status();
    text(task.title());
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(status.fraction), {em(16), 0}, status.stage.c_str());
    ImGui::SameLine();
    if (button("Cancel##task")) editor.cancel_task();
}

}  // namespace

void add_menu_items(Editor& editor) {
    using enum world::ItemKind;
    constexpr auto kItems = std::to_array<std::pair<const char*, world::ItemKind>>({{"Sun", Sun},
                                                                                    {"Point light", Point},
                                                                                    {"Spot light", Spot},
                                                                                    {"Sky", Sky},
                                                                                    {"Luminaire", Luminaire},
                                                                                    {"Light panel", Panel},
                                                                                    {"Box", Box}});
    for (const auto& [label, kind] : kItems) {
        if (menu_item(label, nullptr, editable(editor))) editor.add(kind);
    }
}

void menu_bar(Editor& editor) {
    if (!ImGui::BeginMainMenuBar()) return;
    const bool asked = ImGui::IsKeyChordPressed(ImGuiKey_F10) || ImGui::IsKeyPressed(ImGuiKey_GamepadStart, false);
    if (asked && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
        ImGui::OpenPopup("File");
        ImGui::SetNavCursorVisible(true);
    }
    command_menu(editor, "File");
    command_menu(editor, "Edit");
    if (menu("Add")) {
        add_menu_items(editor);
        ImGui::EndMenu();
    }
    command_menu(editor, "View");
    help_menu();
    const std::string title = editor.title() + (editor.document().dirty() ? "  •  unsaved" : "");
    ImGui::SetCursorPosX(
        std::max(ImGui::GetCursorPosX(), (ImGui::GetWindowWidth() - ImGui::CalcTextSize(title.c_str()).x) / 2));
    text(title, theme::kMuted);
    ImGui::EndMainMenuBar();
}

void shortcuts(Editor& editor) {
    const bool in_dialog = editor.browser || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (in_dialog || ImGui::GetIO().WantTextInput || ImGui::IsAnyMouseDown()) return;
    // Or it would also jump to the top of a list.
    ImGui::SetKeyOwner(ImGuiKey_Home, ImGui::GetID("shortcuts"));
    for (const Command& command : kCommands) {
        if (ImGui::IsKeyChordPressed(command.chord) && command.enabled(editor)) command.run(editor);
    }
}

void status_bar(Editor& editor, std::string_view detail) {
    ImGui::AlignTextToFramePadding();
    if (const Task* task = editor.task()) {
        task_progress(editor, *task);
        return;
    }
    const char* hint = editor.play() != nullptr
                           ? "WASD to walk  ·  drag to look  ·  Space to jump  ·  click or E to throw  ·  Esc to stop"
                           : "Drag to orbit  ·  Shift+drag to pan  ·  right button and WASD to fly  ·  F to frame";
    text(editor.status().empty() ? hint : editor.status().c_str(),
         editor.status().empty() ? theme::kMuted : theme::kText);
    const float width = ImGui::CalcTextSize(detail.begin(), detail.end()).x;
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, ImGui::GetContentRegionAvail().x - width));
    text(detail, theme::kMuted);
}

}  // namespace ludus::editor
