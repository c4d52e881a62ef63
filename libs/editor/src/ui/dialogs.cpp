// The modal dialogs: an error, a question, and the file browser.

#include <imgui.h>
#include <imgui_stdlib.h>

#include "panels.h"

namespace ludus::editor {
namespace {

struct BrowserWords {
    const char* title;
    const char* verb;
    const char* hint;
};

/// By FilePurpose.
constexpr auto kBrowserWords = std::to_array<BrowserWords>({
    {"Open a World or a scene", "Open", "A World, or a scene to look at in a new one."},
    {"Import scene", "Preview", "pbrt, glTF, GLB, OBJ, PLY, .luscene.json, a zip of one, or a cooked bundle."},
    {"Choose environment", "Choose", "A latitude-longitude image inside the scene's folder."},
    {"Save World", "Save", "Outside a project, the file's folder becomes one and receives the cooked assets."},
    {"Save traced frame", "Save", ".exr and .pfm keep the raw linear frame; .png keeps the picture as shown."},
    {"Export bundle", "Export", "The whole World as one bundle, with its licences beside it, for a game to ship."},
});

void cancel_button(Editor& editor, const char* label) {
    const bool by_key =
        ImGui::IsKeyPressed(ImGuiKey_Escape, false) || ImGui::IsKeyPressed(ImGuiKey_GamepadFaceRight, false);
    if (button(label, em(6)) || by_key) editor.answer(std::nullopt);
}

void error_dialog(Editor& editor, const Diagnostic& error) {
    heading("That did not work", 1.15F);
    ImGui::Spacing();
    show_diagnostic(error);
    cancel_button(editor, "Close");
}

void question_dialog(Editor& editor, const Question& question) {
    heading(question.title, 1.15F);
    paragraph(question.text, theme::kText);
    ImGui::Dummy({0, em(0.4F)});
    for (std::size_t i = 0; i < question.choices.size(); ++i) {
        if ((i == 0 ? primary_button : button)(question.choices[i].label.c_str(), em(7))) editor.answer(i);
        ImGui::SameLine();
    }
    cancel_button(editor, "Cancel");
}

void folder_icon(const ImVec2& at) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(at + ImVec2(0, em(0.14F)), at + ImVec2(em(0.45F), em(0.5F)), theme::kWarning, em(0.1F));
    draw.AddRectFilled(at + ImVec2(0, em(0.28F)), at + ImVec2(em(1), em(0.9F)), theme::kWarning, em(0.1F));
}

void browser_row(Editor& editor, FileBrowser& browser, const FileBrowser::Entry& entry) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (ImGui::Selectable("##entry", entry.name == browser.name, ImGuiSelectableFlags_AllowDoubleClick)) {
        const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        // Entering a folder keeps the name that is being saved under.
        if (entry.is_folder && twice) editor.enter_folder(browser.folder / entry.name);
        if (!entry.is_folder || !saves(browser.purpose)) browser.name = entry.name;
        if (!entry.is_folder && twice) editor.submit_browser();
    }
    if (entry.is_folder) folder_icon(corner);
    ImGui::SameLine(em(2.2F));
    text(entry.name);
    if (entry.is_folder) return;
    ImGui::SameLine(ImGui::GetWindowWidth() - em(7));
    text(byte_size(entry.bytes), theme::kMuted);
}

void browser_dialog(Editor& editor, FileBrowser& browser) {
    const BrowserWords& words = kBrowserWords.at(std::to_underlying(browser.purpose));
    const bool appearing = ImGui::IsWindowAppearing();
    heading(words.title, 1.15F);
    if (button("Up")) editor.enter_folder(browser.folder.parent_path());
    ImGui::SameLine();
    if (checkbox("All files", browser.all_files)) editor.enter_folder(browser.folder);
    ImGui::SameLine(0, em(1));
    text(browser.folder.string(), theme::kMuted);

    ImGui::PushID(browser.folder.c_str());
    const float height = std::min(em(20), ImGui::GetMainViewport()->Size.y - em(14));
    if (ImGui::BeginChild("entries", {0, height}, ImGuiChildFlags_FrameStyle | kSharesFocus)) {
        clipped_rows(browser.entries.size(), [&](std::size_t i) { browser_row(editor, browser, browser.entries[i]); });
        if (browser.entries.empty()) text("Nothing of this kind is here.", theme::kMuted);
    }
    ImGui::EndChild();
    ImGui::PopID();

    if (appearing) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-em(12) - 2 * ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::InputTextWithHint("##name", "A name, or any path", &browser.name,
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
        editor.submit_browser();
        ImGui::SetKeyboardFocusHere(-1);
    }
    ImGui::SameLine();
    if (primary_button(words.verb, em(6))) editor.submit_browser();
    ImGui::SameLine();
    cancel_button(editor, "Cancel");
    paragraph(browser.problem.empty() ? words.hint : browser.problem.c_str(),
              browser.problem.empty() ? theme::kMuted : theme::kError);
}

void modal(const char* name, bool wanted, float width, const std::function<void()>& contents) {
    if (wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    ImGui::SetNextWindowPos(screen.GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(width, screen.Size.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.2F), em(1)});
    const bool open = ImGui::BeginPopupModal(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    if (!open) return;
    wanted ? contents() : ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace

void dialogs(Editor& editor) {
    const bool asking = !editor.error() && editor.question();
    const bool browsing = !editor.error() && !asking && editor.browser;
    modal("error", editor.error().has_value(), em(34), [&] { error_dialog(editor, *editor.error()); });
    modal("question", asking, em(28), [&] { question_dialog(editor, *editor.question()); });
    modal("browser", browsing, em(46), [&] { browser_dialog(editor, *editor.browser); });
}

}  // namespace ludus::editor
